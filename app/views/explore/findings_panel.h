#pragma once

#include "app/charts/chart_content.h"
#include "app/document/inspection.h"
#include "app/document/listing.h"
#include "app/widgets/controls.h"

#include <QListWidget>

namespace warptally {

/// The findings, in plain words. A click on one selects its samples.
class FindingsPanel : public QFrame {
    Q_OBJECT

public:
    FindingsPanel(Document& document, Inspection& inspection, Listing& listing);

    /// Their warnings are listed too.
    void setPins(const std::vector<Pinned>& pins);

private:
    struct Item {
        Finding finding;
        std::function<void()> act = {}; ///< What a click does, where it is about other data.
    };
    struct Shown {
        std::shared_ptr<const Analysis> analysis;
        std::optional<std::size_t> current;
        std::vector<std::shared_ptr<const Analysis>> ofPins;

        bool operator==(const Shown&) const = default;
    };

    void refresh();
    void gather(const DatasetInfo& info);
    void addOtherRows();
    void pick(QListWidgetItem* item);

    Document& m_document;
    Inspection& m_inspection;
    Listing& m_listing;
    ElidedLabel* m_scope = new ElidedLabel("muted");
    QListWidget* m_list = new QListWidget;
    QLabel* m_note = makeLabel({}, "muted");
    std::vector<Pinned> m_pins;
    Shown m_shown;
    std::vector<Listing::Row> m_rows; ///< Apart from that, because they may be too many to copy for each frame.
    std::vector<Item> m_items;
};

} // namespace warptally

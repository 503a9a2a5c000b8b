#pragma once

#include "app/document/inspection.h"
#include "app/widgets/controls.h"

#include <QListWidget>

namespace warptally {

/// The findings, in plain words. A click on one selects its samples.
class FindingsPanel : public QFrame {
    Q_OBJECT

public:
    FindingsPanel(Document& document, Inspection& inspection);

    /// Its warnings are listed too. It may be null.
    void setOverlay(std::shared_ptr<const Result> overlay);

private:
    struct Item {
        Finding finding;
        Document::Change change = {}; ///< What a click does, where it is about other data.
    };
    struct Shown {
        std::shared_ptr<const Analysis> analysis;
        std::shared_ptr<const EntryRows> entries;
        std::shared_ptr<const Analysis> ofOverlay;

        bool operator==(const Shown&) const = default;
    };

    void refresh();
    void gather(const DatasetInfo& info);
    void addOtherEntries(const EntryRows& rows, const DatasetInfo& info);
    void pick(QListWidgetItem* item);

    Document& m_document;
    Inspection& m_inspection;
    ElidedLabel* m_scope = new ElidedLabel("muted");
    QListWidget* m_list = new QListWidget;
    QLabel* m_note = makeLabel({}, "muted");
    std::shared_ptr<const Result> m_overlay;
    Shown m_shown;
    std::vector<Item> m_items;
};

} // namespace warptally

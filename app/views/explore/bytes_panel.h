#pragma once

#include "app/document/inspection.h"
#include "app/widgets/controls.h"

#include <QPlainTextEdit>

namespace warptally {

/// The bytes of raw data in hex and as text, from the last place that was pointed out.
class BytesPanel : public QWidget {
    Q_OBJECT

public:
    BytesPanel(Document& document, Inspection& inspection);

    bool isWorking() const { return m_query.isWorking(); }

signals:
    void saveWanted();

protected:
    void showEvent(QShowEvent* /*event*/) override { ask(); }
    void resizeEvent(QResizeEvent* /*event*/) override { ask(); }

private:
    struct Page {
        std::uint64_t offset = 0; ///< In the file.
        std::string bytes;
    };

    void followDocument();
    void goTo(std::uint64_t offset);
    void ask();
    void write();

    Document& m_document;
    Select* m_field = new Select({"0"}, true);
    QPlainTextEdit* m_text = new QPlainTextEdit;
    std::shared_ptr<const SourceInfo> m_data; ///< Null unless it has offsets.
    std::optional<PixelRegion> m_region;
    std::uint64_t m_offset = 0;
    AsyncQuery<DataQuery, Page> m_query;
};

} // namespace warptally

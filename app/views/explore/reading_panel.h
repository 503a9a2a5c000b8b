#pragma once

#include "app/document/document.h"
#include "app/widgets/controls.h"

namespace warptally {

/// How a file's bytes become samples. It shows only the fields that the file has a use for.
class ReadingPanel : public QFrame {
    Q_OBJECT

public:
    explicit ReadingPanel(Document& document);

private:
    template <class Target>
    using Apply = std::function<void(Target&, const std::string&)>;

    Select* addChoice(const QString& label, Option option, Select* field, const Apply<Request>& apply);
    Select* addRawChoice(const QString& label, Option option, Select* field, const Apply<RawOptions>& apply);
    void showField(Select* field, bool shown);
    void showRaw(const RawOptions& raw, bool isRaw);
    void showAxes(const DatasetInfo& info);
    void showTable(const FileSource& file, const DatasetInfo& info);
    void refresh();

    Document& m_document;
    QFormLayout* m_form = makeForm();
    Select* m_channelAxis;
    Select* m_values;
    Select* m_header;
    Select* m_lines;
    QPushButton* m_showLines = makeButton("Show the lines…", "quiet");
    Select* m_type;
    Select* m_order;
    Select* m_offset;
    Select* m_channels;
    Select* m_width;
    bool m_anyShown = false;
};

} // namespace warptally

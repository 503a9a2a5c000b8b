#pragma once

#include "app/document/document.h"
#include "app/widgets/controls.h"

namespace warptally {

/// How a file's bytes become samples: type, byte order, offset and channels. It shows only for raw data.
class ReadingPanel : public QFrame {
    Q_OBJECT

public:
    explicit ReadingPanel(Document& document);

private:
    void addChoice(QFormLayout* form, const QString& label, Select* field,
                   void (*apply)(RawOptions&, const std::string&));
    void refresh();

    Document& m_document;
    Select* m_type = new Select;
    Select* m_order;
    Select* m_offset;
    Select* m_channels;
};

} // namespace warptally

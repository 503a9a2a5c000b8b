#pragma once

#include "app/document/document.h"
#include "app/widgets/controls.h"

namespace warptally {

/// Shows and takes all that is left out, as a list: "No data, transparent, 0, 5 to 1000".
class LeaveOutField : public Select {
    Q_OBJECT

public:
    explicit LeaveOutField(Document& document);

private:
    void choose(const QString& text);
    void refresh();

    Document& m_document;
    QStringList m_offers;
};

} // namespace warptally

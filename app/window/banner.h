#pragma once

#include "app/document/document.h"
#include "app/widgets/controls.h"

namespace warptally {

/// A failure in place, with what can be done about it; or else what a user should know of the result.
class Banner : public QFrame {
    Q_OBJECT

public:
    explicit Banner(Document& document);

private:
    void refresh();

    Document& m_document;
    QLabel* m_text = makeLabel();
    QPushButton* m_countBytes = makeButton("Count its bytes", "small");
    QPushButton* m_point = makeButton("Decimal point", "small");
    QPushButton* m_comma = makeButton("Decimal comma", "small");
    Select* m_columns = new Select;
    QPushButton* m_dismiss = makeButton("Dismiss", "small");
    QString m_dismissedNotices;
};

} // namespace warptally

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
    void offer(std::vector<Remedy> remedies);
    void refresh();

    Document& m_document;
    QLabel* m_text = makeLabel();
    std::vector<Remedy> m_remedies;
    QHBoxLayout* m_buttons = new QHBoxLayout;
    Select* m_entries = new Select;
    QPushButton* m_showLines = makeButton("Show its lines…", "small");
    QPushButton* m_dismiss = makeButton("Dismiss", "small");
    QString m_dismissedNotices;
};

} // namespace warptally

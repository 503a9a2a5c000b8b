#pragma once

#include "app/document/inspection.h"
#include "app/widgets/controls.h"

#include <QListWidget>

namespace warptally {

/// How many samples are selected, and where: a list of places, or for a stack of pages. It shows only while some are.
class SelectionPanel : public QFrame {
    Q_OBJECT

public:
    SelectionPanel(Document& document, Inspection& inspection);

    /// Goes to the next place in the list, or with -1 to the one before.
    void step(int by);
    bool canLeaveOut() const;
    void leaveOutValues();

private:
    void refresh();
    void list(const Matches& matches, const DatasetInfo& info);
    void visit(int row);

    Document& m_document;
    Inspection& m_inspection;
    QLabel* m_title = makeLabel({}, "title");
    QLabel* m_summary = makeLabel({}, "muted");
    QPushButton* m_leaveOut = makeButton("Leave out", "small");
    QListWidget* m_list = new QListWidget;
    std::shared_ptr<const Matches> m_matches;
    bool m_listsPages = false;
};

} // namespace warptally

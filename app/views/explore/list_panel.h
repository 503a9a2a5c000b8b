#pragma once

#include "app/views/explore/row_model.h"
#include "app/widgets/controls.h"

#include <QLineEdit>
#include <QTabBar>
#include <QTableView>

namespace warptally {

/// The files, entries or pages, where there are several. A click on a row counts it, and one on a heading sorts.
class ListPanel : public QFrame {
    Q_OBJECT

public:
    ListPanel(Document& document, RowModel& model);

    void focusFilter() { m_filter->setFocus(); }

signals:
    void exportWanted();

private:
    void refresh();
    void offerKinds();

    Listing& m_listing;
    RowModel& m_model;
    QTabBar* m_kinds = makeTabs("Listed");
    QLineEdit* m_filter = new QLineEdit;
    Select* m_figure = new Select;
    QTableView* m_table = new QTableView;
    ElidedLabel* m_scope = new ElidedLabel("warning");
    ElidedLabel* m_state = new ElidedLabel("muted");
    QPushButton* m_together = makeButton("All together", "quiet");
    QStringList m_names;
    std::optional<std::size_t> m_current;
    bool m_refreshing = false;
};

} // namespace warptally

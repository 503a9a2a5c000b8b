#pragma once

#include "app/document/inspection.h"

#include <QSortFilterProxyModel>
#include <QTableView>

namespace warptally {

class EntryModel;

/// A file's tensors, filled in as they are read. A click on a heading sorts, and one on a row counts that tensor.
class EntryView : public QTableView {
    Q_OBJECT

public:
    EntryView(Document& document, Inspection& inspection);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void fitColumns();
    void refresh();
    void pick(const QModelIndex& index);

    Document& m_document;
    Inspection& m_inspection;
    EntryModel* m_model;
    QSortFilterProxyModel* m_sorted = new QSortFilterProxyModel(this);
    bool m_refreshing = false;
};

} // namespace warptally

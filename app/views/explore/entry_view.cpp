#include "app/views/explore/entry_view.h"

#include "app/document/file_kinds.h"
#include "app/document/parts.h"
#include "app/widgets/controls.h"
#include "app/widgets/theme.h"
#include "engine/report/entry_report.h"

#include <QHeaderView>
#include <QScopedValueRollback>

namespace warptally {

class EntryModel : public QAbstractTableModel {
public:
    enum Column { Name, Type, Shape, Least, Greatest, Peak, NotANumber, Infinite };
    static constexpr int sortRole = Qt::UserRole;

    using QAbstractTableModel::QAbstractTableModel;

    const std::shared_ptr<const EntryRows>& rows() const { return m_rows; }

    void setRows(std::shared_ptr<const EntryRows> rows) {
        const auto name = [](const EntryRow& row) -> const std::string& { return row.entry.name; };
        if (rows && m_rows && std::ranges::equal(*rows, *m_rows, {}, name, name)) {
            m_rows = std::move(rows);
            emit dataChanged(index(0, 0), index(rowCount({}) - 1, Infinite));
        } else {
            beginResetModel();
            m_sortKeys.clear();
            m_rows = std::move(rows);
            endResetModel();
        }
    }

    void markSorted(int column, Qt::SortOrder order) {
        m_sortedBy = column;
        m_arrow = order == Qt::AscendingOrder ? " ▴" : " ▾";
        emit headerDataChanged(Qt::Horizontal, Name, Infinite);
    }

    int rowCount(const QModelIndex& parent) const override {
        return m_rows && !parent.isValid() ? static_cast<int>(m_rows->size()) : 0;
    }
    int columnCount(const QModelIndex& /*parent*/) const override { return entryHeadings.size(); }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        if (role == Qt::DisplayRole && orientation == Qt::Horizontal) {
            return entryHeadings.at(section) + (section == m_sortedBy ? m_arrow : "");
        }
        if (role == Qt::ToolTipRole && section == Peak) {
            return "The farthest value from the mean, in standard deviations.";
        }
        if (role == Qt::InitialSortOrderRole) {
            return section >= Shape && section != Least ? Qt::DescendingOrder : Qt::AscendingOrder;
        }
        return role == Qt::TextAlignmentRole ? alignmentOf(section) : QVariant();
    }

    QVariant data(const QModelIndex& at, int role) const override {
        const EntryRow& row = m_rows->at(at.row());
        const auto text = [&] { return qt(entryCells(row).at(at.column())); };
        switch (role) {
        case Qt::DisplayRole:
            return text();
        case Qt::ToolTipRole:
            return plainToolTip(row.problem.empty() ? text() : qt(row.problem));
        case Qt::TextAlignmentRole:
            return alignmentOf(at.column());
        case Qt::ForegroundRole: {
            const bool alarms =
                at.column() >= Peak && numberOf(row, at.column()) > (at.column() == Peak ? outlierDeviations : 0);
            return alarms ? theme().warning : row.summary ? theme().text : theme().muted;
        }
        case sortRole:
            return at.column() < Shape ? QVariant(at.column() == Name ? sortKeyOf(at.row()) : qt(row.entry.type))
                                       : numberOf(row, at.column());
        default:
            return {};
        }
    }

private:
    const QString& sortKeyOf(std::size_t row) const {
        while (m_sortKeys.size() < m_rows->size()) {
            m_sortKeys.push_back(sortKey(qt(m_rows->at(m_sortKeys.size()).entry.name)));
        }
        return m_sortKeys.at(row);
    }

    static QVariant alignmentOf(int column) {
        return (Qt::AlignVCenter | (column > Shape ? Qt::AlignRight : Qt::AlignLeft)).toInt();
    }

    /// What is not known sorts last, in the order that a column is first sorted in.
    static double numberOf(const EntryRow& row, int column) {
        constexpr double unknown = std::numeric_limits<double>::infinity();
        const Summary summary = row.summary.value_or(Summary{});
        return std::array{static_cast<double>(elementsOf(row.entry.axes)),
                          summary.min ? static_cast<double>(summary.min->value) : unknown,
                          summary.max ? static_cast<double>(summary.max->value) : -unknown,
                          row.peak().value_or(-unknown),
                          row.summary ? static_cast<double>(row.nan) : -unknown,
                          row.summary ? static_cast<double>(row.infinite) : -unknown}
            .at(column - Shape);
    }

    std::shared_ptr<const EntryRows> m_rows;
    mutable std::vector<QString> m_sortKeys; ///< Made when the names are first sorted.
    int m_sortedBy = -1;
    QString m_arrow;
};

EntryView::EntryView(Document& document, Inspection& inspection)
    : m_document(document), m_inspection(inspection), m_model(new EntryModel(this)) {
    setName(this, "Entries");
    m_sorted->setSourceModel(m_model);
    m_sorted->setSortRole(EntryModel::sortRole);
    setModel(m_sorted);
    setFrameShape(NoFrame);
    setShowGrid(false);
    setWordWrap(false);
    setTextElideMode(Qt::ElideLeft);
    setTabKeyNavigation(false);
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    verticalHeader()->hide();
    verticalHeader()->setMinimumSectionSize(1);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    horizontalHeader()->setSectionResizeMode(EntryModel::Name, QHeaderView::Stretch);
    horizontalHeader()->setMinimumSectionSize(20);
    horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    setSortingEnabled(true);
    horizontalHeader()->setSortIndicatorShown(false);
    connect(horizontalHeader(), &QHeaderView::sortIndicatorChanged, m_model, &EntryModel::markSorted);
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this, [this](const QItemSelection& selected) {
        selected.isEmpty() ? QTimer::singleShot(0, this, &EntryView::refresh) : pick(selected.front().topLeft());
    });
    connect(horizontalHeader(), &QHeaderView::sortIndicatorChanged, this, &EntryView::scrollToTop);
    connect(&inspection, &Inspection::changed, this, &EntryView::refresh);
}

void EntryView::resizeEvent(QResizeEvent* event) {
    QTableView::resizeEvent(event);
    fitColumns();
}

/// The names need the room, so the other columns are as narrow as they can be, and the least telling ones give way.
void EntryView::fitColumns() {
    int room = viewport()->width() - fontMetrics().horizontalAdvance("layers.10.attn.qkv.weight");
    for (const int column : {EntryModel::NotANumber, EntryModel::Peak, EntryModel::Infinite, EntryModel::Greatest,
                             EntryModel::Least, EntryModel::Type, EntryModel::Shape}) {
        const int heading = fontMetrics().horizontalAdvance(
            m_model->headerData(column, Qt::Horizontal, Qt::DisplayRole).toString() + " ▾");
        showColumn(column);
        setColumnWidth(column, std::max(sizeHintForColumn(column), heading) + 8);
        room -= columnWidth(column);
        setColumnHidden(column, room < 0 && column < EntryModel::Peak);
    }
}

void EntryView::pick(const QModelIndex& index) {
    const std::string name = m_model->rows()->at(m_sorted->mapToSource(index).row()).entry.name;
    if (!m_refreshing) {
        m_document.revise([&](Request& request) { chooseEntry(request, name); });
    }
}

void EntryView::refresh() {
    const QScopedValueRollback guard(m_refreshing, true);
    const std::shared_ptr<const EntryRows>& rows = m_inspection.entries();
    if (rows != m_model->rows()) {
        m_model->setRows(rows);
        fitColumns();
    }
    if (rows && !m_document.isCounting()) {
        const auto shown =
            std::ranges::find(*rows, m_inspection.data()->entry, [](const EntryRow& row) { return row.entry.name; });
        const QModelIndex index = m_sorted->mapFromSource(m_model->index(static_cast<int>(shown - rows->begin()), 0));
        if (!selectionModel()->isSelected(index)) {
            setCurrentIndex(index);
        }
    }
}

} // namespace warptally

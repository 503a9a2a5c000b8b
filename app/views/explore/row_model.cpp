#include "app/views/explore/row_model.h"

#include "app/document/file_kinds.h"
#include "app/widgets/controls.h"
#include "engine/core/wording.h"

namespace warptally {

RowModel::RowModel(Listing& listing) : m_listing(listing) {
    connect(&listing, &Listing::changed, this, [this] {
        if (m_listing.names() != m_names || m_listing.rows() != m_rows) {
            m_sortKeys.resize(m_listing.names() == m_names ? m_sortKeys.size() : 0);
            arrange();
        }
    });
}

void RowModel::setChannels(const std::vector<unsigned>& channels) {
    if (channels != std::exchange(m_channels, channels)) {
        arrange();
    }
}

void RowModel::setFigure(RowFigure figure) {
    m_figure = figure;
    arrange();
}

void RowModel::setFilter(const QString& text) {
    m_filter = text;
    arrange();
}

void RowModel::sort(int column, Qt::SortOrder order) {
    m_sortedBy = column;
    m_falls = order == Qt::DescendingOrder;
    arrange();
}

void RowModel::arrange() {
    const QStringList& names = m_listing.names();
    const std::vector<Listing::Row>& rows = m_listing.rows();
    std::vector<std::size_t> order;
    std::vector<std::optional<double>> numbers(m_sortedBy > Name ? rows.size() : 0);
    for (std::size_t index = 0; index < rows.size(); ++index) {
        const QString& name = names[static_cast<qsizetype>(index)];
        order.insert(order.end(), name.contains(m_filter, Qt::CaseInsensitive) ? 1 : 0, index);
        if (m_sortedBy == Name && m_sortKeys.size() == index) {
            m_sortKeys.push_back(sortKey(name));
        } else if (m_sortedBy > Name && rows[index]) {
            numbers[index] = m_sortedBy == Picture ? static_cast<double>(warningsIn(*rows[index]).size())
                                                   : figureOf(*rows[index], m_channels, m_figure);
        }
    }
    if (m_sortedBy >= Name) {
        std::ranges::stable_sort(order, [&](std::size_t a, std::size_t b) {
            if (m_sortedBy != Name && (!numbers[a] || !numbers[b])) {
                return numbers[a] && !numbers[b];
            }
            if (m_falls) {
                std::swap(a, b);
            }
            return m_sortedBy == Name ? m_sortKeys[a] < m_sortKeys[b] : numbers[a] < numbers[b];
        });
    }
    const bool resets = order.size() != m_order.size();
    if (resets) {
        beginResetModel();
    }
    m_names = names;
    m_rows = rows;
    m_order = std::move(order);
    m_span = spanOf(m_rows, m_channels);
    resets ? endResetModel() : emit dataChanged(index(0, Name), index(rowCount({}) - 1, Figure));
    emit headerDataChanged(Qt::Horizontal, Name, Figure);
    emit changed();
}

std::optional<Interval> RowModel::rangeOf(const Listing::Row& row) const {
    return m_listing.kind() == RowKind::Entry ? spanOf({&row, 1}, m_channels) : m_span;
}

QString RowModel::describe(std::size_t index) const {
    QStringList lines{m_names[static_cast<qsizetype>(index)]};
    if (const Listing::Row& row = m_rows[index]) {
        QStringList shape;
        std::ranges::transform(row->shape, std::back_inserter(shape),
                               [](std::uint64_t length) { return qt(grouped(length)); });
        lines += QStringList(row->problem ? 0 : 1,
                             (shape.isEmpty() ? "scalar" : shape.join(" × ")) + " · " + qt(nameOf(row->type)));
        lines += warningsIn(*row);
    }
    return lines.join('\n');
}

QVariant RowModel::data(const QModelIndex& at, int role) const {
    const std::size_t index = m_order.at(at.row());
    const Listing::Row& row = m_rows[index];
    if (role == Qt::DisplayRole && at.column() == Figure && row) {
        const std::optional<double> figure = figureOf(*row, m_channels, m_figure);
        const bool isWhole = m_figure >= RowFigure::NotFinite;
        return figure ? qt(isWhole ? readable(*figure) : rounded(*figure, m_figure == RowFigure::Peak ? 3 : 4)) : "–";
    }
    switch (role) {
    case Qt::DisplayRole:
        return at.column() == Name ? m_names[static_cast<qsizetype>(index)] : QString();
    case Qt::ToolTipRole:
        return plainToolTip(describe(index));
    case Qt::AccessibleDescriptionRole:
        return describe(index);
    default:
        return {};
    }
}

QVariant RowModel::headerData(int section, Qt::Orientation /*orientation*/, int role) const {
    const QString arrow = section != m_sortedBy ? "" : m_falls ? " ▾" : " ▴";
    switch (role) {
    case Qt::DisplayRole:
        return std::array{"Name", "⚠", rowFigureNames.at(static_cast<std::size_t>(m_figure))}.at(section) + arrow;
    case Qt::ToolTipRole:
        return section == Picture              ? "Click to put those with warnings first."
               : section == Name               ? "Click to sort."
               : m_figure == RowFigure::Peak   ? "The farthest value from the mean, in standard deviations."
               : m_figure == RowFigure::Median ? "Of one channel. Click to sort."
                                               : "Of the channels on show. Click to sort.";
    case Qt::InitialSortOrderRole:
        return section == Name || (section == Figure && m_figure == RowFigure::Minimum) ? Qt::AscendingOrder
                                                                                        : Qt::DescendingOrder;
    case Qt::TextAlignmentRole:
        return (Qt::AlignVCenter | (section == Name ? Qt::AlignLeft : Qt::AlignRight)).toInt();
    default:
        return {};
    }
}

} // namespace warptally

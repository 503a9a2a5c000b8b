#pragma once

#include "app/document/listing.h"
#include "app/views/explore/row_figures.h"

#include <QAbstractTableModel>

namespace warptally {

/// A listing, filtered and sorted, with one figure for each row.
class RowModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column { Name, Picture, Figure };

    explicit RowModel(Listing& listing);

    Listing& listing() const { return m_listing; }
    /// The listing's index of each line.
    const std::vector<std::size_t>& order() const { return m_order; }
    const std::vector<unsigned>& channels() const { return m_channels; }
    RowFigure figure() const { return m_figure; }
    /// Of the small histograms. Files and pages share one, so that a shift shows.
    std::optional<Interval> rangeOf(const Listing::Row& row) const;

    void setChannels(const std::vector<unsigned>& channels);
    void setFigure(RowFigure figure);
    void setFilter(const QString& text);

    int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(m_order.size());
    }
    int columnCount(const QModelIndex& /*parent*/) const override { return Figure + 1; }
    QVariant data(const QModelIndex& at, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    /// `Picture` sorts by warnings, and -1 gives the listing's own order. What is not known goes last.
    void sort(int column, Qt::SortOrder order) override;

signals:
    void changed();

private:
    void arrange();
    QString describe(std::size_t index) const;

    Listing& m_listing;
    QStringList m_names;
    std::vector<Listing::Row> m_rows;
    std::vector<QString> m_sortKeys; ///< Made when the names are first sorted.
    std::vector<std::size_t> m_order;
    std::vector<unsigned> m_channels{0};
    std::optional<Interval> m_span;
    RowFigure m_figure = RowFigure::Mean;
    QString m_filter;
    int m_sortedBy = -1;
    bool m_falls = false;
};

} // namespace warptally

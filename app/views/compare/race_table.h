#pragma once

#include "app/views/compare/race_bars.h"
#include "engine/measure/bench_run.h"

#include <QTableWidget>

namespace warptally {

/// Methods from the fastest down, each with a bar and its figures.
class RaceTable : public QTableWidget {
    Q_OBJECT

public:
    struct Section {
        QString heading; ///< Says whose figures these are: measured here, or recorded where and when.
        CaseResult result;
        bool standsIn = false; ///< It was recorded, on other data.
    };

    enum Column { Name, Bars, Speed, Variation, OfCeiling, ToPeer, Launch, Counts, Columns };

    RaceTable();

    /// With `endToEnd`, bars stack the times of read, upload, count and download. `emptyText` shows where there are no
    /// rows.
    void setSections(const std::vector<Section>& sections, bool endToEnd, const QString& emptyText);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QTableWidgetItem* put(int column, const QString& text, const QColor& color, const QString& toolTip = {});
    void addRow(const CaseResult& result, const Row& row, bool endToEnd, const std::optional<Scale>& scale, bool wins);

    ScaleHeader* m_header;
    QString m_emptyText;
};

} // namespace warptally

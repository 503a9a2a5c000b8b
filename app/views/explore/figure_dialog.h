#pragma once

#include "app/views/explore/chart_card.h"

#include <QDialog>

namespace warptally {

/// The titles, colours and size of an exported chart, beside the chart as it will be. They stay for later exports.
class FigureDialog : public QDialog {
    Q_OBJECT

public:
    FigureDialog(const ChartCard& chart, FigureStyle& style, QWidget* parent);

signals:
    void saveWanted(warptally::FigureFormat format);

private:
    void offerColors();
    void refresh();

    const ChartCard& m_chart;
    FigureStyle& m_style;
    QLabel* m_picture = new QLabel;
    QBoxLayout* m_colors = makeColumn({}, {4});
    QList<QPushButton*> m_buttons;
};

} // namespace warptally

#pragma once

#include "app/views/explore/exporter.h"
#include "app/widgets/dialogs.h"

#include <QSplitter>

namespace warptally {

class BytesPanel;
class FindingsPanel;
class ListPanel;
class PreviewPanel;
class SelectionPanel;
class StatisticsCard;
class ThresholdPanel;
class TopValuesPanel;

/// Arranges the list, the chart with the preview and the figures below it, and the findings and controls.
class ExploreView : public QWidget {
    Q_OBJECT

public:
    /// `folder` says where dialogs start.
    ExploreView(Document& document, std::function<QString()> folder);
    ~ExploreView() override;

    Inspection& inspection() { return m_inspection; }
    Listing& listing() { return m_listing; }
    Pins& pins() { return m_pins; }
    Exporter& exporter() { return m_exporter; }
    ListPanel& list() const { return *m_list; }
    ChartCard& chart() const { return *m_chart; }
    PreviewPanel& preview() const { return *m_preview; }
    StatisticsCard& statistics() const { return *m_statistics; }
    SelectionPanel& selection() const { return *m_selection; }
    QSplitter* splitter() const { return m_splitter; }

    void pinFile(const std::string& path) { m_pins.pinFile(path, m_chart->content()); }
    void showThreshold();
    /// Suggests the name of what is open, with `what` and `suffix` after it.
    void askWhereToSave(const QString& what, const QString& suffix, const UsePath& use);
    void askToSaveFigure(FigureFormat format);
    void askToSaveRows();
    void askToSaveMask();
    void askToSaveRegion();
    void editFigure();

    /// Whether anything that it shows is still to come.
    bool isWorking() const;

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    QWidget* makeLowerRow();
    QWidget* makeSidePanel();
    void followChart();
    void enlargePreview(bool large);

    Document& m_document;
    std::function<QString()> m_folder;
    Inspection m_inspection;
    Listing m_listing;
    RowModel m_rows;
    Pins m_pins;
    ListPanel* m_list;
    ChartCard* m_chart;
    PreviewPanel* m_preview;
    StatisticsCard* m_statistics;
    TopValuesPanel* m_top;
    ThresholdPanel* m_threshold;
    BytesPanel* m_bytes;
    FindingsPanel* m_findings;
    SelectionPanel* m_selection;
    QWidget* m_news = new QWidget;
    QSplitter* m_splitter = new QSplitter(Qt::Vertical);
    QList<int> m_usualSizes;
    Exporter m_exporter;
};

} // namespace warptally

#pragma once

#include "app/document/inspection.h"
#include "app/document/overlay.h"
#include "app/views/explore/exporter.h"

#include <QBoxLayout>
#include <QSplitter>

namespace warptally {

class ChartCard;
class FindingsPanel;
class PreviewPanel;
class SelectionPanel;
class StatisticsCard;
class TabCard;

/// Arranges the chart, with the preview, statistics and findings below it and the controls beside it.
class ExploreView : public QWidget {
    Q_OBJECT

public:
    explicit ExploreView(Document& document);
    ~ExploreView() override;

    Inspection& inspection() { return m_inspection; }
    Overlay& overlay() { return m_overlay; }
    Exporter& exporter() { return m_exporter; }
    ChartCard& chart() const { return *m_chart; }
    PreviewPanel& preview() const { return *m_preview; }
    StatisticsCard& statistics() const { return *m_statistics; }
    SelectionPanel& selection() const { return *m_selection; }
    QSplitter* splitter() const { return m_splitter; }

    /// Whether anything that it shows is still to come.
    bool isWorking() const;

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    QWidget* makeLowerRow();
    QWidget* makeSidePanel();
    void arrange();
    void enlargePreview(bool large);

    Document& m_document;
    Inspection m_inspection;
    Overlay m_overlay;
    ChartCard* m_chart;
    PreviewPanel* m_preview;
    StatisticsCard* m_statistics;
    FindingsPanel* m_findings;
    SelectionPanel* m_selection;
    TabCard* m_dataCard;
    QSplitter* m_splitter = new QSplitter(Qt::Vertical);
    QBoxLayout* m_lowerRow = nullptr;
    QBoxLayout* m_side = nullptr;
    QList<int> m_usualSizes;
    bool m_listsEntries = false;
    Exporter m_exporter;
};

} // namespace warptally

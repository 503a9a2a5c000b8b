#pragma once

#include "app/charts/histogram_chart.h"
#include "app/views/explore/joint_view.h"
#include "app/views/explore/overview_view.h"
#include "app/views/explore/series_chips.h"

#include <QStackedWidget>

namespace warptally {

/// The three charts, with the switches that say what they show.
class ChartCard : public QFrame {
    Q_OBJECT

public:
    enum Tab { Histogram, Joint, Overview };

    ChartCard(Document& document, Inspection& inspection, Pins& pins, RowModel& rows);

    Tab tab() const { return static_cast<Tab>(m_tabs->currentIndex()); }
    void showTab(Tab tab) {
        if (m_tabs->isTabVisible(tab)) {
            m_tabs->setCurrentIndex(tab);
        }
    }
    const CaptionedPlot& chartInSight() const;
    HistogramChart& histogram() const { return *m_chart; }
    const JointView& joint() const { return *m_joint; }
    bool isWorking() const { return m_joint->isWorking() || m_overview->isWorking(); }

    const ChartContent& content() const { return m_chart->content(); }
    /// By its index among those counted; nothing where all show together.
    std::optional<unsigned> channel() const;
    Segments* scale() const { return m_scale; }
    Segments* sums() const { return m_sums; }
    Segments* labels() const { return m_labels; }
    Segments* pinMode() const { return m_mode; }

    void showNextChannel() { m_chips->showNextChannel(); }
    void pin();
    void zoomTo(const std::optional<Interval>& zoom);

signals:
    void changed();

private:
    ChartContent nextContent() const;
    void offerOverview();
    void refresh();

    Document& m_document;
    Pins& m_pins;
    const Listing& m_listing;
    QTabBar* m_tabs = makeTabs("Chart");
    SeriesChips* m_chips;
    Segments* m_labels = new Segments("Labels of values", {"Dec", "Hex", "Text"});
    ElidedLabel* m_caveat = new ElidedLabel("warning");
    QPushButton* m_zoomOut = makeButton("Reset zoom", "quiet");
    Segments* m_scale = new Segments("Scale of counts", {"Linear", "Log"});
    Segments* m_sums = new Segments("Counts or running sums", {"Count", "Running"});
    QWidget* m_seriesRow = new QWidget;
    QWidget* m_pinRow = new QWidget;
    Segments* m_mode = new Segments("Pins as", {"Counts", "Shares", "Difference"});
    QPushButton* m_fullScale = makeButton("Full scale", "quiet");
    ElidedLabel* m_pinNote = new ElidedLabel("muted");
    HistogramChart* m_chart = new HistogramChart;
    JointView* m_joint;
    OverviewView* m_overview;
    QStackedWidget* m_pages = new QStackedWidget;
    std::array<int, 3> m_scales{0, 1, 1}; ///< Each chart keeps its own.
};

} // namespace warptally

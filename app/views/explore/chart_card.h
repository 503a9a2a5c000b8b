#pragma once

#include "app/charts/chart_content.h"
#include "app/document/inspection.h"
#include "app/document/overlay.h"
#include "app/widgets/controls.h"

namespace warptally {

class HistogramChart;

/// The chart, with the switches that say what it shows.
class ChartCard : public QFrame {
    Q_OBJECT

public:
    ChartCard(Document& document, Inspection& inspection, Overlay& overlay);

    const ChartContent& content() const;
    /// By its index among those counted; nothing where all show together.
    std::optional<unsigned> channel() const;
    Segments* scale() const { return m_scale; }
    Segments* sums() const { return m_sums; }
    Segments* labels() const { return m_labels; }
    Segments* overlayMode() const { return m_mode; }

    void showNextChannel();
    void zoomBy(double factor);
    void zoomTo(const std::optional<Interval>& zoom);

signals:
    void changed();

private:
    void offerChannels(const Result& result);
    void choose(int index);
    int lumaChoice() const { return m_offersLuma ? static_cast<int>(m_channels.size()) + 1 : -1; }
    std::vector<unsigned> shownChannels(const Result& result) const;
    void refresh();

    Document& m_document;
    Overlay& m_overlay;
    Segments* m_fewChannels = new Segments("Channel shown", {});
    Select* m_manyChannels = new Select;
    Segments* m_labels = new Segments("Labels of values", {"Dec", "Hex", "Text"});
    ElidedLabel* m_caveat = new ElidedLabel("warning");
    QPushButton* m_zoomOut = makeButton("Reset zoom", "quiet");
    Segments* m_scale = new Segments("Scale of counts", {"Linear", "Log"});
    Segments* m_sums = new Segments("Counts or running sums", {"Count", "Running"});
    QWidget* m_overlayRow = new QWidget;
    Segments* m_mode = new Segments("Overlay as", {"Counts", "Shares", "Difference"});
    ElidedLabel* m_overlayName = new ElidedLabel("muted");
    HistogramChart* m_chart;
    Channels m_channels;
    bool m_offersLuma = false;
    int m_choice = 0; ///< All together, then each channel, then luma.
};

} // namespace warptally

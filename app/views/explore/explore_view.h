#pragma once

#include "app/document/document.h"
#include "app/widgets/controls.h"
#include "app/widgets/fact_table.h"

#include <QSplitter>

namespace warptally {

class HistogramChart;
class PreviewPanel;

/// The chart, with the preview and statistics below it and the controls beside it.
class ExploreView : public QWidget {
    Q_OBJECT

public:
    explicit ExploreView(Document& document);

    Segments* scale() const { return m_scale; }
    Segments* sums() const { return m_sums; }
    QSplitter* splitter() const { return m_splitter; }

    /// As --channel names it; nothing leaves the choice as it is. Throws UsageError.
    void showChannelNamed(const std::optional<std::string>& name);
    void showNextChannel();

protected:
    void changeEvent(QEvent* event) override;

private:
    QWidget* makeChartCard();
    QWidget* makeLowerRow();
    QWidget* makeSidePanel();
    /// By its index in the data; with nothing, all together.
    void showChannel(std::optional<unsigned> channel);
    void offerChannels(const DatasetInfo& info);
    std::vector<unsigned> shownChannels() const;
    void refresh();

    Document& m_document;
    QSplitter* m_splitter = new QSplitter(Qt::Vertical);
    Segments* m_fewChannels = new Segments("Channel shown", {});
    Select* m_manyChannels = new Select;
    ElidedLabel* m_caveat = new ElidedLabel("warning");
    Segments* m_scale = new Segments("Scale of counts", {"Linear", "Log"});
    Segments* m_sums = new Segments("Counts or running sums", {"Count", "Running"});
    HistogramChart* m_chart;
    PreviewPanel* m_preview;
    FactTable* m_statistics = new FactTable("Statistics");
    FactTable* m_account = new FactTable("Samples");
    std::vector<std::string> m_channelNames;
    std::optional<unsigned> m_channel;
};

} // namespace warptally

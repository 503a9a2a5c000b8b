#include "app/views/explore/explore_view.h"

#include "app/charts/histogram_chart.h"
#include "app/views/explore/counting_panel.h"
#include "app/views/explore/device_panel.h"
#include "app/views/explore/preview_panel.h"
#include "app/views/explore/reading_panel.h"
#include "app/views/explore/statistics.h"
#include "engine/core/wording.h"
#include "engine/report/count_report.h"

#include <QScrollArea>

namespace warptally {
namespace {

constexpr int gutter = 10;
constexpr std::size_t mostOverlaid = 4;

QString caveatOf(const Result& result) {
    if (!result.execution.reliable) {
        return "Unreliable: this method loses counts";
    }
    if (result.stage == Stage::FindingRange) {
        return "Provisional: the start of the data only";
    }
    return result.stage == Stage::Counting ? "Partial: " + qt(percent(result.progress)) + " counted" : "";
}

} // namespace

ExploreView::ExploreView(Document& document)
    : m_document(document), m_chart(new HistogramChart), m_preview(new PreviewPanel) {
    m_splitter->addWidget(makeChartCard());
    m_splitter->addWidget(makeLowerRow());
    m_splitter->setHandleWidth(gutter);
    m_splitter->setStretchFactor(0, 1);
    m_splitter->setCollapsible(0, false);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(gutter);
    layout->addWidget(m_splitter, 1);
    layout->addWidget(makeSidePanel());

    const auto choose = [this](int index) {
        showChannel(index == 0 ? std::nullopt : std::optional<unsigned>(index - 1));
    };
    connect(m_fewChannels, &Segments::currentChanged, this, choose);
    connect(m_manyChannels, &Select::activated, this, choose);
    connect(m_scale, &Segments::currentChanged, this, &ExploreView::refresh);
    connect(m_sums, &Segments::currentChanged, this, &ExploreView::refresh);
    connect(&document, &Document::changed, this, &ExploreView::refresh);
}

QWidget* ExploreView::makeChartCard() {
    setName(m_manyChannels, "Channel");
    m_manyChannels->setMinimumContentsLength(12);
    m_caveat->setObjectName("Caveat");
    auto* tools = new QHBoxLayout;
    tools->setSpacing(gutter);
    tools->addWidget(m_fewChannels);
    tools->addWidget(m_manyChannels);
    tools->addWidget(m_caveat, 1);
    tools->addWidget(m_scale);
    tools->addWidget(m_sums);
    auto* card = new QFrame;
    QVBoxLayout* const layout = makeCard(card);
    layout->setContentsMargins(14, 12, 14, 6);
    layout->setSpacing(4);
    layout->addLayout(tools);
    layout->addWidget(m_chart, 1);
    return card;
}

QWidget* ExploreView::makeLowerRow() {
    auto* row = new QWidget;
    auto* layout = new QHBoxLayout(row);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(gutter);
    layout->addWidget(m_preview, 1);
    for (FactTable* const table : {m_statistics, m_account}) {
        auto* card = new QFrame;
        QVBoxLayout* const inside = makeCard(card);
        inside->addWidget(table);
        inside->addStretch();
        layout->addWidget(card, 1);
    }
    return row;
}

QWidget* ExploreView::makeSidePanel() {
    auto* panels = new QWidget;
    auto* layout = new QVBoxLayout(panels);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(gutter);
    for (QFrame* const panel :
         std::initializer_list<QFrame*>{new CountingPanel(m_document), new ReadingPanel(m_document)}) {
        panel->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
        layout->addWidget(panel);
    }
    layout->addWidget(new DevicePanel(m_document), 1);
    auto* scroller = new QScrollArea;
    scroller->setWidget(panels);
    scroller->setWidgetResizable(true);
    scroller->setFocusPolicy(Qt::NoFocus);
    scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scroller->setFixedWidth(fontMetrics().horizontalAdvance("Occupancy  12.5%, limited by shared memory") + 56);
    return scroller;
}

void ExploreView::offerChannels(const DatasetInfo& info) {
    if (info.channels == m_channelNames) {
        return;
    }
    m_channelNames = info.channels;
    m_channel.reset();
    const bool many = m_channelNames.size() > mostOverlaid;
    QStringList choices{m_channelNames.front() == "red" ? "RGB" : "All"};
    for (const std::string& name : m_channelNames) {
        choices += many ? qt(name) : shortChannelName(name);
    }
    m_fewChannels->setChoices(many ? QStringList() : choices);
    m_fewChannels->setVisible(!many && m_channelNames.size() > 1);
    choices.front() = "First four";
    m_manyChannels->clear();
    m_manyChannels->addItems(choices);
    m_manyChannels->setVisible(many);
}

/// Beside colours, alpha is mostly one spike, so it shows only when asked for.
std::vector<unsigned> ExploreView::shownChannels() const {
    if (m_channel) {
        return {*m_channel};
    }
    std::vector<unsigned> channels;
    for (unsigned channel = 0; channel < std::min(m_channelNames.size(), mostOverlaid); ++channel) {
        if (channel != 3 || m_channelNames.front() != "red" || m_channelNames.size() > mostOverlaid) {
            channels.push_back(channel);
        }
    }
    return channels;
}

void ExploreView::showChannel(std::optional<unsigned> channel) {
    m_channel = channel < m_channelNames.size() ? channel : std::nullopt;
    const int index = m_channel ? static_cast<int>(*m_channel) + 1 : 0;
    m_manyChannels->setCurrentIndex(index);
    m_fewChannels->setCurrent(index);
    refresh();
}

void ExploreView::showChannelNamed(const std::optional<std::string>& name) {
    if (const auto& result = m_document.result(); name && result) {
        offerChannels(result->source);
        showChannel(chooseChannels(result->source, name).front());
    }
}

void ExploreView::showNextChannel() {
    showChannel(m_channel ? *m_channel + 1 : 0);
}

void ExploreView::refresh() {
    const std::shared_ptr<const Result>& result = m_document.result();
    if (!result) {
        return;
    }
    offerChannels(result->source);
    const std::vector<unsigned> channels = shownChannels();
    m_chart->setHistogram(result, {channels, m_scale->current() == 1, m_sums->current() == 1});
    m_preview->setResult(*result);
    m_statistics->setLines(statisticsLines(*result, channels));
    m_account->setLines(accountLines(*result, channels));
    m_caveat->setText(caveatOf(*result));
}

void ExploreView::changeEvent(QEvent* event) {
    if (event->type() == QEvent::StyleChange) {
        QMetaObject::invokeMethod(this, &ExploreView::refresh, Qt::QueuedConnection); // Its tables hold theme colours.
    }
}

} // namespace warptally

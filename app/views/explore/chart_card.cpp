#include "app/views/explore/chart_card.h"

#include "app/charts/histogram_chart.h"
#include "app/document/remedies.h"
#include "engine/core/wording.h"
#include "engine/dataset/luma.h"
#include "engine/report/descriptions.h"

namespace warptally {
namespace {

constexpr std::size_t mostOverlaid = 4;

std::pair<QString, const char*> caveatOf(const Result& result, const std::vector<unsigned>& channels) {
    if (!result.execution.reliable) {
        return {"Unreliable: this method loses counts", "warning"};
    }
    if (result.stage <= Stage::FindingRange) {
        return {"Provisional: the start of the data only", "warning"};
    }
    if (result.stage == Stage::Counting) {
        return {"Partial: " + qt(percent(result.progress)) + " counted", "warning"};
    }
    if (const QString caveats = caveatsOf(result, channels); !caveats.isEmpty()) {
        return {caveats, hasSamplesOutside(result, channels) || mayComb(result) ? "warning" : "muted"};
    }
    return {result.subset().luma ? QString("Derived: ") + lumaFormula : "", "muted"};
}

QString overlayLegend(const ChartContent& content) {
    const QString first = qt(nameWithPart(content.result->source));
    const QString second = qt(nameWithPart(content.overlay->source));
    QString text = content.showsDifference() ? second + " minus " + first : "Bars: " + first + "   ·   Line: " + second;
    // It comes first, because the end of this line gives way where there is no room.
    if (const QString omissions = overlayOmissionsOf(content); !omissions.isEmpty()) {
        text = omissions + "   ·   " + text;
    }
    for (const Diagnostic& notice : content.overlay->notices) {
        text += notice.kind == Diagnostic::Notice ? "   ·   " + inWindowTerms(notice) : "";
    }
    return text;
}

} // namespace

ChartCard::ChartCard(Document& document, Inspection& inspection, Overlay& overlay)
    : m_document(document), m_overlay(overlay), m_chart(new HistogramChart) {
    setName(m_manyChannels, "Channel");
    m_manyChannels->setMinimumContentsLength(12);
    m_caveat->setObjectName("Caveat");
    m_overlayName->setObjectName("Overlay");
    QPushButton* const close = makeButton("Close overlay", "quiet");
    for (QWidget* const optional :
         std::initializer_list<QWidget*>{m_fewChannels, m_manyChannels, m_labels, m_zoomOut}) {
        optional->hide(); // Together they would widen the window, and no data needs them all.
    }
    m_overlayRow->setLayout(makeRow({m_mode, {m_overlayName, 1}, close}, {10, {0, 2, 0, 0}}));
    QLayout* const tools =
        makeRow({m_fewChannels, m_manyChannels, m_labels, {m_caveat, 1}, m_zoomOut, m_scale, m_sums}, {10});
    fillBox(makeCard(this), {tools, m_overlayRow, {m_chart, 1}}, BoxStyle{4, {14, 12, 14, 6}});

    connect(m_fewChannels, &Segments::currentChanged, this, &ChartCard::choose);
    connect(m_manyChannels, &Select::activated, this, &ChartCard::choose);
    for (Segments* const segments : {m_labels, m_scale, m_sums, m_mode}) {
        connect(segments, &Segments::currentChanged, this, &ChartCard::refresh);
    }
    connect(m_zoomOut, &QPushButton::clicked, this, [this] { zoomTo({}); });
    connect(close, &QPushButton::clicked, &overlay, &Overlay::close);
    connect(m_chart, &HistogramChart::zoomWanted, this, &ChartCard::zoomTo);
    connect(m_chart, &HistogramChart::selectionWanted, &inspection, &Inspection::select);
    connect(m_chart, &HistogramChart::leavingOutWanted, this, [this](const ValueSelection& values) {
        m_document.revise([&](Request& request) { leaveOut(values, request); });
    });
    connect(&inspection, &Inspection::changed, this,
            [this, &inspection] { m_chart->setSelection(inspection.selection()); });
    connect(&document, &Document::changed, this, &ChartCard::refresh);
    connect(&overlay, &Overlay::changed, this, &ChartCard::refresh);
}

const ChartContent& ChartCard::content() const {
    return m_chart->content();
}

std::optional<unsigned> ChartCard::channel() const {
    return content().result ? content().result->channel : std::nullopt;
}

void ChartCard::zoomBy(double factor) {
    m_chart->zoomBy(factor);
}

void ChartCard::zoomTo(const std::optional<Interval>& zoom) {
    m_document.adjust([&](Request& request) { request.bins.zoom = zoom; });
}

void ChartCard::offerChannels(const Result& result) {
    const DatasetInfo& info = result.whole ? result.whole->info : result.source;
    const bool offersLuma = info.hasColors() && result.whole;
    if (info.channels == m_channels && offersLuma == m_offersLuma) {
        return;
    }
    m_channels = info.channels;
    m_offersLuma = offersLuma;
    QStringList choices{info.hasColors() ? "RGB" : "All"};
    for (const Channel& each : m_channels) {
        choices += shortChannelName(each);
    }
    const bool many = m_channels.size() > mostOverlaid || choices.join("").size() > 28;
    if (many) {
        choices = QStringList{m_channels.size() > mostOverlaid ? "First four" : "All"};
        for (const Channel& each : m_channels) {
            choices += qt(printable(each.name));
        }
    }
    choices += offersLuma ? QStringList{"Luma"} : QStringList();
    m_fewChannels->setChoices(many ? QStringList() : choices);
    m_fewChannels->setVisible(!many && m_channels.size() > 1);
    m_manyChannels->clear();
    m_manyChannels->addItems(choices);
    m_manyChannels->setVisible(many);
}

void ChartCard::choose(int index) {
    index = index < m_manyChannels->count() ? index : 0;
    m_document.revise([&](Request& request) {
        changeSubset(request.source, [&](Subset& subset) { subset.luma = index == lumaChoice(); });
        request.channel.reset();
        if (index != 0 && index != lumaChoice()) {
            request.channel = static_cast<unsigned>(index - 1);
        }
    });
}

void ChartCard::showNextChannel() {
    choose(m_choice + 1);
}

/// Beside colours, alpha is mostly one spike, so it shows only when asked for.
std::vector<unsigned> ChartCard::shownChannels(const Result& result) const {
    const Channels& names = result.source.channels;
    if (result.channel) {
        return {*result.channel};
    }
    std::vector<unsigned> channels;
    for (unsigned each = 0; each < std::min(names.size(), mostOverlaid); ++each) {
        channels.insert(channels.end(), each == 3 && names.size() == 4 && result.source.hasColors() ? 0 : 1, each);
    }
    return channels;
}

void ChartCard::refresh() {
    std::shared_ptr<const Result> result = m_document.result();
    const Request* const request = m_document.request();
    if (!result || !request) {
        return;
    }
    const QSignalBlocker quiet(m_fewChannels);
    offerChannels(*result);
    const auto* const asked = request->channel ? std::get_if<unsigned>(&*request->channel) : nullptr;
    const int found = request->channel && result->channel ? static_cast<int>(*result->channel) + 1 : 0;
    const int chosen = asked != nullptr ? static_cast<int>(*asked) + 1 : found;
    m_choice = subsetOf(request->source).luma ? std::max(lumaChoice(), 0) : chosen;
    m_fewChannels->setCurrent(m_choice);
    m_manyChannels->setCurrentIndex(m_choice);

    std::shared_ptr<const Result> overlay = m_overlay.resultFor(*result);
    if (const ChartContent& shown = content();
        !overlay && m_overlay.path() && shown.overlay && shown.result->source.path == result->source.path &&
        shown.result->source.channels == result->source.channels && result->stage == Stage::Complete &&
        (m_overlay.isWorking() || m_document.isCounting())) {
        // The pair on show stays until both have the new bins.
        result = shown.result;
        overlay = shown.overlay;
    }
    const bool hasCodes = !isFloat(result->source.type) && result->source.isFlat() &&
                          result->source.channels.size() == 1 && result->source.content != Content::Table;
    const bool isAsked = wholeOf(request->source) == wholeOf(result->request.source);
    const ChartContent next{result,
                            overlay,
                            shownChannels(*result),
                            {m_scale->current() == 1, m_sums->current() == 1},
                            static_cast<OverlayMode>(m_mode->current()),
                            hasCodes ? static_cast<ValueLabels>(m_labels->current()) : ValueLabels::Decimal,
                            (isAsked ? *request : result->request).bins.zoom};
    m_chart->setContent(next);
    const auto [caveat, role] = caveatOf(*m_document.result(), shownChannels(*m_document.result()));
    m_caveat->setText(caveat);
    setRole(m_caveat, role);
    m_labels->setVisible(hasCodes);
    m_zoomOut->setVisible(next.zoom.has_value());
    m_scale->setEnabled(!next.showsDifference());
    m_overlayRow->setVisible(m_overlay.path().has_value());
    m_overlayName->setText(overlay ? overlayLegend(next) : "Counting the second file…");
    setRole(m_overlayName, overlay && hasSamplesOutside(*overlay, overlayChannelsOf(next)) ? "warning" : "muted");
    emit changed();
}

} // namespace warptally

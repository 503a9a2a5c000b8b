#include "app/views/explore/chart_card.h"

#include "app/document/remedies.h"
#include "app/widgets/theme.h"
#include "engine/core/wording.h"
#include "engine/dataset/luma.h"
#include "engine/report/descriptions.h"

namespace warptally {
namespace {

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

QString pinNoteOf(const ChartContent& content, const std::vector<ChartTrace>& traces) {
    // Omissions come first, because the end of this line gives way where there is no room.
    QStringList parts{pinOmissionsOf(content)};
    for (const Pinned& pin : content.pins) {
        for (const Diagnostic& notice : pin.result->notices) {
            parts += notice.kind == Diagnostic::Notice ? pin.name + ": " + inWindowTerms(notice) : "";
        }
    }
    parts += content.showsDifference() ? content.pins[0].name + " minus " + qt(describeSubject(*content.result))
             : content.mode == PinMode::Difference              ? "A difference needs exactly one pin"
             : !traces.empty() && traces.back().swatch.isDashed ? "Dashed: " + content.pins[0].name
                                                                : "";
    return joinedByDots(parts);
}

} // namespace

ChartCard::ChartCard(Document& document, Inspection& inspection, Pins& pins, RowModel& rows)
    : m_document(document), m_pins(pins), m_listing(rows.listing()), m_chips(new SeriesChips(document, pins)),
      m_joint(new JointView(document, inspection, pins)), m_overview(new OverviewView(document, rows)) {
    m_caveat->setObjectName("Caveat");
    m_pinNote->setObjectName("About the pins");
    m_fullScale->setCheckable(true);
    m_fullScale->setChecked(true);
    m_fullScale->setToolTip("Compare data of different depths by shares of each one's full scale.");
    for (QWidget* const optional : std::initializer_list<QWidget*>{m_labels, m_zoomOut, m_pinRow}) {
        optional->hide(); // Together they would widen the window, and no data needs them all.
    }
    for (const auto& [title, page] :
         {std::pair<const char*, QWidget*>("Histogram", m_chart), {"Joint", m_joint}, {"Overview", m_overview}}) {
        m_tabs->addTab(title);
        m_pages->addWidget(page);
    }
    m_tabs->setTabVisible(Overview, false);
    m_seriesRow->setLayout(makeRow({m_chips, {m_caveat, 1}, m_zoomOut, m_labels}, {10}));
    m_seriesRow->setMinimumHeight(m_scale->sizeHint().height());
    m_pinRow->setLayout(makeRow({m_mode, m_fullScale, {m_pinNote, 1}}, {10}));
    fillBox(makeCard(this), {makeRow({m_tabs, Stretch{1}, m_sums, m_scale}, {10}), m_seriesRow, m_pinRow, {m_pages, 1}},
            BoxStyle{4, {14, 10, 14, 6}});

    connect(m_tabs, &QTabBar::currentChanged, this, [this](int tab) {
        m_pages->setCurrentIndex(tab);
        m_scale->setCurrent(m_scales.at(tab));
        refresh();
    });
    connect(m_scale, &Segments::currentChanged, this, [this](int index) { m_scales.at(tab()) = index; });
    for (Segments* const segments : {m_labels, m_scale, m_sums, m_mode}) {
        connect(segments, &Segments::currentChanged, this, &ChartCard::refresh);
    }
    connect(m_zoomOut, &QPushButton::clicked, this, [this] { zoomTo({}); });
    connect(m_fullScale, &QPushButton::toggled, &pins, &Pins::setFullScale);
    connect(m_chips, &SeriesChips::pinWanted, this, &ChartCard::pin);
    connect(m_chart, &HistogramChart::zoomWanted, this, &ChartCard::zoomTo);
    connect(m_chart, &HistogramChart::selectionWanted, &inspection, &Inspection::select);
    connect(m_chart, &HistogramChart::leavingOutWanted, this, [this](const ValueSelection& values) {
        m_document.revise([&](Request& request) { leaveOut(values, request); });
    });
    connect(&inspection, &Inspection::changed, this,
            [this, &inspection] { m_chart->setSelection(inspection.selection()); });
    connect(&document, &Document::changed, this, &ChartCard::refresh);
    connect(&pins, &Pins::changed, this, &ChartCard::refresh);
    connect(&m_listing, &Listing::changed, this, &ChartCard::offerOverview);
    onThemeChange(this, [this] { QTimer::singleShot(0, this, &ChartCard::refresh); });
}

const CaptionedPlot& ChartCard::chartInSight() const {
    return *std::array<const CaptionedPlot*, 3>{m_chart, &m_joint->chart(), m_overview}.at(tab());
}

std::optional<unsigned> ChartCard::channel() const {
    return content().result ? content().result->channel : std::nullopt;
}

void ChartCard::pin() {
    showTab(Histogram);
    if (content().result) {
        m_pins.pin(content());
    }
}

void ChartCard::zoomTo(const std::optional<Interval>& zoom) {
    m_document.adjust([&](Request& request) { request.bins.zoom = zoom; });
}

void ChartCard::offerOverview() {
    const bool isOffered = !m_listing.kinds().empty();
    if (const QString title = "All " + qt(m_listing.nounOf(m_listing.kind())) + "s";
        isOffered != m_tabs->isTabVisible(Overview) || title != m_tabs->tabText(Overview)) {
        if (!isOffered && tab() == Overview) {
            showTab(Histogram);
        }
        m_tabs->setTabVisible(Overview, isOffered);
        m_tabs->setTabText(Overview, title);
    }
}

ChartContent ChartCard::nextContent() const {
    std::shared_ptr<const Result> result = m_document.result();
    std::vector<Pinned> pins = m_pins.countedFor(*result);
    if (const ChartContent& shown = content(); m_pins.isCounting() && std::ssize(shown.pins) == m_pins.names().size() &&
                                               shown.result && shown.result->whole == result->whole &&
                                               result->stage == Stage::Complete) {
        // What is on show stays until all have the new bins.
        result = shown.result;
        pins = shown.pins;
    }
    const Request& request = *m_document.request();
    const DatasetInfo& info = result->source;
    const bool hasCodes =
        !isFloat(info.type) && info.isFlat() && info.channels.size() == 1 && info.content != Content::Table;
    const bool isAsked = wholeOf(request.source) == wholeOf(result->request.source);
    m_labels->setVisible(hasCodes && tab() == Histogram);
    return {result,
            std::move(pins),
            shownChannels(*result),
            {m_scales[Histogram] == 1, m_sums->current() == 1},
            static_cast<PinMode>(m_mode->current()),
            hasCodes ? static_cast<ValueLabels>(m_labels->current()) : ValueLabels::Decimal,
            (isAsked ? request : result->request).bins.zoom};
}

void ChartCard::refresh() {
    const std::shared_ptr<const Result>& result = m_document.result();
    if (!result || m_document.request() == nullptr) {
        return;
    }
    m_chart->setContent(nextContent());
    m_joint->setLogarithmic(m_scales[Joint] == 1);
    m_overview->setLogarithmic(m_scales[Overview] == 1);
    const bool isHistogram = tab() == Histogram;
    m_chips->refresh(m_chart->traces(), isHistogram);
    const auto [caveat, role] = caveatOf(*result, shownChannels(*result));
    m_caveat->setText(isHistogram ? caveat : "");
    setRole(m_caveat, role);
    m_zoomOut->setVisible(content().zoom && isHistogram);
    m_sums->setVisible(isHistogram);
    m_scale->setEnabled(!content().showsDifference() || !isHistogram);
    m_seriesRow->setVisible(isHistogram || (tab() == Overview && result->source.channelCount() > 1));
    m_pinRow->setVisible(!m_pins.names().isEmpty() && isHistogram);
    m_fullScale->setVisible(m_pins.differInDepth());
    m_pinNote->setText(std::ssize(content().pins) < m_pins.names().size() ? "Counting what is pinned…"
                                                                          : pinNoteOf(content(), m_chart->traces()));
    setRole(m_pinNote, pinsHaveSamplesOutside(content()) ? "warning" : "muted");
    emit changed();
}

} // namespace warptally

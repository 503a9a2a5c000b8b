#include "app/charts/histogram_chart.h"

#include "app/widgets/controls.h"
#include "app/widgets/theme.h"
#include "engine/core/wording.h"

#include <QKeyEvent>

#include <cmath>

namespace warptally {
namespace {

/// A few values of the type.
Value narrowestView(SampleType type, Value near) {
    constexpr int values = 8;
    const int bits = isFloat(type) ? static_cast<int>(encodingOf(type).mantissaBits) : 52;
    const Value least = isFloat(type) ? std::max(valueOfKey(type, encodingOf(type).zeroKey() + 1), 1e-300L) : 1;
    return values * std::max(std::ldexp(std::abs(near), -bits), least);
}

} // namespace

HistogramChart::HistogramChart() {
    setName(this, "Histogram");
    connect(chart(), &QChart::plotAreaChanged, this, &HistogramChart::layOut);
}

void HistogramChart::setContent(ChartContent content) {
    if (content != m_content) {
        m_content = std::move(content);
        rebuild();
    }
}

void HistogramChart::setCuts(const std::vector<CutMark>& cuts) {
    m_cuts = cuts;
    viewport()->update();
}

std::unique_ptr<CaptionedPlot> HistogramChart::copy() const {
    auto other = std::make_unique<HistogramChart>();
    other->m_content = m_content;
    other->m_cuts = m_cuts;
    return other;
}

void HistogramChart::setSelection(const std::optional<ValueSelection>& selection) {
    if (selection != std::exchange(m_selection, selection)) {
        viewport()->update();
    }
}

int HistogramChart::plotPixels() const {
    return std::max(static_cast<int>(chart()->plotArea().width() * density()), 1);
}

void HistogramChart::layOut() {
    m_layout = {};
    m_bars = {};
    if (!m_traces.empty()) {
        std::vector<Series> series(m_traces.size());
        std::ranges::transform(m_traces, series.begin(), &ChartTrace::series);
        m_layout =
            layOutBars(m_content.result->histogram.bins(), series, m_content.style, m_content.view(), plotPixels());
    }
    m_clipped = clipMarks(m_layout, static_cast<int>(8 * density()));
    hover(m_pointer);
}

std::vector<Tick> HistogramChart::valueTicks() const {
    const Scale& x = m_layout.x;
    const Value span = x.high - x.low;
    if (m_content.showsFullScale()) {
        const Value full = m_content.result->source.ceiling() + 1;
        return fittingTicks([&](int most) {
            std::vector<Tick> ticks =
                ticksFor({100 * x.low / full, 100 * x.high / full, x.logarithmic}, most, TickSteps::Decimal);
            std::ranges::for_each(ticks, [](Tick& tick) { tick.label += "%"; });
            return ticks;
        });
    }
    if (isFloat(m_content.result->source.type) || span < 1) {
        return fittingTicks([&](int most) { return ticksFor(x, most, TickSteps::Decimal); });
    }
    int exponent = 0;
    const Value all = m_content.extent().high - m_content.extent().low;
    const bool binary = m_content.labels != ValueLabels::Decimal ||
                        (all >= 16 && (std::frexp(all, &exponent) == 0.5 || std::frexp(all + 1, &exponent) == 0.5));
    // The bar of a value runs from it to the next. Where that is wide, the label goes under its middle.
    const Value shift = span <= 100 && !x.logarithmic ? 0.5 : 0;
    const auto labelled = [&](int most) {
        std::vector<Tick> ticks = ticksFor({x.low - shift, x.high - shift, x.logarithmic}, most,
                                           binary ? TickSteps::Binary : TickSteps::Whole);
        for (Tick& tick : ticks) {
            tick.label = m_content.labels == ValueLabels::Decimal
                             ? tick.label
                             : valueLabel(std::round(tick.value), m_content.labels);
        }
        return ticks;
    };
    return fittingTicks(labelled, m_content.labels == ValueLabels::Character && shift != 0 ? 100 : 10);
}

void HistogramChart::rebuild() {
    if (!m_content.result) {
        return;
    }
    m_traces = tracesOf(m_content);
    layOut();
    const std::vector<Tick> ticks = valueTicks();
    // It is the same for every zoom of most data, so that the plot stays under the pointer.
    const int overhang = std::max(ticks.empty() ? 0 : fontMetrics().horizontalAdvance(ticks.back().label) / 2, 26);
    layOutCaptions(14, overhang);
    const bool shares = m_content.showsShares();
    std::vector<Tick> heights =
        ticksFor(m_layout.y, m_layout.y.logarithmic ? 8 : 6, shares ? TickSteps::Decimal : TickSteps::Whole);
    for (Tick& tick : heights) {
        tick.label += shares ? "%" : "";
    }
    setTicks(ticks, heights);
}

double HistogramChart::placeAt(const QPointF& position) const {
    return (position.x() - chart()->plotArea().left()) / chart()->plotArea().width();
}

std::size_t HistogramChart::barNear(double place) const {
    const auto bar = std::ranges::upper_bound(m_layout.bars, std::floor(place * plotPixels()), {}, &Bar::right);
    return std::min<std::size_t>(bar - m_layout.bars.begin(), m_layout.bars.size() - 1);
}

void HistogramChart::hover(std::optional<double> place) {
    m_pointer = place;
    m_reading =
        place && !m_layout.bars.empty() ? readingOf(m_content, m_traces, m_layout.bars[barNear(*place)]) : BarReading{};
    QStringList spoken{m_reading.title};
    for (const QStringList& line : m_reading.lines) {
        spoken += line.join(' ');
    }
    setAccessibleDescription(spoken.join("; "));
    viewport()->update();
}

/// Asks for what lies between two places of `view`, moved to within the extent.
void HistogramChart::showPart(const Scale& view, double from, double to) {
    const Scale all = m_content.extent();
    const auto flat = [&](Value value) { return all.logarithmic && value > 0 ? std::log(value) : value; };
    const Value span = flat(view.valueAt(to)) - flat(view.valueAt(from));
    if (span >= (flat(all.high) - flat(all.low)) * 0.999L) {
        emit zoomWanted({});
        return;
    }
    const Value low = std::clamp(flat(view.valueAt(from)), flat(all.low), flat(all.high) - span);
    const auto raised = [&](Value value) { return static_cast<double>(all.logarithmic ? std::exp(value) : value); };
    if (const Interval zoom{raised(low), raised(low + span)}; zoom.low < zoom.high) {
        emit zoomWanted(zoom);
    }
}

void HistogramChart::zoomBy(double factor) {
    if (!m_content.result) {
        return;
    }
    const Scale view = m_content.view();
    const double around = m_pointer.value_or(0.5);
    const Value most = (view.high - view.low) / narrowestView(m_content.result->source.type, view.valueAt(around));
    factor = std::min(factor, static_cast<double>(std::clamp<Value>(most, 1, 1e9)));
    showPart(view, around - around / factor, around + (1 - around) / factor);
}

void HistogramChart::selectBetween(double from, double to, bool leavesOut) {
    if (m_layout.bars.empty()) {
        return;
    }
    const unsigned first = m_layout.bars[barNear(std::min(from, to))].firstBin;
    const unsigned last = m_layout.bars[barNear(std::max(from, to))].endBin - 1;
    const SampleType type = m_content.result->source.type;
    const Channels& all = m_content.result->source.channels;
    std::string among;
    for (const unsigned channel : all.size() > 1 ? m_content.channels : std::vector<unsigned>()) {
        among += (among.empty()                          ? " in "
                  : channel == m_content.channels.back() ? " or "
                                                         : ", ") +
                 printable(all[channel].name);
    }
    if (const std::optional<KeyRange> keys = keysOfBins(type, m_content.result->histogram.bins(), first, last)) {
        const ValueSelection values{
            binsTitle(m_content, first, last).toStdString() + among, type, m_content.channels, {*keys}};
        leavesOut ? emit leavingOutWanted(values) : emit selectionWanted(values);
    }
}

BarPainter HistogramChart::painterOn(QPainter& painter) const {
    return {painter, chart()->plotArea(), density(), m_content, m_traces, m_layout};
}

/// On its line, or on the tag above it. A drag gives one value for all channels, so each one's own cut stays put.
bool HistogramChart::isOnCut(const QPointF& position) const {
    QPainter none;
    const double reach = position.y() < chart()->plotArea().top() + 8 ? 36 : 4;
    return m_content.result && std::ranges::any_of(m_cuts, [&](const CutMark& mark) {
               return !mark.channel && std::abs(painterOn(none).xOf(mark) - position.x()) <= reach;
           });
}

void HistogramChart::cutAt(double place) {
    const Value value = m_layout.x.valueAt(place);
    const Value pixel = m_layout.x.valueAt(place + 1.0 / plotPixels()) - value;
    const Value step = std::pow(Value{10}, std::floor(std::log10(pixel)));
    emit cutWanted(isFloat(m_content.result->source.type) ? static_cast<double>(std::round(value / step) * step)
                                                          : std::round(value) - 1);
}

void HistogramChart::mousePressEvent(QMouseEvent* event) {
    if (m_content.result) {
        // With all of the axis in sight there is nowhere to pan to.
        const bool selects =
            event->button() == Qt::LeftButton && (!m_content.zoom || event->modifiers().testFlag(Qt::ShiftModifier));
        m_drag = {placeAt(event->position()), m_content.view(),
                  event->button() == Qt::LeftButton && isOnCut(event->position()) ? Drag::Cuts
                  : selects                                                       ? Drag::Selects
                                                                                  : Drag::Pans};
    }
}

void HistogramChart::mouseMoveEvent(QMouseEvent* event) {
    const double place = placeAt(event->position());
    const bool cuts = m_drag ? m_drag->kind == Drag::Cuts : isOnCut(event->position());
    viewport()->setCursor(cuts ? Qt::SplitHCursor : Qt::ArrowCursor);
    hover(!cuts && chart()->plotArea().contains(event->position()) ? std::optional(place) : std::nullopt);
    if (!m_drag || (!m_drag->moved && std::abs(place - m_drag->from) * chart()->plotArea().width() < 3)) {
        return;
    }
    m_drag->moved = true;
    const Drag drag = *m_drag;
    if (drag.kind == Drag::Pans) {
        showPart(drag.view, drag.from - place, drag.from - place + 1);
    } else {
        cuts ? cutAt(std::clamp(place, 0.0, 1.0)) : selectBetween(drag.from, place);
    }
}

void HistogramChart::mouseReleaseEvent(QMouseEvent* event) {
    const std::optional<Drag> drag = std::exchange(m_drag, std::nullopt);
    if (drag && !drag->moved && event->button() == Qt::LeftButton) {
        chart()->plotArea().contains(event->position())
            ? selectBetween(drag->from, drag->from, event->modifiers().testFlag(Qt::ControlModifier))
            : emit selectionWanted({});
    }
}

void HistogramChart::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    emit selectionWanted({});
    emit zoomWanted({});
}

void HistogramChart::wheelEvent(QWheelEvent* event) {
    m_pointer = std::clamp(placeAt(event->position()), 0.0, 1.0);
    if (const QPoint turn = event->angleDelta(); std::abs(turn.x()) <= std::abs(turn.y())) {
        zoomBy(std::pow(1.4, turn.y() / 120.0));
    } else if (m_content.zoom) {
        showPart(m_content.view(), -turn.x() / 1200.0, 1 - turn.x() / 1200.0);
    }
}

void HistogramChart::leaveEvent(QEvent* /*event*/) {
    hover({});
}

void HistogramChart::keyPressEvent(QKeyEvent* event) {
    const std::ptrdiff_t last = std::ssize(m_layout.bars) - 1;
    const std::ptrdiff_t now = m_pointer && last >= 0 ? static_cast<std::ptrdiff_t>(barNear(*m_pointer)) : -1;
    const std::map<int, std::ptrdiff_t> targets{{Qt::Key_Left, now - 1},    {Qt::Key_Right, now + 1},
                                                {Qt::Key_PageUp, now - 16}, {Qt::Key_PageDown, now + 16},
                                                {Qt::Key_Home, 0},          {Qt::Key_End, last}};
    const int key = event->key();
    if (last >= 0 && targets.contains(key)) {
        const std::ptrdiff_t target = targets.at(key);
        const bool extends = event->modifiers().testFlag(Qt::ShiftModifier);
        m_anchor = extends ? std::optional(m_anchor.value_or(m_pointer.value_or(0))) : std::nullopt;
        const Bar& pointed = m_layout.bars[std::clamp<std::ptrdiff_t>(target, 0, last)];
        hover((pointed.left + pointed.right) / 2.0 / plotPixels());
        if (m_anchor) {
            selectBetween(*m_anchor, m_pointer.value_or(0));
        } else if (m_content.zoom && now >= 0 && (target < 0 || target > last)) {
            showPart(m_content.view(), target < 0 ? -0.25 : 0.25, target < 0 ? 0.75 : 1.25);
        }
    } else if (m_pointer && (key == Qt::Key_Space || key == Qt::Key_Return || key == Qt::Key_Enter)) {
        selectBetween(*m_pointer, *m_pointer);
    } else if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
        zoomBy(key == Qt::Key_Minus ? 0.5 : 2);
    } else {
        event->ignore();
    }
}

void HistogramChart::drawForeground(QPainter* painter, const QRectF& /*exposed*/) {
    if (!m_content.result) {
        return;
    }
    painter->setFont(font());
    painter->setRenderHint(QPainter::Antialiasing);
    const BarPainter paint = painterOn(*painter);
    drawCaptions(*painter);
    if (m_layout.tallest == 0 && m_content.result->stage == Stage::Complete && !m_content.zoom) {
        const char* const unlessEqual =
            m_content.result->source.pixels == 0 ? "There are no samples to count." : "No sample falls in these bins.";
        painter->setPen(theme().muted);
        painter->drawText(paint.area.adjusted(0, 0, 0, -24), Qt::AlignCenter,
                          m_content.showsDifference() && !m_traces.empty() ? "The two do not differ in these bins."
                                                                           : unlessEqual);
        return;
    }
    if (!m_pointer) {
        drawFocus(*painter);
    }
    if (m_selection &&
        std::ranges::find_first_of(m_selection->channels, m_content.channels) != m_selection->channels.end()) {
        paint.band(*m_selection);
    }
    if (!m_traces.empty() && isFigure()) {
        paint.barsAsVectors();
    } else if (!m_traces.empty()) {
        m_bars = m_bars.isNull() ? paint.barsImage() : m_bars;
        painter->drawImage(QPointF((paint.area.topLeft() * density()).toPoint()) / density(), m_bars);
    }
    paint.levels();
    paint.clipped(m_clipped);
    paint.cuts(m_cuts);
    if (m_pointer && !m_layout.bars.empty()) {
        paint.reading(m_layout.bars[barNear(*m_pointer)], m_reading, width());
    }
}

} // namespace warptally

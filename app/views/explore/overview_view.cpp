#include "app/views/explore/overview_view.h"

#include "app/charts/chart_text.h"
#include "app/widgets/controls.h"
#include "app/widgets/theme.h"
#include "engine/core/wording.h"
#include "engine/report/descriptions.h"

namespace warptally {
namespace {

constexpr std::size_t mostOverviewColumns = 512;
constexpr std::size_t overviewRows = 128;

std::size_t lineAt(double place, std::size_t lines) {
    return std::min(static_cast<std::size_t>(place * static_cast<double>(lines)), lines - 1);
}

/// Keeps the lowest and the highest point in each of so many stretches.
QPolygonF thinned(const QPolygonF& line, qsizetype stretches) {
    QPolygonF kept;
    for (qsizetype stretch = 0; stretch < stretches && line.size() > 2 * stretches; ++stretch) {
        const auto [low, high] = std::minmax_element(line.begin() + line.size() * stretch / stretches,
                                                     line.begin() + line.size() * (stretch + 1) / stretches,
                                                     [](const QPointF& a, const QPointF& b) { return a.y() < b.y(); });
        kept << *std::min(low, high) << *std::max(low, high);
    }
    return kept.isEmpty() ? line : kept;
}

} // namespace

OverviewView::OverviewView(Document& document, RowModel& model)
    : m_document(document), m_model(model),
      m_drawing(
          this, [this](const auto& /*failure*/) { refresh(); },
          [](const Question& question, const auto& /*progress*/) { return draw(question); }) {
    setName(this, "Overview");
    connect(&model, &RowModel::changed, this, &OverviewView::refresh);
    connect(&model.listing(), &Listing::changed, this, &OverviewView::refresh);
    connect(this, &HeatMapChart::picked, this, [this](const QPointF& /*from*/, const QPointF& to) {
        if (const std::vector<std::size_t>& order = m_model.order(); !order.empty()) {
            m_model.listing().pick(order[lineAt(to.x(), order.size())]);
        }
    });
}

void OverviewView::setLogarithmic(bool logarithmic) {
    m_logarithmic = logarithmic;
    refresh();
}

void OverviewView::showEvent(QShowEvent* event) {
    HeatMapChart::showEvent(event);
    refresh();
}

HeatMap OverviewView::draw(const Question& question) {
    const std::vector<Listing::Row>& rows = question.rows;
    const std::optional<Interval> range = question.range ? question.range : spanOf(rows, question.shown);
    if (!range || rows.empty()) {
        return {};
    }
    const std::size_t columns = std::min(rows.size(), mostOverviewColumns);
    const RowFigure figure = question.figure <= RowFigure::Maximum ? question.figure : RowFigure::Mean;
    const QString figureName = QString(rowFigureNames.at(static_cast<std::size_t>(figure))).toLower();
    const Scale values{range->low, range->high};
    const bool hasFloats = std::ranges::any_of(rows, [](const auto& row) { return row && isFloat(row->type); });
    HeatMap map{static_cast<int>(columns),
                overviewRows,
                {},
                {{-0.5, static_cast<Value>(rows.size()) - 0.5}, TickSteps::Whole, question.names},
                {values, hasFloats ? TickSteps::Decimal : TickSteps::Whole},
                {capitalized(question.noun), question.valueTitle, question.title},
                QString("Line: the %1. Shade: samples, %2up to each %3's peak")
                    .arg(figureName, question.logarithmic ? "logarithmic " : "", question.noun)};
    for (const unsigned channel : question.shown) {
        HeatMap::Layer layer{
            qt(printable(question.channels[channel].name)),
            [channels = question.channels, channel] { return theme().channelColor(channels, channel); },
            std::vector<std::uint8_t>(columns * overviewRows)};
        for (std::size_t line = 0; line < rows.size(); ++line) {
            if (!rows[line]) {
                continue;
            }
            std::array<float, overviewRows> cells{};
            addMiniature(*rows[line], channel, *range, cells);
            const float most = std::ranges::max(cells);
            // Rows that share a column each show what the others lack, so that an odd one is never lost.
            std::uint8_t* shade = &layer.shades[line * columns / rows.size() * overviewRows];
            for (const float count : cells) {
                *shade = count == 0 ? *shade : std::max(*shade, shadeOf(count, 1, most, question.logarithmic));
                ++shade;
            }
            if (const std::optional<double> value = figureOf(*rows[line], {channel}, figure)) {
                layer.trend += QPointF(map.x.scale.placeOf(line), std::clamp(values.placeOf(*value), -1.0, 2.0));
            }
        }
        layer.trend = thinned(layer.trend, mostOverviewColumns / 2);
        map.layers.push_back(std::move(layer));
    }
    map.readingAt = [question, figure, figureName](const QPointF& place) {
        const std::size_t line = lineAt(place.x(), question.rows.size());
        const Listing::Row& row = question.rows[line];
        QStringList parts{question.names[static_cast<qsizetype>(line)]};
        for (const unsigned channel : row ? question.shown : std::vector<unsigned>()) {
            if (const std::optional<double> value = figureOf(*row, {channel}, figure)) {
                parts += (question.shown.size() > 1 ? shortChannelName(question.channels[channel]) : figureName) + " " +
                         qt(rounded(*value, 4));
            }
        }
        return (parts + (row ? warningsIn(*row) : QStringList())).join("  ·  ");
    };
    return map;
}

void OverviewView::refresh() {
    const std::shared_ptr<const Result>& result = m_document.result();
    const Listing& listing = m_model.listing();
    const std::optional<OverviewRequest> request = listing.request();
    if (!isVisible() || !result) {
        return;
    }
    Question question{.noun = qt(listing.nounOf(listing.kind())),
                      .channels = result->source.channels,
                      .figure = m_model.figure(),
                      .range = result->request.bins.range,
                      .logarithmic = m_logarithmic,
                      .title = request ? qt(shortName({request->source.path, ""})) : "",
                      .valueTitle = listing.kind() == RowKind::Entry ? "Value" : valueTitleOf(result->source)};
    std::ranges::copy_if(m_model.channels(), std::back_inserter(question.shown),
                         [&](unsigned channel) { return channel < question.channels.size(); });
    const std::vector<std::size_t>& order = m_model.order();
    for (const std::size_t index : order) {
        question.rows.push_back(listing.rows().at(index));
        question.names += listing.names().at(static_cast<qsizetype>(index));
    }
    // While rows keep coming, one drawing is left to end before the next begins.
    if (!m_drawing.isWorking()) {
        m_drawing.ask(question);
    }
    const std::shared_ptr<const HeatMap>& drawn = m_drawing.answer();
    const bool isBeyond = !question.shown.empty() && question.shown.back() >= Listing::miniatureChannels;
    setMap(drawn && !drawn->layers.empty() && !isBeyond ? drawn : nullptr,
           isBeyond ? QString("Only the first %1 channels are drawn here.").arg(Listing::miniatureChannels)
           : listing.isWorking() || m_drawing.isWorking() ? "Counting…"
                                                          : "There is nothing to draw.");
    const auto line = std::ranges::find(order, listing.current());
    const double width = 1 / static_cast<double>(std::max<std::size_t>(order.size(), 1));
    setBox(line != order.end() ? QRectF(static_cast<double>(line - order.begin()) * width, 0, width, 1) : QRectF(),
           false);
}

} // namespace warptally

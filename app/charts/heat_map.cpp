#include "app/charts/heat_map.h"

#include "app/widgets/theme.h"

#include <QKeyEvent>

#include <cmath>

namespace warptally {

std::uint8_t shadeOf(double count, double least, double most, bool logarithmic) {
    constexpr double faintest = 48;
    // On a logarithmic scale most cells are in its upper half, so that half gets most of the shades.
    const double share = most <= least ? 1
                         : logarithmic ? std::log(count / least) / std::log(most / least)
                                       : count / most;
    return count <= 0 ? 0
                      : static_cast<std::uint8_t>(
                            faintest + (255 - faintest) * std::pow(std::clamp(share, 0.0, 1.0), logarithmic ? 2 : 1));
}

void HeatMapChart::setMap(std::shared_ptr<const HeatMap> map, const QString& otherwise) {
    if (map != m_map || otherwise != m_otherwise) {
        m_map = std::move(map);
        m_otherwise = otherwise;
        rebuild();
    }
}

void HeatMapChart::setBox(const QRectF& box, bool isSelection) {
    m_box = box;
    m_isSelection = isSelection;
    viewport()->update();
}

Captions HeatMapChart::captions() const {
    Captions all = m_map ? m_map->captions : Captions{};
    for (std::size_t layer = 0; m_map && m_map->layers.size() > 1 && layer < m_map->layers.size(); ++layer) {
        all.legend.emplace_back(m_map->layers[layer].name, Swatch{m_map->layers[layer].color()});
    }
    return all;
}

std::unique_ptr<CaptionedPlot> HeatMapChart::copy() const {
    auto other = std::make_unique<HeatMapChart>();
    other->m_map = m_map;
    return other;
}

/// Cells that share a pixel show the darkest of them.
void HeatMapChart::shade(const QSize& most) {
    m_cells = QImage(QSize(m_map->columns, m_map->rows).boundedTo(most), QImage::Format_RGB32);
    m_cells.fill(theme().card);
    auto* const pixels = reinterpret_cast<QRgb*>(m_cells.bits());
    const auto mix = [](QRgb under, QRgb over, int share) {
        const auto part = [share](int from, int to) { return from + (to - from) * share / 255; };
        return qRgb(part(qRed(under), qRed(over)), part(qGreen(under), qGreen(over)), part(qBlue(under), qBlue(over)));
    };
    for (const HeatMap::Layer& layer : m_map->layers) {
        const QRgb color = layer.color().rgb();
        const QRgb peak = theme().text.rgb();
        const bool isAlone = m_map->layers.size() == 1;
        std::vector<std::uint8_t> pooled(static_cast<std::size_t>(m_cells.width()) * m_cells.height());
        for (qsizetype cell = 0; cell < std::ssize(layer.shades); ++cell) {
            std::uint8_t& kept = pooled[cell / m_map->rows * m_cells.width() / m_map->columns * m_cells.height() +
                                        cell % m_map->rows * m_cells.height() / m_map->rows];
            kept = std::max(kept, layer.shades[cell]);
        }
        const std::uint8_t* shade = pooled.data();
        for (int x = 0; x < m_cells.width(); ++x) {
            for (int y = m_cells.height() - 1; y >= 0; --y, ++shade) {
                QRgb& pixel = pixels[y * m_cells.width() + x];
                // One layer goes on from its colour towards that of text, which tells more shades apart.
                pixel = *shade == 0    ? pixel
                        : !isAlone     ? mix(pixel, color, *shade * 7 / 8)
                        : *shade < 192 ? mix(pixel, color, *shade * 4 / 3)
                                       : mix(color, peak, (*shade - 192) * 2);
            }
        }
    }
    m_cells = m_cells.scaled(most); // Some viewers blur a small picture that they enlarge.
}

void HeatMapChart::rebuild() {
    viewport()->update();
    layOutCaptions(fontMetrics().height() + 8, 26);
    if (!m_map) {
        setTicks({}, {});
        return;
    }
    m_cells = {};
    const HeatMap::Axis& x = m_map->x;
    const auto across = [&](int most) {
        std::vector<Tick> ticks = ticksFor(x.scale, most, x.steps);
        for (Tick& tick : ticks) {
            tick.label = x.names.empty() ? tick.label
                                         : fontMetrics().elidedText(x.names.value(static_cast<qsizetype>(tick.value)),
                                                                    Qt::ElideMiddle, 11 * fontMetrics().height());
        }
        return ticks;
    };
    setTicks(fittingTicks(across), ticksFor(m_map->y.scale, 6, m_map->y.steps));
}

void HeatMapChart::drawForeground(QPainter* painter, const QRectF& /*exposed*/) {
    const QRectF area = chart()->plotArea();
    painter->setFont(font());
    painter->setPen(theme().muted);
    if (!m_map) {
        painter->drawText(area, Qt::AlignCenter | Qt::TextWordWrap, m_otherwise);
        return;
    }
    if (const QSize pixels = (area.size() * density()).toSize().expandedTo({1, 1}); m_cells.size() != pixels) {
        shade(pixels);
    }
    painter->fillRect(area.adjusted(-1, -1, 1, 1), theme().border);
    painter->drawImage(area, m_cells);
    const QString above = m_pointer && m_map->readingAt ? m_map->readingAt(*m_pointer) : m_map->key;
    painter->setPen(m_pointer ? theme().text : theme().muted);
    painter->drawText(QPointF(area.left(), area.top() - 7),
                      fontMetrics().elidedText(above, Qt::ElideMiddle, static_cast<int>(width() - area.left())));
    painter->setRenderHint(QPainter::Antialiasing);
    drawCaptions(*painter);
    const QTransform toScreen(area.width(), 0, 0, -area.height(), area.left(), area.bottom());
    if (m_map->fullest) {
        painter->setPen(QPen(theme().text, 1.2));
        painter->drawEllipse(toScreen.map(*m_map->fullest), 5, 5);
    }
    painter->setClipRect(area.adjusted(-2, -2, 2, 2));
    for (const HeatMap::Layer& layer : m_map->layers) {
        const QPolygonF line = toScreen.map(layer.trend);
        for (const QPen& pen :
             {QPen(m_map->layers.size() == 1 ? theme().card : layer.color(), 3.5), QPen(theme().text, 1.3)}) {
            painter->setPen(pen);
            for (qsizetype point = 1; point < line.size(); ++point) { // As one path, a jagged line takes many frames.
                painter->drawLine(line[point - 1], line[point]);
            }
        }
    }
    const bool isDrawing = m_isSelection && m_anchor && m_pointer;
    if (const QRectF box = isDrawing ? QRectF(*m_anchor, *m_pointer) : m_box; !box.isNull()) {
        painter->setPen(QPen(m_isSelection ? theme().mark : theme().text, m_isSelection ? 2 : 1));
        painter->drawRect(toScreen.mapRect(box.normalized()));
    }
    if (m_pointer && hasFocus() && !underMouse()) {
        painter->setPen(theme().text);
        painter->drawEllipse(toScreen.map(*m_pointer), 4, 4);
    }
    painter->setClipping(false);
    drawFocus(*painter);
}

QPointF HeatMapChart::placeAt(const QPointF& position) const {
    const QRectF area = chart()->plotArea();
    return {std::clamp((position.x() - area.left()) / area.width(), 0.0, 1.0),
            std::clamp((area.bottom() - position.y()) / area.height(), 0.0, 1.0)};
}

void HeatMapChart::hover(const std::optional<QPointF>& place) {
    m_pointer = place;
    setAccessibleDescription(place && m_map && m_map->readingAt ? m_map->readingAt(*place) : QString());
    viewport()->update();
}

void HeatMapChart::mousePressEvent(QMouseEvent* event) {
    m_anchor = m_map && event->button() == Qt::LeftButton ? std::optional(placeAt(event->position())) : std::nullopt;
}

void HeatMapChart::mouseMoveEvent(QMouseEvent* event) {
    hover(m_anchor || chart()->plotArea().contains(event->position()) ? std::optional(placeAt(event->position()))
                                                                      : std::nullopt);
}

void HeatMapChart::mouseReleaseEvent(QMouseEvent* event) {
    if (const std::optional<QPointF> from = std::exchange(m_anchor, std::nullopt); from && m_map) {
        emit picked(*from, placeAt(event->position()));
    }
}

void HeatMapChart::keyPressEvent(QKeyEvent* event) {
    const std::map<int, QPointF> directions{
        {Qt::Key_Left, {-1, 0}}, {Qt::Key_Right, {1, 0}}, {Qt::Key_Up, {0, 1}}, {Qt::Key_Down, {0, -1}}};
    const QPointF now = m_pointer.value_or(QPointF(0.5, 0.5));
    if (m_map && directions.contains(event->key())) {
        const QPointF next = now + directions.at(event->key()) / 32;
        m_anchor =
            event->modifiers().testFlag(Qt::ShiftModifier) ? std::optional(m_anchor.value_or(now)) : std::nullopt;
        hover(QPointF(std::clamp(next.x(), 0.0, 1.0), std::clamp(next.y(), 0.0, 1.0)));
    } else if (m_map && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)) {
        emit picked(std::exchange(m_anchor, std::nullopt).value_or(now), now);
    } else {
        event->ignore();
    }
}

void HeatMapChart::leaveEvent(QEvent* /*event*/) {
    hover({});
}

} // namespace warptally

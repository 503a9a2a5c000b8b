#include "app/charts/captioned_plot.h"

#include "app/widgets/controls.h"
#include "app/widgets/theme.h"

namespace warptally {
namespace {

constexpr int pageMargin = 10;
constexpr int swatchRoom = 16;

} // namespace

void Swatch::paint(QPainter& painter, const QPointF& leftCenter) const {
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    if (isDashed) {
        painter.drawRect(QRectF(leftCenter - QPointF(0, 1), QSizeF(4, 2)));
        painter.drawRect(QRectF(leftCenter + QPointF(6, -1), QSizeF(4, 2)));
    } else {
        painter.drawRoundedRect(QRectF(leftCenter - QPointF(0, 4.5), QSizeF(9, 9)), 2, 2);
    }
}

CaptionedPlot::CaptionedPlot() {
    setMouseTracking(true);
    setRenderHint(QPainter::Antialiasing, false); // Its grid lines are level, and smoothing them costs 2 ms a frame.
    setMinimumHeight(160);
}

void CaptionedPlot::makeFigure(const FigureStyle& style, double density) {
    m_style = style;
    m_density = density;
    setAttribute(Qt::WA_DontShowOnScreen);
    resize(style.width, style.height);
    show();
    rebuild();
}

void CaptionedPlot::layOutCaptions(int above, int right) {
    m_shown = captions();
    int top = 0;
    if (m_style) {
        for (const auto& [shown, given] : {std::pair(&m_shown.title, m_style->title),
                                           {&m_shown.x, m_style->xTitle},
                                           {&m_shown.y, m_style->yTitle}}) {
            *shown = given ? qt(*given).trimmed() : *shown;
        }
        const int room = width() - 2 * pageMargin;
        const int titleHeight =
            QFontMetrics(boldOf(font())).boundingRect(0, 0, room, 0, Qt::TextWordWrap, m_shown.title).height();
        QPoint place(pageMargin, pageMargin + (m_shown.title.isEmpty() ? 0 : titleHeight + 4));
        m_legendPlaces.clear();
        for (auto& [name, swatch] : m_shown.legend) {
            name = fontMetrics().elidedText(name, Qt::ElideMiddle, room - swatchRoom);
            const int length = swatchRoom + fontMetrics().horizontalAdvance(name);
            place = place.x() + length > width() - pageMargin && place.x() != pageMargin
                        ? QPoint(pageMargin, place.y() + lineHeight())
                        : place;
            m_legendPlaces.push_back(place);
            place.rx() += length + swatchRoom;
        }
        m_noteTop = place.y() + (m_shown.legend.empty() ? 0 : lineHeight());
        top = m_noteTop + (m_shown.note.isEmpty()
                               ? 0
                               : fontMetrics().boundingRect(0, 0, room, 0, Qt::TextWordWrap, m_shown.note).height());
    }
    const int outer = isFigure() ? 6 : 0;
    chart()->setMargins({outer + (m_shown.y.isEmpty() ? 0 : lineHeight() - 2), top + above, right,
                         outer + (m_shown.x.isEmpty() ? 0 : lineHeight() - 4)});
}

void CaptionedPlot::drawCaptions(QPainter& painter) const {
    const QRectF area = chart()->plotArea();
    const int outer = isFigure() ? 6 : 0;
    const auto drawLine = [&](const QRectF& rect, Qt::Alignment alignment, const QString& text) {
        painter.drawText(rect, static_cast<int>(alignment | Qt::AlignVCenter) | Qt::TextSingleLine,
                         painter.fontMetrics().elidedText(text, Qt::ElideMiddle, static_cast<int>(rect.width()) + 1));
    };
    painter.save();
    if (isFigure()) {
        const int room = width() - 2 * pageMargin;
        painter.setPen(theme().text);
        painter.setFont(boldOf(font()));
        painter.drawText(QRectF(pageMargin, pageMargin, room, height()), Qt::TextWordWrap, m_shown.title);
        painter.setFont(font());
        for (std::size_t index = 0; index < m_legendPlaces.size(); ++index) {
            const QPointF place = m_legendPlaces[index];
            m_shown.legend[index].second.paint(painter, place + QPointF(0, lineHeight() / 2.0));
            painter.setPen(theme().text);
            drawLine({place + QPointF(swatchRoom, 0), QSizeF(room, lineHeight())}, Qt::AlignLeft,
                     m_shown.legend[index].first);
        }
        painter.setPen(theme().muted);
        painter.drawText(QRectF(pageMargin, m_noteTop, room, height()), Qt::TextWordWrap, m_shown.note);
    }
    painter.setPen(isFigure() ? theme().text : theme().muted);
    drawLine(QRectF(area.left(), height() - lineHeight() - outer, area.width(), lineHeight()), Qt::AlignHCenter,
             m_shown.x);
    painter.translate(outer - 2, area.bottom());
    painter.rotate(-90);
    drawLine(QRectF(0, 0, area.height(), lineHeight()), Qt::AlignHCenter, m_shown.y);
    painter.restore();
}

void CaptionedPlot::drawFocus(QPainter& painter) const {
    if (hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange)) {
        painter.setPen(theme().accent);
        painter.setBrush(Qt::NoBrush);
        painter.drawRoundedRect(sceneRect().adjusted(0.5, 0.5, -0.5, -0.5), 5, 5);
    }
}

} // namespace warptally

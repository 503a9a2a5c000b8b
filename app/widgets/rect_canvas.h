#pragma once

#include <QImage>

#include <algorithm>

namespace warptally {

/// Fills many thin rectangles. QPainter hands each tall one to a thread pool, which takes 30 ms for a chart's worth.
class RectCanvas {
public:
    RectCanvas(QSize pixels, const QColor& background) : m_image(pixels, QImage::Format_ARGB32_Premultiplied) {
        m_image.fill(background);
    }

    void fill(const QRect& wanted, const QColor& color) {
        const QRect rect = wanted & m_image.rect();
        const QRgb over = qPremultiply(color.rgba());
        const QRgb kept = 255 - qAlpha(over);
        const qsizetype stride = m_image.width();
        auto* const pixels = reinterpret_cast<QRgb*>(m_image.bits());
        // Most pixels lie on the same colour as the one before.
        QRgb under = 0;
        QRgb blend = over;
        for (int y = rect.top(), width = rect.width(), end = y + rect.height(); y < end; ++y) {
            QRgb* const row = pixels + y * stride + rect.left();
            for (int x = 0; x < width; ++x) {
                if (row[x] != under) {
                    under = row[x];
                    blend = over + ((under & 0xff00ff) * kept >> 8 & 0xff00ff) +
                            ((under >> 8 & 0xff00ff) * kept & 0xff00ff00);
                }
                row[x] = blend;
            }
        }
    }

    QImage take(double density) && {
        m_image.setDevicePixelRatio(density);
        return std::move(m_image);
    }

private:
    QImage m_image;
};

} // namespace warptally

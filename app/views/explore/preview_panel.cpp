#include "app/views/explore/preview_panel.h"

#include "app/widgets/controls.h"
#include "app/widgets/theme.h"
#include "engine/core/wording.h"

#include <QPainter>

#include <cmath>

namespace warptally {
namespace {

/// Shows `low` as black and `high` as white.
QImage imageOf(const Preview& preview, unsigned colors, bool withAlpha, double low, double high) {
    QImage image(static_cast<int>(preview.width), static_cast<int>(preview.height), QImage::Format_ARGB32);
    image.fill(Qt::transparent);
    const auto level = [&](float sample) {
        const double share = high > low ? (sample - low) / (high - low) : 0.5;
        return std::isnan(share) ? 0 : static_cast<int>(std::lround(255 * std::clamp(share, 0.0, 1.0)));
    };
    auto* pixel = reinterpret_cast<QRgb*>(image.bits());
    for (std::size_t at = 0; at < preview.samples.size(); at += preview.channels) {
        const float* const samples = &preview.samples[at];
        *pixel++ = qRgba(level(samples[0]), level(samples[colors / 2]), level(samples[colors - 1]),
                         withAlpha ? level(samples[colors]) : 255);
    }
    return image;
}

} // namespace

PreviewPanel::PreviewPanel() {
    setRole(this, "card");
    setName(this, "Preview");
    setMinimumSize(150, 120);
}

void PreviewPanel::setResult(const Result& result) {
    if (result.preview == std::exchange(m_preview, result.preview)) {
        return;
    }
    const DatasetInfo& info = result.source;
    m_image = {};
    m_length = qt(byteSize(info.bytes()));
    QStringList notes;
    if (m_preview->channels != 0) {
        const unsigned colors = info.channels.size() >= 3 && info.channels[0] == "red" ? 3 : 1;
        const bool stretched = info.type != SampleType::U8 || info.channels[0] == "index";
        double low = 0;
        double high = (1U << (info.storedBits != 0 && !stretched ? info.storedBits : 8)) - 1;
        if (const Summary all = pooled({result.summaries.begin(), result.summaries.begin() + colors});
            stretched && all.min && all.max) {
            low = static_cast<double>(all.min->value);
            high = static_cast<double>(all.max->value);
            notes += "contrast stretched";
        }
        const bool hasAlpha = info.channels.size() == colors + 1 && info.channels.back() == "alpha";
        m_image = imageOf(*m_preview, colors, hasAlpha && !stretched, low, high);
        if (info.channels.size() > colors + (hasAlpha ? 1 : 0)) {
            notes += colors == 1 ? "first channel" : "RGB only";
        }
        if (m_preview->step > 1) {
            notes.prepend("reduced");
        }
    }
    m_caption = notes.isEmpty() ? "" : "Preview: " + notes.join(", ");
    setAccessibleDescription(m_caption);
    update();
}

void PreviewPanel::paintEvent(QPaintEvent* event) {
    QFrame::paintEvent(event);
    if (!m_preview) {
        return;
    }
    QPainter painter(this);
    QRectF area = QRectF(rect()).adjusted(16, 12, -16, -12);
    if (m_image.isNull()) {
        paintEntropy(painter, area);
        return;
    }
    if (!m_caption.isEmpty()) {
        QFont small = font();
        small.setPointSizeF(small.pointSizeF() * 0.85);
        painter.setFont(small);
        painter.setPen(theme().muted);
        painter.drawText(area.adjusted(-12, 0, 12, 5), Qt::AlignHCenter | Qt::AlignBottom,
                         painter.fontMetrics().elidedText(m_caption, Qt::ElideRight, width() - 8));
        area.setBottom(area.bottom() - painter.fontMetrics().height());
    }
    QRectF target({}, QSizeF(m_image.size()).scaled(area.size(), Qt::KeepAspectRatio).expandedTo({2, 2}));
    target.moveCenter(area.center());
    const QSize pixels = (target.size() * devicePixelRatioF()).toSize();
    // Shrinking averages; enlarging keeps the pixels square.
    painter.drawImage(target.toRect(), pixels.width() < m_image.width()
                                           ? m_image.scaled(pixels, Qt::IgnoreAspectRatio, Qt::SmoothTransformation)
                                           : m_image);
}

void PreviewPanel::paintEntropy(QPainter& painter, const QRectF& area) const {
    QFont bold = font();
    bold.setWeight(QFont::DemiBold);
    painter.setFont(bold);
    painter.drawText(
        area, Qt::AlignTop,
        painter.fontMetrics().elidedText("Entropy along the data", Qt::ElideRight, static_cast<int>(area.width())));
    painter.setFont(font());
    painter.setPen(theme().muted);
    const double lineHeight = fontMetrics().height() + 5;
    painter.drawText(area.adjusted(0, lineHeight, 0, 0), Qt::AlignTop,
                     fontMetrics().elidedText(m_preview->places == 0
                                                  ? "There is no data."
                                                  : "0 to 8 bits a byte, at " + qt(counted(m_preview->places, "place")),
                                              Qt::ElideRight, static_cast<int>(area.width())));
    painter.drawText(area, Qt::AlignBottom, "Start");
    painter.drawText(area, Qt::AlignBottom | Qt::AlignRight, m_length);

    const QRect plot = area.adjusted(0, 2 * lineHeight + 2, 0, -lineHeight).toRect();
    painter.fillRect(plot, theme().field);
    for (int x = 0; x < plot.width(); ++x) {
        const std::size_t place = static_cast<std::size_t>(x) * m_preview->places / plot.width();
        if (place < m_preview->entropy.size()) {
            const int height = std::max(qRound(m_preview->entropy[place] / 8.0 * plot.height()), 1);
            painter.fillRect(plot.left() + x, plot.bottom() + 1 - height, 1, height, theme().accent);
        }
    }
}

} // namespace warptally

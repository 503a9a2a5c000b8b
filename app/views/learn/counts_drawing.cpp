#include "app/views/learn/counts_drawing.h"

#include "app/widgets/controls.h"
#include "app/widgets/theme.h"
#include "engine/core/wording.h"

#include <numeric>

namespace warptally {

unsigned CountsDrawing::blocksOf(const Trace& trace) {
    return trace.hasPrivateCounts() ? std::min(trace.outcome().launch.grid, 4U) : 0;
}

CountsDrawing::CountsDrawing(Sketch& sketch, const StepScene& scene, unsigned blocks)
    : m_sketch(sketch), m_scene(scene), m_trace(*scene.trace), m_blocks(blocks) {
    const Outcome& outcome = m_trace.outcome();
    m_whole = outcome.histogram ? outcome.histogram->counts(0) : std::span(outcome.heights);
    m_result = sketch.area.adjusted(blocks == 0 ? 0 : 4.2 * sketch.line, 0, 0, -1.2 * sketch.line);
    m_result.setTop(m_result.bottom() - 2.2 * sketch.line);
    const auto fit = static_cast<std::size_t>(m_result.width() / (2.3 * sketch.line));
    for (unsigned bin = 0; bin < m_whole.size() && m_boxed.size() <= fit; ++bin) {
        m_boxed.insert(m_boxed.end(), m_whole.size() <= fit || m_whole[bin] != 0 ? 1 : 0, bin);
    }
    m_boxed.resize(m_boxed.size() <= fit && !outcome.tallestBin ? m_boxed.size() : 0);
}

QRectF CountsDrawing::cellOf(std::size_t column, const QRectF& row) const {
    const auto count = static_cast<double>(m_boxed.size());
    const double pitch = std::min((row.width() + 4) / count, 6 * m_sketch.line);
    return {row.center().x() - (count * pitch - 4) / 2 + static_cast<double>(column) * pitch, row.top(), pitch - 4,
            row.height()};
}

void CountsDrawing::draw() {
    const Trace::Moment& now = m_trace.at(m_scene.index);
    const unsigned current = now.launch == 0 ? now.step.block : m_trace.outcome().launch.grid - 1;
    const unsigned first = current < m_blocks ? 0 : current + 1 - m_blocks;
    for (unsigned row = 0; row < m_blocks; ++row) {
        const double top = m_result.top() - ((m_blocks - row) * blockLines + 0.5) * m_sketch.line;
        if (row == 0) {
            m_sketch.caption(top - 1.15 * m_sketch.line, "Each block's private histogram. ✓ has merged");
        }
        drawBlock(first + row, {m_result.left(), top, m_result.width(), (blockLines - 0.2) * m_sketch.line});
    }
    drawResult();
}

void CountsDrawing::drawBlock(unsigned block, const QRectF& row) {
    QPainter& painter = m_sketch.painter;
    const Trace::Moment& now = m_trace.at(m_scene.index);
    const bool hasEnded = now.launch != 0 || block < now.step.block || m_scene.index + 1 == m_trace.size();
    const bool runs = block == now.step.block && !hasEnded;
    const auto found = m_scene.privateCounts.find(block);
    std::vector<std::uint64_t> counts(m_whole.size());
    for (const auto& [slot, count] :
         found != m_scene.privateCounts.end() ? found->second : std::map<unsigned, std::uint64_t>()) {
        if (slot < counts.size()) {
            counts[slot] = count;
        }
    }
    painter.setPen(runs ? theme().text : theme().muted);
    painter.drawText(QRectF(m_sketch.area.left(), row.top(), row.left(), row.height()), Qt::AlignVCenter,
                     QString("Block %1").arg(block) + (hasEnded ? " ✓" : ""));
    if (m_boxed.empty()) {
        drawBars(row, counts, std::ranges::max(counts), runs ? theme().accent : theme().muted);
    }
    for (std::size_t column = 0; column < m_boxed.size(); ++column) {
        const QRectF cell = cellOf(column, row);
        if (runs && m_trace.touchesResult(now.step) && counts[m_boxed[column]] != 0) {
            const QPointF tip(cell.center().x(), m_result.top());
            const double size = m_sketch.line / 4;
            painter.setPen(QPen(theme().accent, 1.5));
            painter.drawLine(QPointF(tip.x(), cell.bottom()), tip);
            painter.drawPolyline(QPolygonF{tip - QPointF(size, size), tip, tip - QPointF(-size, size)});
        }
        if (runs || hasEnded) {
            m_sketch.box(cell, runs ? theme().accent : theme().border, qt(grouped(counts[m_boxed[column]])));
        } else {
            painter.setPen(QPen(theme().muted, 0.6, Qt::DotLine));
            painter.setBrush(Qt::NoBrush);
            painter.drawRoundedRect(cell, 4, 4);
        }
    }
}

void CountsDrawing::drawResult() {
    const Outcome& outcome = m_trace.outcome();
    const std::span counts = outcome.histogram ? std::span(m_scene.result).first(m_whole.size()) : m_whole;
    const std::uint64_t tallest = std::max(std::ranges::max(counts), std::ranges::max(m_whole));
    if (m_boxed.empty()) {
        drawBars(m_result, m_whole, tallest, theme().grid); // What will be there at the end lies faintly behind.
        drawBars(m_result, counts, tallest, outcome.tallestBin ? theme().muted : theme().accent);
    }
    for (std::size_t column = 0; const unsigned bin : m_boxed) {
        const QRectF cell = cellOf(column++, m_result);
        const QString name = qt(slotName(m_trace.input(), bin, m_scene.telling.asLetters));
        m_sketch.box(cell, theme().border, qt(grouped(counts[bin])),
                     m_sketch.fits(name, cell.width()) ? name : name.section(' ', -1));
    }
    if (outcome.tallestBin) {
        const bool hasEnded = m_scene.index + 1 == m_trace.size() && *outcome.tallestBin < m_whole.size();
        std::vector<std::uint64_t> winner(m_whole.size());
        if (hasEnded) {
            winner[*outcome.tallestBin] = m_whole[*outcome.tallestBin];
        }
        drawBars(m_result, winner, tallest, theme().accent);
        m_sketch.caption(m_result.bottom() + 2,
                         hasEnded ? QString("It names bin %1").arg(*outcome.tallestBin) : "The counts to search");
        return;
    }
    const std::uint64_t all = std::reduce(m_scene.result.begin(), m_scene.result.end());
    const std::span beyond = std::span(m_scene.result).subspan(m_whole.size(), kernels::OutsideSlots);
    const std::uint64_t outside = std::reduce(beyond.begin(), beyond.end());
    m_sketch.caption(m_result.bottom() + 2, qt("The result so far: " + grouped(all) + " of " +
                                               counted(m_trace.input().view().samples(), "sample") +
                                               (outside == 0 ? "" : ", " + grouped(outside) + " outside these bins")));
}

void CountsDrawing::drawBars(const QRectF& row, std::span<const std::uint64_t> heights, std::uint64_t tallest,
                             const QColor& color) {
    const double pitch = row.width() / static_cast<double>(heights.size());
    for (double left = row.left(); const std::uint64_t count : heights) {
        if (count != 0) {
            const double height =
                std::max(row.height() * static_cast<double>(count) / static_cast<double>(tallest), 1.5);
            m_sketch.painter.fillRect(QRectF(left, row.bottom() - height, std::max(pitch * 0.85, 1.0), height), color);
        }
        left += pitch;
    }
    m_sketch.painter.fillRect(QRectF(row.left(), row.bottom(), row.width(), 1), theme().border);
}

} // namespace warptally

#include "app/views/learn/step_drawing.h"

#include "app/widgets/controls.h"
#include "app/widgets/theme.h"
#include "engine/core/wording.h"
#include "engine/learn/narration.h"

namespace warptally {

using kernels::warpLanes;
using kernels::emulator::forEachLane;

StepScene::StepScene(std::shared_ptr<const Trace> whole, std::size_t step, bool letters)
    : trace(std::move(whole)), index(step), asLetters(letters), result(trace->resultAfter(index)),
      lastRead(trace->lastRead(index)) {}

StepDrawing::StepDrawing(QPainter& painter, const QRectF& area, const StepScene& scene)
    : m_painter(painter), m_scene(scene), m_trace(*scene.trace), m_step(m_trace.at(scene.index).step),
      m_line(painter.fontMetrics().height()) {
    const QRectF inner = area.adjusted(1, 1, -1, -1);
    m_lanes = {inner.left(), inner.top(), inner.width(), 1.3 * m_line};
    const double resultHeight = m_trace.outcome().histogram || m_trace.outcome().tallestBin ? 2.2 * m_line : 0;
    m_result = {inner.left(), inner.bottom() - 1.2 * m_line - resultHeight, inner.width(), resultHeight};
    const double bottom = resultHeight == 0 ? m_result.top() : m_result.top() - 1.7 * m_line;
    const double height = std::max(2.4 * m_line, (bottom - m_lanes.bottom()) * 0.4);
    m_targets = {inner.left(), bottom - height, inner.width(), height};
    painter.setRenderHint(QPainter::Antialiasing);
    QFont small = painter.font();
    small.setPointSizeF(small.pointSizeF() * 0.88);
    painter.setFont(small);
}

StepDrawing::Tips StepDrawing::draw() {
    drawLanes();
    if (m_step.space == Space::None) {
        m_step.operation == Operation::Barrier ? drawBarrier() : drawExchange();
    } else if (const std::vector<Target> all = targets();
               !m_trace.readsInput(m_step) && static_cast<double>(all.size()) * 2.5 * m_line <= m_targets.width()) {
        drawFewTargets(all);
    } else {
        m_step.space == Space::Shared ? drawBanks(all) : drawSectors(all);
    }
    drawResult();
    return m_tips;
}

std::vector<StepDrawing::Target> StepDrawing::targets() const {
    std::map<std::uintptr_t, Target> byAddress;
    forEachLane(m_step.lanes, [&](unsigned lane) {
        Target& target = byAddress[m_step.addresses[lane]];
        target = {m_step.addresses[lane], target.lanes | 1U << lane, m_step.after[lane],
                  target.lanes != 0 && m_step.operation != Operation::Load};
    });
    const bool conflicts = m_trace.costOf(m_scene.index).bankConflicts != 0;
    const std::array<unsigned, sharedBanks> loads = bankLoads(m_step, m_step.lanes);
    std::vector<Target> all;
    for (auto& [address, target] : byAddress) {
        target.conflicts = conflicts && loads.at(address / bankBytes % sharedBanks) > 1;
        all.push_back(target);
    }
    return all;
}

QColor StepDrawing::colorOf(const Target& target) const {
    if (target.collides) {
        return theme().warning;
    }
    return target.conflicts ? theme().bad : theme().accent;
}

QString StepDrawing::nameOf(const Target& target) const {
    if (const std::optional<unsigned> slot = m_trace.slotAt(m_step.space, target.address)) {
        return qt(slotName(m_trace.input(), *slot, m_scene.asLetters));
    }
    const std::uintptr_t offset = offsetInRegion(target.address);
    return m_step.space == Space::Shared ? QString("word %1").arg(offset / bankBytes) : QString("byte %1").arg(offset);
}

QString StepDrawing::sampleText(std::uint64_t bits) const {
    const SampleType type = m_trace.input().type;
    if (m_scene.asLetters) {
        return bits >= ' ' && bits < 127 ? QString(QChar(static_cast<int>(bits))) : "·";
    }
    return qt(readable(valueAt(type, std::as_bytes(std::span(&bits, 1)).data()), 2));
}

QRectF StepDrawing::laneRect(unsigned lane, double top) const {
    const double pitch = (m_lanes.width() + 1.5) / warpLanes;
    return {m_lanes.left() + lane * pitch, top, pitch - 1.5, m_lanes.height()};
}

bool StepDrawing::fits(const QString& text, const QRectF& place) const {
    return m_painter.fontMetrics().horizontalAdvance(text) <= place.width() + 1;
}

void StepDrawing::caption(double top, const QString& text) {
    m_painter.setPen(theme().muted);
    m_painter.drawText(QRectF(m_lanes.left(), top + 2, m_lanes.width(), m_line), Qt::AlignLeft,
                       m_painter.fontMetrics().elidedText(text, Qt::ElideRight, static_cast<int>(m_lanes.width())));
}

/// Text that does not fit is left out. The tooltip has it.
void StepDrawing::box(const QRectF& place, const QColor& edge, const QString& upper, const QString& lower) {
    m_painter.setPen(QPen(edge, 1));
    m_painter.setBrush(theme().field);
    m_painter.drawRoundedRect(place, std::min(4.0, place.width() / 5), std::min(4.0, place.width() / 5));
    const auto write = [&](const QString& text, const QColor& color, double shift) {
        if (fits(text, place)) {
            m_painter.setPen(color);
            m_painter.drawText(place.adjusted(-2, shift, 2, shift), Qt::AlignCenter, text);
        }
    };
    write(upper, theme().text, lower.isEmpty() ? 0 : -0.45 * m_line);
    write(lower, theme().muted, 0.45 * m_line);
}

void StepDrawing::connect(const Target& target, const QRectF& place) {
    QColor color = colorOf(target);
    color.setAlphaF(target.collides || target.conflicts ? 0.9F : 0.55F);
    m_painter.setPen(QPen(color, 1));
    forEachLane(target.lanes, [&](unsigned lane) {
        m_painter.drawLine(QPointF(laneRect(lane, 0).center().x(), m_lanes.bottom()),
                           QPointF(place.center().x(), place.top()));
    });
    const QString bank =
        m_step.space == Space::Shared ? QString(", bank %1").arg(target.address / bankBytes % sharedBanks) : "";
    m_tips.emplace_back(place, nameOf(target) + bank + ": " + qt(counted(std::popcount(target.lanes), "lane")));
}

void StepDrawing::drawLanes() {
    const std::optional<std::size_t> lastRead = m_scene.lastRead;
    const Step* const read = lastRead ? &m_trace.at(*lastRead).step : nullptr;
    // A lane holds its sample until a barrier, which comes before any merging.
    const bool holds = read != nullptr && read->bytes == bytesOf(m_trace.input().type) &&
                       m_trace.at(*lastRead).soFar.barriers == m_trace.at(m_scene.index).soFar.barriers;
    for (unsigned lane = 0; lane < warpLanes; ++lane) {
        const bool active = (m_step.lanes >> lane & 1) != 0;
        QString text = holds && (read->lanes >> lane & 1) != 0 ? sampleText(read->before[lane]) : "";
        if (m_step.operation == Operation::WarpExchange && active && (text.isEmpty() || !m_scene.asLetters)) {
            text = QString::number(m_step.before[lane]);
        }
        m_painter.setOpacity(active ? 1 : 0.4);
        // Where only the shortest numbers would fit, a few would stand out for no reason.
        const bool shown = active && (m_scene.asLetters || fits(m_step.space == Space::None ? "00" : "000",
                                                                laneRect(lane, 0).adjusted(1, 0, -1, 0)));
        box(laneRect(lane, m_lanes.top()), active ? theme().muted : theme().border, shown ? text : "");
        m_tips.emplace_back(laneRect(lane, m_lanes.top()), QString("Lane %1").arg(lane) + (active ? "" : ", idle") +
                                                               (active && !text.isEmpty() ? ": " + text : ""));
    }
    m_painter.setOpacity(1);
}

void StepDrawing::drawFewTargets(const std::vector<Target>& all) {
    const auto count = static_cast<double>(all.size());
    const double pitch = std::min((m_targets.width() + 4) / count, 6 * m_line);
    double left = m_targets.center().x() - (count * pitch - 4) / 2;
    for (const Target& target : all) {
        const QRectF place(left, m_targets.bottom() - 2.4 * m_line, pitch - 4, 2.4 * m_line);
        connect(target, place);
        // A word this large holds several fields, which show only in hexadecimal.
        const QString value =
            target.value >> 24 == 0 ? qt(grouped(target.value)) : QString("0x%1").arg(target.value, 0, 16);
        box(place, colorOf(target), value,
            fits(nameOf(target), place) ? nameOf(target) : nameOf(target).section(' ', -1));
        left += pitch;
    }
    const char* const global = m_trace.touchesResult(m_step) ? "The result, in global memory" : "Global memory";
    caption(m_targets.bottom(),
            m_step.space == Space::Shared ? QString("Shared memory of block %1").arg(m_step.block) : global);
}

void StepDrawing::drawBanks(const std::vector<Target>& all) {
    std::array<std::vector<Target>, sharedBanks> banks;
    for (const Target& target : all) {
        banks.at(target.address / bankBytes % sharedBanks).push_back(target);
    }
    const auto tallest = static_cast<double>(std::ranges::max(banks, {}, &std::vector<Target>::size).size());
    const double pitch = std::min((m_targets.height() - 3) / tallest, 0.6 * m_line);
    for (unsigned bank = 0; bank < sharedBanks; ++bank) {
        const QRectF column(laneRect(bank, 0).left(), m_targets.top(), laneRect(bank, 0).width(), m_targets.height());
        box(column, theme().border, {});
        double top = column.top() + 2;
        for (const Target& target : banks.at(bank)) {
            connect(target, column);
            m_painter.fillRect(QRectF(column.left() + 2, top, column.width() - 4, pitch * 0.8), colorOf(target));
            top += pitch;
        }
        m_tips.emplace_back(column, QString("Bank %1: ").arg(bank) + qt(counted(banks.at(bank).size(), "place")));
    }
    caption(m_targets.bottom(), m_step.bytes <= bankBytes ? "The 32 banks. Words in one bank take turns"
                                                          : "The 32 banks. Each access starts in the one shown");
}

void StepDrawing::drawSectors(const std::vector<Target>& all) {
    std::map<std::uintptr_t, std::vector<Target>> sectors;
    for (const Target& target : all) {
        sectors[target.address / sectorBytes].push_back(target);
    }
    const auto count = static_cast<double>(sectors.size());
    const double pitch = std::min((m_targets.width() + 2) / count, m_targets.width() / 2);
    double left = m_targets.center().x() - (count * pitch - 2) / 2;
    for (const auto& [number, inside] : sectors) {
        const QRectF place(left, m_targets.bottom() - 1.6 * m_line, pitch - 2, 1.6 * m_line);
        box(place, theme().border, {});
        const double byte = (place.width() - 2) / sectorBytes;
        for (const Target& target : inside) {
            const QRectF used(place.left() + 1 + static_cast<double>(target.address % sectorBytes) * byte,
                              place.top() + 1, std::max(std::min(m_step.bytes, sectorBytes) * byte - 1, 1.0),
                              place.height() - 2);
            connect(target, used);
            m_painter.fillRect(used, colorOf(target));
        }
        left += pitch;
    }
    caption(m_targets.bottom(), qt(counted(sectors.size(), "sector")) + " of 32 bytes. The lit bytes are used");
}

void StepDrawing::drawExchange() {
    const double top = m_targets.bottom() - m_lanes.height();
    const bool shuffles = m_step.addresses[std::countr_zero(m_step.lanes)] < warpLanes;
    forEachLane(m_step.lanes, [&](unsigned lane) {
        // In a vote or a match, a lane is drawn to the first that agrees with it.
        unsigned first = lane;
        forEachLane(m_step.lanes, [&](unsigned other) {
            first = m_step.before[other] == m_step.before[lane] ? std::min(first, other) : first;
        });
        const unsigned from = shuffles ? static_cast<unsigned>(m_step.addresses[lane]) : lane;
        const QRectF place = laneRect(shuffles ? lane : first, top);
        const bool takes = !shuffles || (from != lane && (m_step.lanes >> from & 1) != 0);
        if (takes) {
            connect({0, 1U << from}, place);
            m_tips.back().second = QString::number(m_step.after[lane]);
        }
        box(place, takes ? theme().accent : theme().border, takes ? QString::number(m_step.after[lane]) : "");
    });
    caption(m_targets.bottom(), shuffles ? "What each lane takes" : "Lanes that agree");
}

void StepDrawing::drawBarrier() {
    const double level = m_targets.center().y();
    m_painter.setPen(QPen(theme().border, 1));
    forEachLane(m_step.lanes, [&](unsigned lane) {
        const double x = laneRect(lane, 0).center().x();
        m_painter.drawLine(QPointF(x, m_lanes.bottom()), QPointF(x, level));
    });
    m_painter.fillRect(QRectF(m_targets.left(), level, m_targets.width(), 4), theme().accent);
    caption(level + 4, "Barrier");
}

void StepDrawing::drawResult() {
    const Outcome& outcome = m_trace.outcome();
    if (outcome.tallestBin) {
        drawBars(outcome.heights, outcome.heights, theme().muted);
        const bool ended = m_scene.index + 1 == m_trace.size();
        std::vector<std::uint64_t> winner(outcome.heights.size());
        winner.at(*outcome.tallestBin) = ended ? outcome.heights.at(*outcome.tallestBin) : 0;
        drawBars(winner, outcome.heights, theme().accent);
        caption(m_result.bottom(),
                ended ? QString("Bin %1 is the tallest").arg(*outcome.tallestBin) : "The counts to search");
    }
    if (!outcome.histogram) {
        return;
    }
    const std::vector<std::uint64_t>& result = m_scene.result;
    const unsigned bins = m_trace.input().bins.size();
    const std::span counts = std::span(result).first(bins);
    if (bins * 2.2 * m_line <= m_result.width()) {
        const double pitch = (m_result.width() + 4) / bins;
        for (unsigned bin = 0; bin < bins; ++bin) {
            box({m_result.left() + bin * pitch, m_result.top(), pitch - 4, m_result.height()}, theme().border,
                qt(grouped(counts[bin])), qt(slotName(m_trace.input(), bin, m_scene.asLetters)));
        }
    } else {
        const std::span whole = outcome.histogram->counts(0);
        drawBars(whole, whole, theme().grid); // What will be there at the end lies faintly behind.
        drawBars(counts, whole, theme().accent);
    }
    const std::uint64_t all = std::reduce(result.begin(), result.end());
    const std::uint64_t outside = std::reduce(result.begin() + bins, result.begin() + bins + kernels::OutsideSlots);
    caption(m_result.bottom(),
            qt("Global result: " + grouped(all) + " of " + counted(m_trace.input().view().samples(), "sample") +
               (outside == 0 ? "" : ", " + grouped(outside) + " outside these bins")));
}

void StepDrawing::drawBars(std::span<const std::uint64_t> heights, std::span<const std::uint64_t> scale,
                           const QColor& color) {
    const auto tallest = static_cast<double>(std::max(std::ranges::max(heights), std::ranges::max(scale)));
    const double pitch = m_result.width() / static_cast<double>(heights.size());
    double left = m_result.left();
    for (const std::uint64_t count : heights) {
        if (count != 0) {
            const double height = std::max(m_result.height() * static_cast<double>(count) / tallest, 1.5);
            m_painter.fillRect(QRectF(left, m_result.bottom() - height, std::max(pitch * 0.85, 1.0), height), color);
        }
        left += pitch;
    }
    m_painter.fillRect(QRectF(m_result.left(), m_result.bottom(), m_result.width(), 1), theme().border);
}

} // namespace warptally

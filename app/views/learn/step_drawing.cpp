#include "app/views/learn/step_drawing.h"

#include "app/views/learn/counts_drawing.h"
#include "app/widgets/controls.h"
#include "app/widgets/theme.h"
#include "engine/core/wording.h"

namespace warptally {

using kernels::warpLanes;
using kernels::emulator::forEachLane;

namespace {

constexpr double boxLines = 1.2;
/// Of the lanes and their targets.
constexpr double leastLines = 10;

} // namespace

int StepDrawing::mostLines(const StepScene& scene) {
    const unsigned blocks = CountsDrawing::blocksOf(*scene.trace);
    return static_cast<int>(27 + (blocks == 0 ? 0 : 2 + blocks * CountsDrawing::blockLines));
}

StepDrawing::StepDrawing(QPainter& painter, const QRectF& area, const StepScene& scene)
    : m_sketch(painter, area), m_scene(scene), m_trace(*scene.trace), m_step(m_trace.at(scene.index).step) {}

Sketch::Tips StepDrawing::draw() {
    const double line = m_sketch.line;
    double spare = m_sketch.area.height() / line - leastLines;
    if ((m_trace.outcome().histogram || m_trace.outcome().tallestBin) && spare >= CountsDrawing::resultLines + 2.5) {
        spare -= CountsDrawing::resultLines + 0.6;
        const auto room = static_cast<unsigned>(std::max(spare - 3, 0.0) / CountsDrawing::blockLines);
        const unsigned blocks = std::min(CountsDrawing::blocksOf(m_trace), room);
        spare -= blocks == 0 ? 0 : 2 + blocks * CountsDrawing::blockLines;
        CountsDrawing(m_sketch, m_scene, blocks).draw();
    }
    drawLanes();
    const double bottom = m_sketch.area.top() + (leastLines + spare - 1.2) * line;
    const double height = std::max(2.4 * line, (bottom - m_lanesEnd) * 0.45);
    m_targets = {m_sketch.area.left(), bottom - height, m_sketch.area.width(), height};
    if (m_step.space == Space::None) {
        m_step.operation == Operation::Barrier ? drawBarrier() : drawExchange();
        return m_sketch.tips;
    }
    const std::vector<Target> all = targets();
    const bool areFew = static_cast<double>(all.size()) * 2.5 * line <= m_targets.width();
    if (m_step.space == Space::Shared) {
        const bool teachesBanks = !m_scene.telling.counters.empty() && m_scene.telling.tellsOf("bank_conflicts");
        teachesBanks || (!areFew && m_scene.telling.counters.empty()) ? drawBanks(all) : drawFewTargets(all);
    } else {
        areFew && !m_trace.readsInput(m_step) ? drawFewTargets(all) : drawSectors(all);
    }
    return m_sketch.tips;
}

std::vector<StepDrawing::Target> StepDrawing::targets() const {
    std::map<std::uintptr_t, Target> byAddress;
    forEachLane(m_step.lanes, [&](unsigned lane) {
        Target& target = byAddress[m_step.addresses[lane]];
        target = {m_step.addresses[lane], target.lanes | 1U << lane, ownBits(m_step, m_step.after[lane]),
                  target.lanes != 0 && m_step.operation != Operation::Load &&
                      (m_scene.telling.tellsOf("collisions") || m_scene.telling.tellsOf("lost_updates"))};
    });
    const bool conflicts =
        m_trace.costOf(m_scene.index).bankConflicts != 0 && m_scene.telling.tellsOf("bank_conflicts");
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
    if (const std::optional<unsigned> slot = m_trace.slotAt(m_step, target.address)) {
        return qt(slotName(m_trace.input(), *slot, m_scene.telling.asLetters));
    }
    const std::uintptr_t offset = offsetInRegion(target.address);
    return m_step.space == Space::Shared ? QString("word %1").arg(offset / bankBytes) : QString("byte %1").arg(offset);
}

QRectF StepDrawing::columnOf(unsigned lane, double top, double height) const {
    const double pitch = m_sketch.area.width() / (warpLanes + 2); // Staggered boxes stand out at the ends.
    return {m_sketch.area.left() + (lane + 1) * pitch + 0.75, top, pitch - 1.5, height};
}

int StepDrawing::rowsFor(const Texts& texts) const {
    const auto fitIn = [&](int rows) {
        const double width = rows * (columnOf(0, 0, 0).width() + 1.5) - 3;
        return std::ranges::all_of(texts, [&](const QString& text) { return m_sketch.fits(text, width); });
    };
    return fitIn(1) ? 1 : fitIn(2) ? 2 : 3;
}

void StepDrawing::drawLinesTo(const Target& target, const QRectF& place) {
    QColor color = colorOf(target);
    color.setAlphaF(target.collides || target.conflicts ? 0.9F : 0.55F);
    m_sketch.painter.setPen(QPen(color, 1));
    forEachLane(target.lanes, [&](unsigned lane) {
        m_sketch.painter.drawLine(QPointF(columnOf(lane, 0, 0).center().x(), m_lanesEnd),
                                  QPointF(place.center().x(), place.top()));
    });
    if (m_step.space != Space::None) {
        const QString bank =
            m_step.space == Space::Shared ? QString(", bank %1").arg(target.address / bankBytes % sharedBanks) : "";
        m_sketch.tips.emplace_back(place,
                                   nameOf(target) + bank + ": " + qt(counted(std::popcount(target.lanes), "lane")));
    }
}

void StepDrawing::drawBoxes(double top, const Texts& texts, std::uint32_t lanes, const QColor& edge) {
    const double height = boxLines * m_sketch.line;
    const int rows = rowsFor(texts);
    forEachLane(rows == 1 ? 0 : lanes, [&](unsigned lane) {
        const double x = columnOf(lane, 0, 0).center().x();
        m_sketch.painter.setPen(theme().border);
        m_sketch.painter.drawLine(QPointF(x, top), QPointF(x, top + rows * height - 2));
    });
    for (unsigned lane = 0; lane < warpLanes; ++lane) {
        const bool isActive = (lanes >> lane & 1) != 0;
        QRectF place = columnOf(lane, top + lane % rows * height, height - 2);
        const double wider = (rows - 1) * (place.width() + 1) / 2;
        place.adjust(-wider, 0, wider, 0);
        m_sketch.box(place, isActive ? edge : theme().grid, texts.at(lane));
        m_sketch.tips.emplace_back(place, QString("Lane %1").arg(lane) + (isActive ? "" : ", idle") +
                                              (texts.at(lane).isEmpty() ? "" : ": " + texts.at(lane)));
    }
}

void StepDrawing::drawLanes() {
    const Trace::Moment& now = m_trace.at(m_scene.index);
    const bool severalKernels = m_trace.at(m_trace.size() - 1).launch != 0;
    const double top = m_sketch.area.top();
    m_sketch.caption(top, (severalKernels ? QString("Kernel %1, block").arg(now.launch + 1) : "Block") +
                              QString(" %1, warp %2").arg(m_step.block).arg(m_step.warp) +
                              (m_scene.lanes.meaning.empty() ? "" : ". Each lane shows " + qt(m_scene.lanes.meaning)));
    Texts texts;
    for (unsigned lane = 0; lane < warpLanes; ++lane) {
        texts.at(lane) = qt(m_scene.lanes.texts.at(lane));
        m_sketch.number(columnOf(lane, top + 1.05 * m_sketch.line, 0.9 * m_sketch.line), lane,
                        (m_step.lanes >> lane & 1) != 0);
    }
    drawBoxes(top + 2 * m_sketch.line, texts, m_step.lanes, theme().muted);
    m_lanesEnd = top + (2 + rowsFor(texts) * boxLines) * m_sketch.line - 2;
}

void StepDrawing::drawFewTargets(const std::vector<Target>& all) {
    const auto count = static_cast<double>(all.size());
    const double gap = count > 16 ? 1.5 : 4;
    const double pitch = std::min((m_targets.width() + gap) / count, 6 * m_sketch.line);
    const bool namesFit = m_sketch.fits(nameOf(all.back()).section(' ', -1) + " ", pitch - gap);
    double left = m_targets.center().x() - (count * pitch - gap) / 2;
    for (const Target& target : all) {
        const QRectF place(left, m_targets.bottom() - 2.4 * m_sketch.line, pitch - gap, 2.4 * m_sketch.line);
        drawLinesTo(target, place);
        // A word this large holds several fields, which show only in hexadecimal.
        const QString value =
            target.value >> 24 == 0 ? qt(grouped(target.value)) : QString("0x%1").arg(target.value, 0, 16);
        const QString name =
            m_sketch.fits(nameOf(target), place.width()) ? nameOf(target) : nameOf(target).section(' ', -1);
        m_sketch.box(place, colorOf(target), value, namesFit ? name : "");
        left += pitch;
    }
    const char* const global = m_trace.touchesResult(m_step) ? "the result" : "global memory";
    m_sketch.caption(
        m_targets.bottom() + 2,
        "What it touches in " +
            (m_step.space == Space::Shared ? QString("the shared memory of block %1").arg(m_step.block) : global) +
            ", after the step");
}

void StepDrawing::drawBanks(const std::vector<Target>& all) {
    std::array<std::vector<Target>, sharedBanks> banks;
    for (const Target& target : all) {
        banks.at(target.address / bankBytes % sharedBanks).push_back(target);
    }
    const double height = m_targets.height() - 0.9 * m_sketch.line;
    const auto tallest = static_cast<double>(std::ranges::max(banks, {}, &std::vector<Target>::size).size());
    const double pitch = std::min((height - 3) / tallest, 0.6 * m_sketch.line);
    for (unsigned bank = 0; bank < sharedBanks; ++bank) {
        const QRectF column = columnOf(bank, m_targets.top(), height);
        m_sketch.box(column, theme().border);
        m_sketch.number(columnOf(bank, column.bottom() + 1, 0.9 * m_sketch.line), bank, true);
        double top = column.top() + 2;
        for (const Target& target : banks.at(bank)) {
            drawLinesTo(target, column);
            m_sketch.painter.fillRect(QRectF(column.left() + 2, top, column.width() - 4, pitch * 0.8), colorOf(target));
            top += pitch;
        }
        m_sketch.tips.emplace_back(column, QString("Bank %1: ").arg(bank) + qt(counted(banks.at(bank).size(), "word")));
    }
    m_sketch.caption(m_targets.bottom() + 2, m_step.bytes <= bankBytes
                                                 ? "The banks, with a mark for each different word"
                                                 : "The banks. Each access starts in the one shown");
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
        const QRectF place(left, m_targets.bottom() - 1.6 * m_sketch.line, pitch - 2, 1.6 * m_sketch.line);
        m_sketch.box(place, theme().border);
        const double byte = (place.width() - 2) / sectorBytes;
        for (const Target& target : inside) {
            const QRectF used(place.left() + 1 + static_cast<double>(target.address % sectorBytes) * byte,
                              place.top() + 1, std::max(std::min(m_step.bytes, sectorBytes) * byte - 1, 1.0),
                              place.height() - 2);
            drawLinesTo(target, used);
            m_sketch.painter.fillRect(used, colorOf(target));
        }
        left += pitch;
    }
    const bool knowsSectors = m_scene.telling.tellsOf("sectors") || m_scene.telling.tellsOf("input_sectors");
    const QString where = m_trace.readsInput(m_step)      ? "The input"
                          : m_trace.touchesResult(m_step) ? "The result"
                                                          : "Global memory";
    m_sketch.caption(m_targets.bottom() + 2,
                     where + (knowsSectors ? ": " + qt(counted(sectors.size(), "sector")) + " of 32 bytes" : "") +
                         ". The lit bytes are used");
}

void StepDrawing::drawExchange() {
    const bool shuffles = m_step.addresses[std::countr_zero(m_step.lanes)] < warpLanes;
    Texts texts;
    std::uint32_t takers = 0;
    std::vector<std::pair<unsigned, unsigned>> ways;
    forEachLane(m_step.lanes, [&](unsigned lane) {
        // In a vote or a match, a lane is drawn to the first that agrees with it.
        unsigned first = lane;
        forEachLane(m_step.lanes, [&](unsigned other) {
            first = m_step.before[other] == m_step.before[lane] ? std::min(first, other) : first;
        });
        const unsigned from = shuffles ? static_cast<unsigned>(m_step.addresses[lane]) : lane;
        if (const unsigned to = shuffles ? lane : first;
            !shuffles || (from != lane && (m_step.lanes >> from & 1) != 0)) {
            ways.emplace_back(from, to);
            takers |= 1U << to;
            texts.at(to) = shuffles ? QString::number(m_step.after[lane]) : "";
        }
    });
    const double top = m_targets.bottom() - rowsFor(texts) * boxLines * m_sketch.line;
    for (const auto& [from, to] : ways) {
        drawLinesTo({0, 1U << from}, columnOf(to, top, 0));
    }
    drawBoxes(top, texts, takers, theme().accent);
    m_sketch.caption(m_targets.bottom() + 2, shuffles ? "What each lane takes" : "Lanes that agree");
}

void StepDrawing::drawBarrier() {
    const double level = m_targets.center().y();
    m_sketch.painter.setPen(QPen(theme().border, 1));
    forEachLane(m_step.lanes, [&](unsigned lane) {
        const double x = columnOf(lane, 0, 0).center().x();
        m_sketch.painter.drawLine(QPointF(x, m_lanesEnd), QPointF(x, level));
    });
    m_sketch.painter.fillRect(QRectF(m_targets.left(), level, m_targets.width(), 4), theme().accent);
    m_sketch.caption(level + 6, "Barrier");
}

} // namespace warptally

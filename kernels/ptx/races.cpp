#include "kernels/ptx/races.h"

#include "kernels/emulator/step.h"
#include "kernels/ptx/problem.h"

#include <algorithm>
#include <span>
#include <utility>

namespace warptally::kernels::ptx {
namespace {

constexpr std::size_t maxCells = 6 << 20; // 576 MiB.
/// Stands for all threads of a block, whose accesses before a barrier one thread's fence publishes.
constexpr unsigned wholeBlock = maxBlockThreads;

RaceDetector::Kind kindOf(const Instruction& instruction) {
    return instruction.kind == Instruction::Atomic || instruction.indivisible ? RaceDetector::Indivisible
           : instruction.kind == Instruction::Store                           ? RaceDetector::Write
                                                                              : RaceDetector::Read;
}

} // namespace

void RaceDetector::startBlock(std::uint64_t block) {
    m_block = block;
    m_blockStart = m_lastBarrier = ++m_time;
    m_acquiredByBlock = m_lastAcquire = 0;
    m_fences.clear();
}

void RaceDetector::passBarrier() {
    m_lastBarrier = ++m_time;
    m_acquiredByBlock = m_lastAcquire;
}

void RaceDetector::synchronizeWarp(unsigned warp, std::uint32_t lanes) {
    ++m_time;
    if (lanes == ~0U) {
        m_lastWarpSync.at(warp) = m_time;
        return;
    }
    m_lastLaneSync.resize(maxBlockThreads);
    Row known{};
    emulator::forEachLane(lanes, [&](unsigned lane) {
        const Row& own = m_lastLaneSync[warp * warpLanes + lane];
        std::ranges::transform(known, own, known.begin(), [](auto a, auto b) { return std::max(a, b); });
        known.at(lane) = m_time;
    });
    emulator::forEachLane(lanes, [&](unsigned lane) { m_lastLaneSync[warp * warpLanes + lane] = known; });
}

void RaceDetector::fence(unsigned thread, bool blockWide) {
    auto& [own, ofBlock] = m_fences[thread];
    ++m_time;
    own = {m_time, blockWide ? own.toGrid : m_time};
    ofBlock = {m_lastBarrier, blockWide ? ofBlock.toGrid : m_lastBarrier};
}

void RaceDetector::publish(unsigned thread) {
    // The first after a barrier also speaks for the fences that the other threads made before it.
    const bool isFirst = std::exchange(m_lastPublication, m_time) < m_lastBarrier;
    for (auto fence = isFirst ? m_fences.begin() : m_fences.lower_bound(thread);
         fence != m_fences.end() && (isFirst || fence->first == thread);) {
        const auto& [who, times] = *fence;
        if (who != thread && times[0].toBlock > m_lastBarrier) {
            ++fence;
            continue;
        }
        for (const auto& [owner, time] : {std::pair(who, times[0]), {wholeBlock, times[1]}}) {
            Release& release = m_releases[{m_block, owner}];
            release = {std::max(release.toBlock, time.toBlock), std::max(release.toGrid, time.toGrid)};
        }
        fence = m_fences.erase(fence);
    }
}

void RaceDetector::acquire(unsigned thread) {
    m_acquired[thread] = m_lastAcquire = ++m_time;
}

/// The rule of locks and of "the last block adds up": a fence and an atomic after the one access, and an atomic or a
/// volatile load before the other. It does not check that those two are on the same address.
bool RaceDetector::isPublished(const Access& earlier, unsigned thread) const {
    const std::uint64_t acquired = std::max(m_acquired[thread], m_acquiredByBlock);
    return acquired > std::max<std::uint64_t>(earlier.time, m_blockStart) &&
           std::ranges::any_of(std::array{static_cast<unsigned>(earlier.thread), wholeBlock}, [&](unsigned who) {
               const auto found = m_releases.find({std::uint64_t{earlier.block}, who});
               return found != m_releases.end() &&
                      (earlier.block == m_block ? found->second.toBlock : found->second.toGrid) > earlier.time;
           });
}

bool RaceDetector::isOrdered(const Access& earlier, unsigned thread, bool isShared) const {
    const std::uint64_t time = earlier.time;
    if (time < m_blockStart ? time == 0 || isShared : time < m_lastBarrier || earlier.thread == thread) {
        return true;
    }
    if (time >= m_blockStart && earlier.thread / warpLanes == thread / warpLanes &&
        (time < m_lastWarpSync[thread / warpLanes] ||
         (!m_lastLaneSync.empty() && time < m_lastLaneSync[thread][earlier.thread % warpLanes]))) {
        return true;
    }
    return !m_releases.empty() && isPublished(earlier, thread);
}

RaceDetector::Page& RaceDetector::pageFor(std::uint64_t address, unsigned bytes) {
    const auto [found, isNew] = m_pages.try_emplace(address / pageBytes);
    Page& page = found->second;
    m_cells += isNew ? page.cells.size() : 0;
    if (bytes < 4 && page.shift != 0) {
        std::vector<Cell> cells(pageBytes);
        for (unsigned byte = 0; byte < pageBytes; ++byte) {
            cells[byte] = page.cells[byte / 4];
        }
        m_cells += cells.size() - page.cells.size();
        page = {std::move(cells), 0};
    }
    if (m_cells > maxCells) {
        throw Fault({Problem::Unsupported, 0, "The kernel touches more memory than the emulator can watch for races.",
                     "Use fewer blocks, or less scratch memory."});
    }
    return page;
}

std::optional<Access> RaceDetector::touch(std::uint64_t address, unsigned bytes, unsigned instruction, unsigned thread,
                                          bool changesNothing) {
    const Instruction& own = m_kernel.instructions[instruction];
    const Kind kind = kindOf(own);
    const bool isShared = address >= inShared;
    const auto conflicts = [&](const Access& earlier, Kind its) {
        const Instruction& other = m_kernel.instructions[earlier.instruction];
        if (kind == Indivisible && its == Indivisible) {
            return (own.blockWide || other.blockWide) && earlier.block != m_block;
        }
        return (own.kind != Instruction::Load || other.kind != Instruction::Load) &&
               !(changesNothing && kind == Write && its == Write);
    };
    const Access now{m_time, instruction, m_block, thread};
    Page& page = pageFor(address, bytes);
    std::optional<Access> race;
    for (Cell& cell : std::span(page.cells).subspan(address % pageBytes >> page.shift, bytes >> page.shift)) {
        // A thread that has read a counter by an atomic has seen all the atomics before that, and may reset it.
        const Access& lastAtomic = cell[Indivisible][0];
        const bool sawAtomics = kind == Write && lastAtomic.time >= m_blockStart &&
                                m_kernel.instructions[lastAtomic.instruction].polls &&
                                isOrdered(lastAtomic, thread, isShared);
        for (const Kind its : {Write, Indivisible, Read}) {
            for (const Access& earlier : std::span(cell[its]).first(its == Indivisible && sawAtomics ? 0 : 2)) {
                if (earlier.time != 0 && !race && conflicts(earlier, its) && !isOrdered(earlier, thread, isShared)) {
                    race = earlier;
                }
            }
        }
        // Of two unordered accesses, keep the one that is harder to order: only a barrier orders two warps.
        auto& [latest, other] = cell[kind];
        const bool otherIsFar =
            other.block != m_block || (other.thread / warpLanes != thread / warpLanes && latest.block == m_block);
        if (!isOrdered(latest, thread, isShared) && (!otherIsFar || isOrdered(other, thread, isShared))) {
            other = latest;
        }
        latest = now;
    }
    return race;
}

} // namespace warptally::kernels::ptx

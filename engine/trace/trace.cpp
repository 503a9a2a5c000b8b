#include "engine/trace/trace.h"

#include "engine/core/errors.h"
#include "engine/core/wording.h"

#include <fmt/format.h>

#include <bit>
#include <set>
#include <utility>

namespace warptally {
namespace {

using kernels::emulator::forEachLane;

std::uintptr_t regionOf(const Step& step) {
    return step.addresses[std::countr_zero(step.lanes)] >> regionShift;
}

bool writes(const Step& step) {
    return step.operation == Operation::Store || step.operation == Operation::Atomic;
}

} // namespace

Trace::Trace(const Experiment& experiment, TraceInput input, const std::stop_token& stop)
    : m_input(std::move(input)), m_own(experiment.own) {
    Counters soFar;
    const auto keep = [&](const Step& step, const Counters& cost, unsigned launch) {
        if (m_moments.size() == maxTraceSteps) {
            if (m_own) {
                return;
            }
            throw Declined(fmt::format("{} takes more than {} steps on this. Use fewer samples, bins or blocks.",
                                       experiment.kernel, grouped(maxTraceSteps)));
        }
        m_moments.push_back({step, soFar += cost, launch});
    };
    m_outcome = runExperiment(experiment, m_input, keep, stop);
    if (m_moments.empty()) {
        const bool failed = m_outcome.run && !m_outcome.run->problems.empty();
        throw Declined(failed  ? m_outcome.run->problems.back().message
                       : m_own ? "The kernel touches no memory."
                               : "There are no samples, so no kernel runs.");
    }
    for (Moment& moment : m_moments) {
        moment.soFar.lostUpdates = m_outcome.retried ? 0 : moment.soFar.lostUpdates;
    }
    followMerges();
}

/// What a thread reads from shared memory, and then adds to one slot of the result, counts for that slot.
void Trace::followMerges() {
    std::vector<std::vector<std::uintptr_t>> read(kernels::maxBlockThreads);
    for (const Moment& moment : m_moments) {
        const Step& step = moment.step;
        forEachLane(m_outcome.histogram ? step.lanes : 0, [&](unsigned lane) {
            std::vector<std::uintptr_t>& mine = read[step.warp * kernels::warpLanes + lane];
            if (step.space == Space::Shared && step.operation == Operation::Load) {
                mine.insert(mine.end(), step.before[lane] != 0 ? 1 : 0, step.addresses[lane]);
                return;
            }
            if (step.operation == Operation::Load) {
                return;
            }
            for (const std::uintptr_t word : std::exchange(mine, {})) {
                if (touchesResult(step) && moment.launch == 0) {
                    const unsigned slot = slotOfResult(step.addresses[lane]);
                    const auto known = m_slotOfShared.emplace(word, slot).first;
                    known->second = known->second == slot ? known->second : std::nullopt;
                }
            }
        });
    }
}

unsigned Trace::slotOfResult(std::uintptr_t address) const {
    return static_cast<unsigned>(offsetInRegion(address) / m_outcome.counterBytes);
}

Counters Trace::costOf(std::size_t index) const {
    Counters cost = at(index).soFar;
    for (const CounterInfo& counter : allCounters()) {
        cost.*counter.field -= index == 0 ? 0 : at(index - 1).soFar.*counter.field;
    }
    return cost;
}

bool Trace::readsInput(const Step& step) const {
    return step.space == Space::Global && step.operation == Operation::Load && regionOf(step) == inputRegion;
}

bool Trace::touchesResult(const Step& step) const {
    return step.space == Space::Global && regionOf(step) == m_outcome.resultRegion;
}

std::size_t Trace::firstCount() const {
    // Some kernels ask for their input before they clear their counters.
    const auto read = std::ranges::find_if(m_moments, [this](const Moment& moment) { return readsInput(moment.step); });
    for (std::size_t index = read == m_moments.end() ? 0 : read - m_moments.begin(); index < size(); ++index) {
        const Step& step = at(index).step;
        const bool adds = writes(step) && (step.space == Space::Shared || touchesResult(step)) &&
                          step.after[std::countr_zero(step.lanes)] != 0;
        if (m_outcome.histogram ? adds : step.operation == Operation::WarpExchange) {
            return index;
        }
    }
    return 0;
}

std::size_t Trace::afterLoop(std::size_t index) const {
    std::set<std::pair<std::string_view, unsigned>> met;
    const auto isNew = [&](std::size_t at) {
        return met.emplace(m_moments[at].step.site.file, m_moments[at].step.site.line).second;
    };
    const auto sameBlock = [&](std::size_t at) {
        return m_moments[at].step.block == m_moments[index].step.block &&
               m_moments[at].launch == m_moments[index].launch;
    };
    for (std::size_t back = index + 1; back-- > 0 && sameBlock(back);) {
        isNew(back);
    }
    std::size_t next = index + 1;
    while (next + 1 < size() && sameBlock(next) && !isNew(next)) {
        ++next;
    }
    return std::min(next, size() - 1);
}

std::vector<std::uint64_t> Trace::resultAfter(std::size_t index) const {
    if (!m_outcome.histogram) {
        return {};
    }
    std::vector<std::uint64_t> slots(m_outcome.histogram->counters(0).size() * m_input.channels);
    const unsigned spare = 64 - 8 * m_outcome.counterBytes;
    for (std::size_t i = 0; i <= index; ++i) {
        if (const Step& step = at(i).step; writes(step) && touchesResult(step)) {
            forEachLane(step.lanes, [&](unsigned lane) {
                slots.at(slotOfResult(step.addresses[lane])) = step.after[lane] << spare >> spare;
            });
        }
    }
    return slots;
}

std::optional<unsigned> Trace::slotAt(Space space, std::uintptr_t address) const {
    if (space == Space::Global) {
        const bool inResult = m_outcome.histogram && address >> regionShift == m_outcome.resultRegion;
        return inResult ? std::optional(slotOfResult(address)) : std::nullopt;
    }
    const auto found = m_slotOfShared.find(address);
    return found == m_slotOfShared.end() ? std::nullopt : found->second;
}

std::optional<std::size_t> Trace::lastRead(std::size_t index) const {
    const Moment& now = at(index);
    for (std::size_t back = index + 1; back-- > 0;) {
        const Moment& then = at(back);
        if (then.launch != now.launch || then.step.block != now.step.block) {
            break;
        }
        if (then.step.warp == now.step.warp && readsInput(then.step)) {
            return back;
        }
    }
    return std::nullopt;
}

} // namespace warptally

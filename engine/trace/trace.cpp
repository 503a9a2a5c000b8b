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
    m_explanation = explain(experiment, m_input, stop, keep);
    if (m_moments.empty()) {
        const bool failed = outcome().run && !outcome().run->problems.empty();
        throw Declined(failed  ? outcome().run->problems.back().message
                       : m_own ? "The kernel touches no memory."
                               : "There are no samples, so no kernel runs.");
    }
    for (Moment& moment : m_moments) {
        moment.soFar.lostUpdates = outcome().retried ? 0 : moment.soFar.lostUpdates;
    }
    followMerges();
    // Where a word holds several counters, its value is no count.
    if (std::ranges::any_of(m_slotInBlock, [](const auto& word) { return !word.second; })) {
        m_slotInBlock.clear();
    }
}

/// What a thread reads from shared memory, and then adds to one slot of the result, counts for that slot.
void Trace::followMerges() {
    std::vector<std::vector<std::uintptr_t>> read(kernels::maxBlockThreads);
    for (const Moment& moment : m_moments) {
        const Step& step = moment.step;
        forEachLane(outcome().histogram ? step.lanes : 0, [&](unsigned lane) {
            std::vector<std::uintptr_t>& mine = read[step.warp * kernels::warpLanes + lane];
            if (step.space == Space::Shared && step.operation == Operation::Load) {
                if (step.before[lane] != 0) {
                    mine.push_back(step.addresses[lane]);
                }
                return;
            }
            if (step.operation == Operation::Load) {
                return;
            }
            for (const std::uintptr_t word : std::exchange(mine, {})) {
                if (touchesResult(step) && moment.launch == 0) {
                    const unsigned slot = slotOfResult(step.addresses[lane]);
                    const auto known = m_slotInBlock.emplace(std::pair(step.block, word), slot).first;
                    known->second = known->second == slot ? known->second : std::nullopt;
                }
            }
        });
    }
}

unsigned Trace::slotOfResult(std::uintptr_t address) const {
    return static_cast<unsigned>(offsetInRegion(address) / outcome().counterBytes);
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
    return step.space == Space::Global && regionOf(step) == outcome().resultRegion;
}

std::size_t Trace::firstCount() const {
    // Some kernels ask for their input before they clear their counters.
    const auto read = std::ranges::find_if(m_moments, [this](const Moment& moment) { return readsInput(moment.step); });
    for (std::size_t index = read == m_moments.end() ? 0 : read - m_moments.begin(); index < size(); ++index) {
        const Step& step = at(index).step;
        const bool adds = writes(step) && (step.space == Space::Shared || touchesResult(step)) &&
                          step.after[std::countr_zero(step.lanes)] != 0;
        if (outcome().histogram ? adds : step.operation == Operation::WarpExchange) {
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

std::size_t Trace::nextNewLine(std::size_t index) const {
    std::set<std::pair<std::string_view, unsigned>> met;
    for (std::size_t next = 0; next < size(); ++next) {
        if (const Site& site = at(next).step.site; met.emplace(site.file, site.line).second && next > index) {
            return next;
        }
    }
    return size() - 1;
}

std::vector<std::uint64_t> Trace::resultAfter(std::size_t index) const {
    if (!outcome().histogram) {
        return {};
    }
    std::vector<std::uint64_t> slots(outcome().histogram->counters(0).size() * m_input.channels);
    const unsigned spare = 64 - 8 * outcome().counterBytes;
    for (std::size_t i = 0; i <= index; ++i) {
        if (const Step& step = at(i).step; writes(step) && touchesResult(step)) {
            forEachLane(step.lanes, [&](unsigned lane) {
                slots.at(slotOfResult(step.addresses[lane])) = step.after[lane] << spare >> spare;
            });
        }
    }
    return slots;
}

std::map<unsigned, std::map<unsigned, std::uint64_t>> Trace::privateCountsAfter(std::size_t index) const {
    std::map<std::pair<unsigned, std::uintptr_t>, std::uint32_t> words;
    for (std::size_t i = 0; i <= index && at(i).launch == 0 && hasPrivateCounts(); ++i) {
        if (const Step& step = at(i).step; writes(step) && step.space == Space::Shared) {
            forEachLane(step.lanes, [&](unsigned lane) {
                words[{step.block, step.addresses[lane]}] = static_cast<std::uint32_t>(step.after[lane]);
            });
        }
    }
    std::map<unsigned, std::map<unsigned, std::uint64_t>> blocks;
    for (const auto& [word, count] : words) {
        auto& slots = blocks[word.first];
        if (const auto known = m_slotInBlock.find(word); known != m_slotInBlock.end() && known->second) {
            slots[*known->second] += count;
        }
    }
    return blocks;
}

std::optional<unsigned> Trace::slotAt(const Step& step, std::uintptr_t address) const {
    if (step.space == Space::Global) {
        const bool inResult = outcome().histogram && address >> regionShift == outcome().resultRegion;
        return inResult ? std::optional(slotOfResult(address)) : std::nullopt;
    }
    const auto found = m_slotInBlock.find({step.block, address});
    return found == m_slotInBlock.end() ? std::nullopt : found->second;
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

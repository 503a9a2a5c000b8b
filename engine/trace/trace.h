// Every step of an experiment, kept so that it can be played in any order.
#pragma once

#include "engine/trace/experiment.h"

#include <deque>
#include <map>

namespace warptally {

/// About 45 MB of steps.
inline constexpr std::size_t maxTraceSteps = 50'000;

class Trace {
public:
    struct Moment {
        Step step;
        Counters soFar; ///< With this step.
        unsigned launch = 0;
    };

    /// Throws what `explain` does, and Declined past `maxTraceSteps`. Of a kernel file, it keeps that many.
    Trace(const Experiment& experiment, TraceInput input, const std::stop_token& stop = {});

    const TraceInput& input() const { return m_input; }
    /// The kernel file that it is of, if any.
    const CompiledKernel* own() const { return m_own.get(); }
    const Outcome& outcome() const { return m_explanation.outcome; }
    const std::vector<LineCost>& lines() const { return m_explanation.lines; }

    std::size_t size() const { return m_moments.size(); }
    const Moment& at(std::size_t index) const { return m_moments.at(index); }
    Counters costOf(std::size_t index) const;

    bool readsInput(const Step& step) const;
    bool touchesResult(const Step& step) const;

    /// The first step after input was read that writes a count, or in a reduction the first shuffle.
    std::size_t firstCount() const;
    /// The next step on a line that this block has not run yet, or else the first step of the next block or launch.
    std::size_t afterLoop(std::size_t index) const;

    /// The next step on a line that no step up to `index` was on, or else the last.
    std::size_t nextNewLine(std::size_t index) const;

    /// The result's counters after a step.
    std::vector<std::uint64_t> resultAfter(std::size_t index) const;
    /// What each block of the first launch holds in shared memory after a step, by slot of the result. A block that has
    /// ended keeps what it merged. Empty unless the run shows which words count for which slots.
    std::map<unsigned, std::map<unsigned, std::uint64_t>> privateCountsAfter(std::size_t index) const;
    bool hasPrivateCounts() const { return !m_slotInBlock.empty(); }
    /// The slot of the result that an address of a step counts for, where the run shows it.
    std::optional<unsigned> slotAt(const Step& step, std::uintptr_t address) const;
    /// The last step up to `index` in which the same warp read input.
    std::optional<std::size_t> lastRead(std::size_t index) const;

private:
    unsigned slotOfResult(std::uintptr_t address) const;
    void followMerges();

    TraceInput m_input;
    std::shared_ptr<const CompiledKernel> m_own;
    std::deque<Moment> m_moments;
    Explanation m_explanation;
    /// By block and word of shared memory. Nothing for a word that feeds several.
    std::map<std::pair<unsigned, std::uintptr_t>, std::optional<unsigned>> m_slotInBlock;
};

} // namespace warptally

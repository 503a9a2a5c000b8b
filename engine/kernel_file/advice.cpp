// What limits a right kernel, from its counters by line. docs/performance.md has the speeds behind these rules.
#include "engine/core/wording.h"
#include "engine/kernel_file/judge.h"
#include "kernels/emulator/emulated_device.h"

#include <fmt/format.h>

#include <algorithm>

namespace warptally {
namespace {

/// Of the first launch, on much data and a large card.
std::optional<Advice> tooFewThreads(const CompiledKernel& kernel) {
    DeviceProperties card = kernels::emulator::emulatedProperties();
    card.smCount = 132;
    try {
        const kernels::ptx::Launch launch = kernel.jobFor(1 << 28, card).launches.front();
        if (launch.grid.size() < card.smCount) {
            return Advice{
                directivesIn(kernel.file().text, "launch").front().line, "Too few blocks",
                fmt::format(
                    "However long the input, this launches {}. An H100 has {} SMs, and a block runs on only one. "
                    "Let the grid grow with sms.",
                    counted(launch.grid.size(), "block"), card.smCount)};
        }
    } catch (const Fault& refused) {
        return Advice{refused.problem.line, "Long input is refused", refused.problem.message};
    }
    return std::nullopt;
}

} // namespace

std::vector<Advice> adviceFor(const CompiledKernel& kernel, const Explanation& costs, std::uint64_t samples) {
    std::vector<Advice> advice;
    if (costs.lines.empty()) {
        return advice;
    }
    const auto count = static_cast<std::int64_t>(samples);
    const std::int64_t inputBytes = count * bytesOf(kernel.file().histogram.type);
    // Merging a block's bins costs the same however many samples it has counted, so a short input overstates it.
    const bool countsInShared =
        std::ranges::any_of(costs.lines, [](const LineCost& line) { return line.sharedSteps != 0; });
    const auto gridFor = [&](std::uint64_t n) {
        try {
            return kernel.jobFor(n, kernels::emulator::emulatedProperties()).launches.front().grid.size();
        } catch (const Fault&) {
            return std::uint64_t{0};
        }
    };
    if (const LineCost& line = costs.lineWithMost(&Counters::globalAtomics);
        8 * line.cost.globalAtomics >= count && (!countsInShared || gridFor(1 << 25) > gridFor(1 << 24))) {
        advice.push_back(
            {line.site.line, "Global atomics",
             fmt::format("It makes {} for {}, and {} of them collide within a warp. Atomics on one address take turns, "
                         "whichever block they come from. {}",
                         readable(line.cost.globalAtomics), counted(samples, "sample"), readable(line.cost.collisions),
                         countsInShared ? "Each block merges all its bins, so launch fewer blocks that each count "
                                          "more, in a grid-stride loop."
                                        : "Count in shared memory, and add each block's bins to the result once.")});
    }
    if (std::optional<Advice> idle = tooFewThreads(kernel)) {
        advice.push_back(*idle);
    }
    const LineCost& read = costs.lineWithMost(&Counters::inputSectors);
    const std::int64_t fetched = costs.outcome.total.inputSectors * sectorBytes;
    if (fetched >= 3 * inputBytes) {
        advice.push_back({read.site.line, "Scattered reads",
                          fmt::format("The warps fetch {} to read {} of input. Let neighbouring threads read "
                                      "neighbouring samples, each only once.",
                                      byteSize(static_cast<std::uint64_t>(fetched)),
                                      byteSize(static_cast<std::uint64_t>(inputBytes)))});
    } else if (read.cost.inputSectors < 3 * static_cast<std::int64_t>(read.inputSteps)) {
        advice.push_back(
            {read.site.line, "Narrow reads",
             fmt::format("A warp fetches about {} bytes at a time, where it could fetch 512. Read 16 bytes a thread, "
                         "as a uint4.",
                         read.cost.inputSectors * sectorBytes / static_cast<std::int64_t>(read.inputSteps))});
    }
    if (const LineCost& line = costs.lineWithMost(&Counters::bankConflicts);
        line.cost.bankConflicts * kernels::warpLanes >= count) {
        advice.push_back(
            {line.site.line, "Bank conflicts",
             fmt::format(
                 "Shared memory takes {} extra passes for {} steps, because lanes of a warp ask one bank for different "
                 "words. With a copy of the bins for each lane, at [bin * 32 + lane], there are none.",
                 readable(line.cost.bankConflicts), grouped(line.sharedSteps))});
    }
    return advice;
}

} // namespace warptally

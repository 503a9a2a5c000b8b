#include "engine/saved/merging.h"

#include "engine/core/errors.h"
#include "engine/core/wording.h"
#include "engine/saved/result.h"

#include <fmt/format.h>

namespace warptally {
namespace {

void requireAlike(const Result& first, const Result& shard) {
    const auto refuse = [&](const char* what, const char* remedy) {
        throw FileError(shard.source.path, fmt::format("its {} from those of {}. {}", what, first.source.path, remedy));
    };
    if (shard.source.type != first.source.type || shard.source.channels != first.source.channels ||
        shard.source.unit() != first.source.unit()) {
        refuse("sample type, channels or unit differ", "Merge only results of one kind of data.");
    }
    if (shard.histogram.bins() != first.histogram.bins() || shard.exactValues != first.exactValues) {
        refuse("bins differ", "Count every shard with the same bins and range.");
    }
}

} // namespace

Result mergeResults(const std::vector<std::string>& paths) {
    Result all = readResult(paths.at(0));
    for (const std::string& path : std::span(paths).subspan(1)) {
        const Result shard = readResult(path);
        all.analysis.reset();
        requireAlike(all, shard);
        for (unsigned channel = 0; channel < all.histogram.channels(); ++channel) {
            const std::uint64_t before = all.histogram.samples(channel) + all.ignored[channel];
            if (before + shard.histogram.samples(channel) + shard.ignored[channel] < before) {
                throw FileError(path, "with it, the counts add up past 64 bits.");
            }
            const std::span<std::uint64_t> sums = all.histogram.counters(channel);
            std::ranges::transform(sums, shard.histogram.counters(channel), sums.begin(), std::plus());
            all.ignored[channel] += shard.ignored[channel];
            all.summaries[channel].append(shard.summaries[channel], before);
        }
        all.source.pixels += shard.source.pixels;
        all.execution.reliable = all.execution.reliable && shard.execution.reliable;
    }
    all.notices.clear(); // They were about one shard.
    all.source.savedFrom.clear();
    all.source.path = counted(paths.size(), "result");
    return withDerived(std::move(all));
}

} // namespace warptally

// What the order of one channel's finite samples tells.
#pragma once

#include "engine/core/value_table.h"
#include "engine/dataset/dataset.h"

#include <functional>
#include <stop_token>

namespace warptally {

/// The percentiles that are reported, in thousandths.
inline constexpr std::array<unsigned, 9> perMilles{1, 10, 50, 250, 500, 750, 950, 990, 999};
inline constexpr std::size_t medianIndex = 4;
/// "0.1", "50"
std::string percentileName(std::size_t index);

/// Where a percentile lies among `samples` in order, as numpy.percentile has it: `fraction` of the way from `rank` to
/// the next.
struct RankedPlace {
    RankedPlace(unsigned perMille, std::uint64_t samples);

    std::uint64_t rank;
    Value fraction;

    std::uint64_t nextRank() const { return rank + (fraction > 0 ? 1 : 0); }
    Value between(Value atRank, Value atNext) const { return atRank + (atNext - atRank) * fraction; }
};

/// For `perMilles`, of so many samples. None where there are no samples.
std::vector<Value> percentilesOf(std::uint64_t samples, const std::function<Value(std::uint64_t rank)>& valueOfRank);

/// Keys among which the sample of some rank is.
struct RankBracket {
    KeyRange keys;
    std::uint64_t before = 0; ///< Samples under its first key.
    std::uint64_t count = 0;
};

/// The samples at the least or the greatest value, and at the nearest other value that occurs.
struct Tail {
    std::uint64_t outer = 0;
    std::uint64_t inner = 0;
    Value innerValue = 0;
};

struct Profile {
    std::vector<Value> percentiles; ///< For `perMilles`; none where no sample is finite.
    Tail bottom = {};
    Tail top = {};
    std::uint64_t step = 0; ///< Integers differ by multiples of it.
    /// The commonest value whose count is known: of wide types, an end or a percentile.
    ValueTable::Occurrence peak = {};
    // Only from a value table:
    std::optional<Value> mode = {}; ///< The lowest of the commonest values.
    std::uint64_t distinct = 0;
    std::uint64_t gaps = 0; ///< Integers that never occur, between two that are common, in a smooth histogram.
};

Profile profileOf(const ValueTable& values, unsigned channel);

/// Exact, in two to five passes and a few tens of megabytes. After each pass but the last, `onEstimate` gets profiles
/// whose percentiles are still rough. Throws FileError or Cancelled.
std::vector<Profile> refineProfiles(Dataset& dataset, const std::vector<Summary>& summaries,
                                    const std::stop_token& stop,
                                    const std::function<void(const std::vector<Profile>&)>& onEstimate = {});

} // namespace warptally

// From what a user asked for, and what the data holds, to a BinSpec.
#pragma once

#include "engine/core/bin_spec.h"
#include "engine/core/summary.h"
#include "engine/core/value_grid.h"

namespace warptally {

inline constexpr std::uint64_t defaultBins = 256;

struct Interval {
    double low = 0;
    double high = 0;

    bool operator==(const Interval&) const = default;
};

/// At most one of `bins`, `width`, `exact` and `edges` is set. With none, the type and the data decide.
struct BinOptions {
    std::optional<std::uint64_t> bins = {};
    std::optional<Interval> range = {};
    std::optional<double> width = {};
    bool exact = false;
    std::vector<double> edges = {};
    bool openEnd = false;
    bool logarithmic = false;
    std::optional<Interval> zoom = {};      ///< Replaces the bins with `zoomedBins`.
    std::optional<Interval> alsoCover = {}; ///< A range that is taken from the data covers this too.
    std::optional<ValueGrid> grid = {};     ///< Default bins that would show a comb on it give way to ones that do not.

    bool operator==(const BinOptions&) const = default;
};

/// Throws UsageError for options that are wrong whatever the data.
void validate(const BinOptions& options);

/// Whether the bins depend on the data's extremes. Throws UsageError for options that the type rules out.
bool needsExtremes(const BinOptions& options, SampleType type);

/// `data` covers all channels, because they share their edges. Throws UsageError.
BinSpec chooseBins(const BinOptions& options, SampleType type, const Summary& data = {});

/// What the bins would span without a zoom.
Interval extentOf(BinOptions options, SampleType type, const Summary& data);

/// Options that give these very bins, whatever the data.
BinOptions optionsFor(const BinSpec& bins);

/// The smallest power-of-two width that covers these integers in `most` bins. Such edges are exact in float64 at any
/// magnitude, and leave no comb on data whose low bits are unused.
BinSpec wholeBins(Value min, Value max, UpperEnd end, std::uint64_t most = defaultBins);
/// Each bin's lower edge is its value.
BinSpec binForEachValue(SampleType type, const Interval& covered);

} // namespace warptally

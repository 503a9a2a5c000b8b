// From what a user asked for, and what the data holds, to a BinSpec.
#pragma once

#include "engine/core/bin_spec.h"
#include "engine/core/summary.h"

namespace warptally {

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

    bool operator==(const BinOptions&) const = default;
};

/// Throws UsageError for options that are wrong whatever the data.
void validate(const BinOptions& options);

/// Whether the bins depend on the data's extremes. Throws UsageError for options that the type rules out.
bool needsExtremes(const BinOptions& options, SampleType type);

/// `data` covers all channels, because they share their edges. Throws UsageError.
BinSpec chooseBins(const BinOptions& options, SampleType type, const Summary& data = {});

} // namespace warptally

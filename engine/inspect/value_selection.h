// A set of values, whose samples are to be found.
#pragma once

#include "engine/core/bin_spec.h"
#include "engine/core/sample_view.h"

#include <string>

namespace warptally {

/// A pixel matches where any of `channels` has a key in any of `keys`.
struct ValueSelection {
    std::string title;
    SampleType type = SampleType::U8;
    std::vector<unsigned> channels = {};
    std::vector<KeyRange> keys = {};
    bool ofLeftOut = false;       ///< It is of the samples that are left out, which otherwise never match.
    bool isOfTransparent = false; ///< It is of pixels whose alpha is 0, and not of that value.

    bool operator==(const ValueSelection&) const = default;
};

/// Whether data with `count` channels has all of these.
bool areAmong(const std::vector<unsigned>& channels, std::size_t count);
/// Throws UsageError unless it has: a question may come from another machine.
void requireAmong(const std::vector<unsigned>& channels, std::size_t count);

/// Of a finite value that the type has. Zero has two keys.
KeyRange keysOf(SampleType type, Value value);
/// Nothing where no value of the type falls in bins `first` to `last`.
std::optional<KeyRange> keysOfBins(SampleType type, const BinSpec& bins, unsigned first, unsigned last);
/// The only value of the type in this bin, if there is just one.
std::optional<Value> onlyValueOf(SampleType type, const BinSpec& bins, unsigned bin);
std::vector<KeyRange> nanKeys(SampleType type);
std::vector<KeyRange> infiniteKeys(SampleType type);

/// Makes `hits` 1 for each pixel of the run that matches, and 0 for the others. Throws UsageError where the run
/// lacks a channel of the selection.
void findHits(const SampleView& run, const ValueSelection& selection, std::vector<std::uint8_t>& hits);

} // namespace warptally

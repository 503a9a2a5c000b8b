// What a method expects to take, so that `auto` can pick the quickest. The rates are an H100's. Other cards differ in
// their speed more than in the order that it gives.
#pragma once

#include "kernels/runtime/lookup_plan.h"

#include <algorithm>
#include <string>

namespace warptally::kernels {

struct Estimate {
    double seconds;     ///< For one `add` of the usual size, on the method's worst data.
    const char* reason; ///< Why it suits the count, as a sentence.
};

/// For one sample. The card does these at the same time, so the longest sets the pace.
struct SampleWork {
    double bytes = 0;
    double instructions = 0;
    double passes = 0; ///< Of shared memory, for the sample's warp.

    double seconds() const {
        const std::initializer_list<double> each{bytes / 3.1e12, instructions / 28e12, (passes + bytes / 4) / 8.3e12};
        return std::max(each) + 0.02 * (*each.begin() + instructions / 28e12); // They never overlap fully.
    }
};

/// Of finding a sample's cell. A search goes through the cache unless its tables are `staged` in shared memory.
inline SampleWork workOf(const DeviceProperties& device, const Lookup& lookup, bool staged = false) {
    const double bytes = lookup.encoding.bytes;
    switch (suitedTo(device, lookup).kind) {
    case LookupKind::ByValue:
        return {bytes, 2};
    case LookupKind::Table:
        return {bytes, 3, 3.5};
    case LookupKind::Linear:
        return {bytes, 9};
    case LookupKind::Even:
        return {bytes, 22};
    case LookupKind::GuessF32:
        return {bytes, 18};
    case LookupKind::Guess:
        return {bytes, 30};
    default:
        return {bytes, 35, staged ? 6.0 : 25.0};
    }
}

} // namespace warptally::kernels

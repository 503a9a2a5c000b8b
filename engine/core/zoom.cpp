#include "engine/core/zoom.h"

#include <algorithm>
#include <cmath>

namespace warptally {
namespace {

BinSpec givenEdgesIn(const BinOptions& options, const Interval& view) {
    const std::vector<double>& edges = options.edges;
    const auto first = std::upper_bound(edges.begin() + 1, edges.end() - 1, view.low) - 1;
    const auto last = std::lower_bound(first + 1, edges.end() - 1, view.high);
    return {{first, last + 1}, options.openEnd || last + 1 != edges.end() ? UpperEnd::Open : UpperEnd::Closed};
}

/// Fewer than `bins`, where float64 has not that many edges.
BinSpec asManyAsFit(std::uint64_t bins, const Interval& view, bool logarithmic) {
    for (;; bins = bins / 2) {
        std::vector<double> edges = (logarithmic ? logarithmicEdges : evenEdges)(bins, view.low, view.high);
        if (bins == 1 || edgesRise(edges)) {
            return {std::move(edges), UpperEnd::Closed, logarithmic ? Spacing::Logarithmic : Spacing::Even};
        }
    }
}

BinSpec zoomedIntegers(const BinOptions& options, const Interval& view, std::uint64_t most) {
    const Value first = std::floor(view.low);
    const Value last = std::max(Value{std::ceil(view.high)} - 1, first);
    const Value values = last - first + 1;
    if (values > most && options.logarithmic) {
        return asManyAsFit(most, view, true);
    }
    if (values > most && options.bins && std::max(-first, last) < 0x1p52L) {
        const Value width = std::ceil(values / most);
        const Value bins = std::ceil(values / width);
        return BinSpec::even(static_cast<std::uint64_t>(bins), static_cast<double>(first),
                             static_cast<double>(first + bins * width), UpperEnd::Open);
    }
    return wholeBins(first, last, UpperEnd::Open, std::max<std::uint64_t>(most, 2));
}

BinSpec zoomedFloats(const BinOptions& options, SampleType type, const Interval& view, std::uint64_t most) {
    const kernels::Encoding& encoding = encodingOf(type);
    const std::uint64_t first =
        std::max(firstKeyFrom(type, view.low, true).value_or(encoding.lastFinite) - 1, encoding.firstFinite);
    const std::uint64_t last = firstKeyFrom(type, view.high).value_or(encoding.lastFinite);
    constexpr std::uint64_t mostValues = 1024;
    if (last - first < std::min(options.bins.value_or(mostValues), mostValues) && !options.logarithmic) {
        return binForEachValue(
            type, {static_cast<double>(valueOfKey(type, first)), static_cast<double>(valueOfKey(type, last))});
    }
    const double width = std::exp2(std::ceil(std::log2((view.high / 2 - view.low / 2) / static_cast<double>(most))));
    const Interval aligned{std::floor(view.low / width) * width, (std::floor(view.high / width) + 1) * width};
    if (options.bins || options.logarithmic || !std::isfinite(aligned.high - aligned.low)) {
        return asManyAsFit(most, view, options.logarithmic);
    }
    return asManyAsFit(static_cast<std::uint64_t>((aligned.high - aligned.low) / width), aligned, false);
}

} // namespace

BinSpec zoomedBins(const BinOptions& options, SampleType type, const Interval& view) {
    if (!options.edges.empty()) {
        return givenEdgesIn(options, view);
    }
    if (options.logarithmic && view.low <= 0) { // It was chosen while the chart still had an even scale.
        BinOptions even = options;
        even.logarithmic = false;
        return zoomedBins(even, type, view);
    }
    std::uint64_t most = options.bins.value_or(options.exact && !isFloat(type) ? maxBins : defaultBins);
    if (options.width) {
        most = static_cast<std::uint64_t>(
            std::clamp<double>(2 * (view.high - view.low) / *options.width, defaultBins, maxBins / 4.0));
    }
    return isFloat(type) ? zoomedFloats(options, type, view, most) : zoomedIntegers(options, view, most);
}

} // namespace warptally

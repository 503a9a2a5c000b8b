#include "engine/core/bin_options.h"

#include "engine/core/errors.h"
#include "engine/core/wording.h"
#include "engine/core/zoom.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace warptally {
namespace {

constexpr double largest = std::numeric_limits<double>::max();

double roundedDown(Value value) {
    const auto near = static_cast<double>(value);
    return near > value ? std::nextafter(near, -largest) : near;
}

double roundedUp(Value value) {
    return -roundedDown(-value);
}

UpperEnd endOf(const BinOptions& options) {
    return options.openEnd ? UpperEnd::Open : UpperEnd::Closed;
}

/// For integers in a range of whole numbers: a number of bins that divides it, where there is a good one.
std::uint64_t binsForRange(const Interval& range, SampleType type, UpperEnd end) {
    const double span = range.high - range.low;
    if (isFloat(type) || std::floor(span) != span) {
        return defaultBins;
    }
    // With both ends in, 0:255 holds 256 values. That many bins get one each, where 255 would put two into the last.
    const bool holdsHigh =
        end == UpperEnd::Closed && std::floor(range.high) == range.high && firstKeyFrom(type, range.high);
    if (holdsHigh && span <= defaultBins) {
        return static_cast<std::uint64_t>(span) + 1;
    }
    if (holdsHigh && std::fmod(span + 1, defaultBins) == 0) {
        return defaultBins;
    }
    for (std::uint64_t bins = defaultBins; bins >= defaultBins / 8; --bins) {
        if (std::fmod(span, static_cast<double>(bins)) == 0) {
            return bins;
        }
    }
    return span < defaultBins ? static_cast<std::uint64_t>(span) : defaultBins;
}

BinSpec spanning(std::uint64_t bins, Interval range, const BinOptions& options) {
    const auto edgesOf = options.logarithmic ? logarithmicEdges : evenEdges;
    const Spacing spacing = options.logarithmic ? Spacing::Logarithmic : Spacing::Even;
    if (options.range) {
        return {edgesOf(bins, range.low, range.high), endOf(options), spacing, Option::Range};
    }
    // A range from the data is widened until it has room for the edges: by a half for one value, as in NumPy.
    const double floor = options.logarithmic ? std::numeric_limits<double>::denorm_min() : -largest;
    const double magnitude = std::max({std::abs(range.low), std::abs(range.high), std::numeric_limits<double>::min()});
    double margin = magnitude * (0x1p-53 * static_cast<double>(bins + 1));
    if (range.low == range.high) {
        margin = options.logarithmic ? magnitude / 2 : std::max(margin, 0.5);
    }
    std::vector<double> edges = edgesOf(bins, range.low, range.high);
    const bool roomy = !options.logarithmic && range.high / 2 - range.low / 2 > 16 * margin; // Spares a pass over them.
    for (; !roomy && !edgesRise(edges); margin *= 2) {
        edges = edgesOf(bins, std::max(range.low - margin, floor), std::min(range.high + margin, largest));
    }
    return {std::move(edges), endOf(options), spacing};
}

/// Bins of the given width from the start of the range, or from a multiple of the width, until they cover it.
BinSpec ofWidth(double width, const Interval& covered, const BinOptions& options) {
    double low = covered.low;
    if (!options.range) {
        low = std::floor(covered.low / width) * width;
        low = low > covered.low ? low - width : low;
    }
    const double widths = (covered.high - low) / width;
    if (!(widths <= maxBins)) {
        throw UsageError(Option::BinWidth, fmt::format("a width of {} makes more than {} bins. Use a larger one.",
                                                       width, grouped(maxBins)));
    }
    // 0.3 / 0.1 is not quite 3 in float64, but the user means three bins.
    const bool divides = options.range && std::abs(widths - std::round(widths)) <= widths * 0x1p-48;
    double bins = std::max(divides ? std::round(widths) : std::floor(widths) + 1, 1.0);
    if (!divides && low + bins * width <= covered.high) {
        ++bins;
    }
    const double high = divides ? covered.high : low + bins * width;
    return {evenEdges(static_cast<std::uint64_t>(bins), low, high), endOf(options), Spacing::Even, Option::BinWidth};
}

Interval spanOf(const Summary& data, const BinOptions& options) {
    const Interval own = data.min && data.max ? Interval{roundedDown(data.min->value), roundedUp(data.max->value)}
                                              : options.alsoCover.value_or(Interval{});
    const Interval also = options.alsoCover.value_or(own);
    return {std::min(own.low, also.low), std::max(own.high, also.high)};
}

} // namespace

BinSpec wholeBins(Value min, Value max, UpperEnd end, std::uint64_t most) {
    for (Value width = 1;; width *= 2) {
        const Value first = std::floor(min / width);
        const Value beyond = std::floor(max / width) + 1;
        if (beyond - first <= most && std::max(-first, beyond) <= 0x1p53L) {
            return BinSpec::even(static_cast<std::uint64_t>(beyond - first), static_cast<double>(first * width),
                                 static_cast<double>(beyond * width), end);
        }
    }
}

BinSpec binForEachValue(SampleType type, const Interval& covered) {
    std::vector<double> edges;
    const std::uint64_t lastKey = encodingOf(type).lastFinite;
    for (std::uint64_t key = firstKeyFrom(type, covered.low).value_or(lastKey); key <= lastKey; ++key) {
        const double value = static_cast<double>(valueOfKey(type, key)) + 0.0; // The two zeros are one value.
        if (value > covered.high) {
            break;
        }
        if (edges.empty() || edges.back() != value) {
            edges.push_back(value);
        }
    }
    const double last = edges.back();
    const std::optional<std::uint64_t> next = firstKeyFrom(type, last, true);
    edges.push_back(next ? static_cast<double>(valueOfKey(type, *next)) : last + std::max(1.0, last / 2048));
    return {std::move(edges), UpperEnd::Open, isFloat(type) ? Spacing::Given : Spacing::Even};
}

void validate(const BinOptions& options) {
    const bool given = !options.edges.empty();
    if (int{options.bins.has_value()} + int{options.width.has_value()} + int{options.exact} + int{given} > 1) {
        throw UsageError(options.bins    ? Option::Bins
                         : options.width ? Option::BinWidth
                                         : Option::Exact,
                         "give only one of a number of bins, a bin width, exact bins and edges.");
    }
    if ((options.exact || given) && options.range) {
        throw UsageError(Option::Range, "it does not go with exact bins or edges, which have their own. Leave it out.");
    }
    if (options.logarithmic && (options.exact || given || options.width)) {
        throw UsageError(Option::LogBins, "they go only with a number of bins and a range.");
    }
    requireBinCount(options.bins.value_or(1));
    if (options.width && !(std::isfinite(*options.width) && *options.width > 0)) {
        throw UsageError(Option::BinWidth, "the width must be a number above 0.");
    }
    if (options.zoom) {
        requireRange(options.zoom->low, options.zoom->high);
    }
    if (options.range) {
        requireRange(options.range->low, options.range->high);
        if (options.logarithmic && options.range->low <= 0) {
            throw UsageError(Option::Range, "with logarithmic bins it must start above 0.");
        }
    }
}

bool needsExtremes(const BinOptions& options, SampleType type) {
    if (options.exact && !isNarrow(type)) {
        throw UsageError(
            Option::Exact,
            fmt::format(
                "a bin for each value needs samples of at most 16 bits, and these are {}. Give a number of bins.",
                nameOf(type)));
    }
    const Interval also = options.alsoCover.value_or(Interval{});
    const bool byteDefault = bytesOf(type) == 1 && !options.bins && !options.width && !options.exact &&
                             !options.logarithmic && also.low >= valueOfKey(type, 0) &&
                             also.high <= valueOfKey(type, 255);
    return !options.range && !options.zoom && options.edges.empty() && !byteDefault;
}

BinSpec chooseBins(const BinOptions& options, SampleType type, const Summary& data) {
    validate(options);
    if (options.grid) {
        BinOptions plain = options;
        plain.grid.reset();
        BinSpec bins = chooseBins(plain, type, data);
        const bool isDefault = !options.bins && !options.width && !options.exact && options.edges.empty();
        const Interval span = options.zoom.value_or(options.range.value_or(spanOf(data, options)));
        const bool combs = isDefault && areUnequal(bins, *options.grid, type, span.low, span.high);
        // Where the data may go on, a value on the last edge would be one too many for its bin.
        const UpperEnd end = options.range || options.zoom ? UpperEnd::Open : UpperEnd::Closed;
        return combs ? binsOnGrid(*options.grid, type, span.low, span.high, defaultBins, end) : bins;
    }
    if (options.zoom) {
        return zoomedBins(options, type, *options.zoom);
    }
    if (!options.edges.empty()) {
        return {options.edges, endOf(options)};
    }
    const Interval also = options.alsoCover.value_or(Interval{});
    Value min = data.min ? data.min->value : also.low;
    Value max = data.max ? data.max->value : also.high;
    if (options.alsoCover) {
        min = std::min<Value>(min, also.low);
        max = std::max<Value>(max, also.high);
    }
    Interval range = options.range.value_or(spanOf(data, options));
    if (!needsExtremes(options, type) && !options.range) {
        return wholeBins(valueOfKey(type, 0), valueOfKey(type, 255), endOf(options));
    }
    if (options.exact) {
        return binForEachValue(type, range);
    }
    if (options.width) {
        return ofWidth(*options.width, range, options);
    }
    if (options.range) {
        return spanning(
            options.bins.value_or(options.logarithmic ? defaultBins : binsForRange(range, type, endOf(options))), range,
            options);
    }
    if (options.logarithmic) {
        range = data.minPositive ? Interval{roundedDown(*data.minPositive), range.high} : Interval{1, 10};
    } else if (!options.bins && !isFloat(type)) {
        return wholeBins(min, max, endOf(options));
    } else if (!data.min) {
        range = {0, 1};
    }
    return spanning(options.bins.value_or(defaultBins), range, options);
}

Interval extentOf(BinOptions options, SampleType type, const Summary& data) {
    options.zoom.reset();
    options.bins = options.bins ? std::optional<std::uint64_t>(1) : std::nullopt;
    const BinSpec bins = chooseBins(options, type, data);
    // The bar of an integer stands to the right of its value.
    const bool onLastEdge = !isFloat(type) && data.max && data.max->value == bins.high();
    return {bins.low(), bins.high() + (onLastEdge ? 1 : 0)};
}

BinOptions optionsFor(const BinSpec& bins) {
    BinOptions options{.openEnd = bins.upperEnd() == UpperEnd::Open};
    if (bins.spacing() == Spacing::Given) {
        options.edges.assign(bins.edges().begin(), bins.edges().end());
    } else {
        options.bins = bins.size();
        options.range = {bins.low(), bins.high()};
        options.logarithmic = bins.spacing() == Spacing::Logarithmic;
    }
    return options;
}

} // namespace warptally

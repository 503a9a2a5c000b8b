#include "engine/kernel_file/trials.h"

#include "engine/core/errors.h"
#include "engine/core/wording.h"

#include <cmath>
#include <random>

namespace warptally {
namespace {

/// The keys to draw from, for each bin that has any.
std::vector<KeyRange> usableKeys(const KernelHistogram& histogram) {
    const SampleType type = histogram.type;
    const std::span<const double> edges = histogram.bins.edges();
    std::vector<KeyRange> ranges;
    for (unsigned bin = 0; bin < histogram.bins.size(); ++bin) {
        // An edge that should be a whole number may be rounded to just beside it. That number is left out too.
        const double width = edges[bin + 1] - edges[bin];
        const auto marginAt = [&](double edge) {
            return isFloat(type) ? width / 16 : edge == std::floor(edge) ? 0 : 1e-9 * std::abs(edge);
        };
        const std::optional<std::uint64_t> first = firstKeyFrom(type, edges[bin] + marginAt(edges[bin]));
        const std::optional<std::uint64_t> end = firstKeyFrom(type, edges[bin + 1] - marginAt(edges[bin + 1]));
        if (first && (!end || *end > *first)) {
            ranges.push_back({*first, end ? *end - 1 : encodingOf(type).lastFinite});
        }
    }
    if (ranges.empty()) {
        throw Fault({Problem::Compile, 0,
                     "There can be no " + histogram.description() + ": the type has no value in that range."});
    }
    return ranges;
}

} // namespace

std::string Trial::description() const {
    constexpr std::array words{"",
                               " from the upper half of the range",
                               " of the lowest value",
                               " of the highest value",
                               " in rising order",
                               " in runs of equal values"};
    return counted(samples, pattern == Random ? "random sample" : "sample") + words.at(pattern) +
           (sms == Trial().sms ? "" : ", with " + counted(sms, "SM"));
}

Synthetic syntheticFor(const KernelHistogram& histogram) {
    if (histogram.distribution) {
        return {*histogram.distribution, histogram.type};
    }
    const double high = std::ceil(histogram.bins.high());
    const bool hasAlphabet =
        (!isFloat(histogram.type) || high > 1) && high >= 1 &&
        high <= static_cast<double>(largestAlphabet(histogram.type)) &&
        high <= static_cast<double>(valueOfKey(histogram.type, encodingOf(histogram.type).lastFinite));
    return {.type = histogram.type, .alphabet = hasAlphabet ? static_cast<std::uint64_t>(high) : 0};
}

Trial::Pattern patternNamed(std::string_view name) {
    constexpr std::array<std::string_view, 6> names{"random", "upper", "lowest", "highest", "ramp", "runs"};
    const auto* const found = std::ranges::find(names, name);
    return found != names.end() ? static_cast<Trial::Pattern>(found - names.begin())
                                : throw UsageError("choose from random, upper, lowest, highest, ramp and runs.");
}

TraceInput inputOf(const Trial& trial, const KernelHistogram& histogram) {
    if (histogram.distribution) {
        const Synthetic recipe{*histogram.distribution, histogram.type, trial.samples};
        TraceInput made = traceInputOf(*openSynthetic(recipe), optionsFor(histogram.bins), 0, trial.samples);
        made.recipe = recipe;
        made.sms = trial.sms;
        return made;
    }
    const std::vector<KeyRange> ranges = usableKeys(histogram);
    const unsigned bytes = bytesOf(histogram.type);
    TraceInput input{std::vector<std::byte>(trial.samples * bytes), histogram.type, 1, histogram.bins};
    input.sms = trial.sms;
    std::mt19937_64 random(trial.seed * 1'000'003 + trial.samples);
    const auto anyIn = [&](std::size_t bin) {
        const std::uint64_t span = ranges[bin].last - ranges[bin].first;
        return ranges[bin].first + (span == UINT64_MAX ? random() : random() % (span + 1));
    };
    const std::size_t half = ranges.size() / 2;
    std::uint64_t key = 0;
    for (std::uint64_t i = 0; i < trial.samples; ++i) {
        switch (trial.pattern) {
        case Trial::UpperHalf:
            key = anyIn(half + random() % (ranges.size() - half));
            break;
        case Trial::Lowest:
        case Trial::Highest:
            key = trial.pattern == Trial::Lowest ? ranges.front().first : ranges.back().last;
            break;
        case Trial::Ramp: { // Both ends of each bin.
            const KeyRange& range = ranges[i * ranges.size() / trial.samples];
            key = i % 2 == 0 ? range.first : range.last;
            break;
        }
        default:
            key =
                trial.pattern == Trial::Random || i == 0 || random() % 97 == 0 ? anyIn(random() % ranges.size()) : key;
        }
        const std::uint64_t bits = encodingOf(histogram.type).bitsOf(key);
        std::memcpy(&input.data[i * bytes], &bits, bytes);
    }
    return input;
}

} // namespace warptally

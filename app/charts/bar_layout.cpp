#include "app/charts/bar_layout.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace warptally {
namespace {

double magnitude(double height) {
    return std::abs(height);
}

/// The tallest bar, unless a few spikes would flatten all the rest: then somewhat above the rest.
double heightToShow(const std::vector<double>& falling) {
    constexpr std::size_t fewestForARest = 16;
    constexpr double spike = 2.5;
    if (falling.size() < fewestForARest) {
        return falling.front();
    }
    const double rest = falling[2 + falling.size() / 40];
    const double shown = *std::ranges::find_if(falling, [&](double height) { return height <= spike * rest; });
    return falling.front() <= 1.6 * shown ? falling.front() : shown; // A little more room is not worth a clipped bar.
}

double peakOf(const Series& series, unsigned first, unsigned end) {
    const Counts& counts = series.counts;
    if (series.minus.bins.empty() && counts.index != nullptr) {
        return static_cast<double>(counts.index->peak(counts.bins, first, end)) * counts.weight;
    }
    double peak = 0;
    for (unsigned bin = first; bin < end; ++bin) {
        const double difference =
            static_cast<double>(counts.bins[bin]) * counts.weight -
            (series.minus.bins.empty() ? 0 : static_cast<double>(series.minus.bins[bin]) * series.minus.weight);
        peak = std::abs(difference) > std::abs(peak) ? difference : peak;
    }
    return peak;
}

/// Takes bins `first` to `end` into `below`, and returns the sum so far.
double runOn(Counts& counts, unsigned first, unsigned end) {
    if (counts.index != nullptr) {
        counts.below += counts.index->sumBefore(counts.bins, end) - counts.index->sumBefore(counts.bins, first);
    } else if (!counts.bins.empty()) {
        counts.below = std::reduce(counts.bins.begin() + first, counts.bins.begin() + end, counts.below);
    }
    return static_cast<double>(counts.below) * counts.weight;
}

void chooseHeights(BarLayout& layout, const std::vector<Series>& series, const BarStyle& style) {
    std::vector<double> falling;
    for (const Bar& bar : layout.bars) {
        std::ranges::transform(bar.heights, std::back_inserter(falling), magnitude);
    }
    std::erase(falling, 0);
    std::ranges::sort(falling, std::greater{});
    layout.tallest = falling.empty() ? 0 : falling.front();
    falling.resize(std::max<std::size_t>(falling.size(), 1), 1);
    double least = series.front().counts.weight;
    for (const Series& each : series) {
        least = std::min(least, each.counts.weight);
    }
    const bool isDifference = !series.front().minus.bins.empty();
    if (style.logCounts && !isDifference) {
        // The lowest bar stands clear of the axis.
        least = std::max(least, std::pow(10.0, std::floor(std::log10(falling.back()))));
        layout.y = {least / 2, std::pow(10.0, std::ceil(std::log10(std::max(falling.front(), 10 * least)))), true};
        return;
    }
    const double top = roundCeiling(style.running ? falling.front() : heightToShow(falling), isDifference ? 3 : 6,
                                    series.front().counts.weight == 1 ? TickSteps::Whole : TickSteps::Decimal);
    layout.y = {isDifference ? -top : 0, top};
}

} // namespace

std::vector<ClipMark> clipMarks(const BarLayout& layout, int spacing) {
    std::vector<ClipMark> clipped;
    for (const Bar& bar : layout.bars) {
        if (const double height = std::ranges::max(bar.heights, {}, magnitude); magnitude(height) > layout.y.high) {
            clipped.push_back({(bar.left + bar.right) / 2, height});
        }
    }
    std::ranges::stable_sort(clipped, std::greater{}, [](const ClipMark& mark) { return magnitude(mark.height); });
    std::vector<ClipMark> marks;
    for (const ClipMark& mark : clipped) {
        if (std::ranges::none_of(
                marks, [&](const ClipMark& taller) { return std::abs(taller.pixel - mark.pixel) < spacing; })) {
            marks.push_back(mark);
        }
    }
    return marks;
}

BarLayout layOutBars(const BinSpec& bins, const std::vector<Series>& series, const BarStyle& style, const Scale& x,
                     int pixels) {
    const std::span<const double> edges = bins.edges();
    BarLayout layout{x, {}, {}};
    const auto pixelOf = [&](double edge) {
        return static_cast<int>(std::lround(x.placeOf(std::clamp<Value>(edge, x.low, x.high)) * pixels));
    };
    const auto binAt = [&](auto edge) { return static_cast<unsigned>(edge - edges.begin()); };
    const unsigned end = binAt(std::lower_bound(edges.begin(), edges.end() - 1, x.high));
    std::vector<Series> sums = series;
    unsigned summed = 0;
    for (unsigned first = binAt(std::upper_bound(edges.begin() + 1, edges.end(), x.low)) - 1; first < end;) {
        const int left = std::min(pixelOf(edges[first]), pixels - 1);
        const Value nextPixel = left + 1 == pixels ? x.high : x.valueAt((left + 0.5) / pixels);
        const unsigned next = binAt(std::lower_bound(edges.begin() + first + 1, edges.begin() + end, nextPixel));
        Bar& bar = layout.bars.emplace_back(Bar{left, std::max(pixelOf(edges[next]), left + 1), first, next, {}});
        bar.heights.reserve(sums.size());
        for (Series& each : sums) {
            bar.heights.push_back(style.running ? runOn(each.counts, summed, next) - runOn(each.minus, summed, next)
                                                : peakOf(each, first, next));
        }
        first = summed = next;
    }
    chooseHeights(layout, series, style);
    return layout;
}

} // namespace warptally

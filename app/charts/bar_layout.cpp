#include "app/charts/bar_layout.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace warptally {
namespace {

/// The tallest bar, unless a few spikes would flatten all the rest: then somewhat above the rest.
double heightToShow(std::vector<std::uint64_t> heights) {
    constexpr std::size_t fewestForARest = 16;
    constexpr double spike = 2.5;
    std::erase(heights, 0);
    std::ranges::sort(heights, std::greater{});
    if (heights.size() < fewestForARest) {
        return heights.empty() ? 1 : static_cast<double>(heights.front());
    }
    const auto rest = static_cast<double>(heights[2 + heights.size() / 40]);
    return static_cast<double>(*std::ranges::find_if(
        heights, [&](std::uint64_t height) { return static_cast<double>(height) <= spike * rest; }));
}

} // namespace

std::vector<ClipMark> clipMarks(const BarLayout& layout, int spacing) {
    std::vector<ClipMark> clipped;
    for (const Bar& bar : layout.bars) {
        if (const std::uint64_t height = std::ranges::max(bar.heights); height > layout.y.high) {
            clipped.push_back({(bar.left + bar.right) / 2, height});
        }
    }
    std::ranges::stable_sort(clipped, std::greater{}, &ClipMark::height);
    std::vector<ClipMark> marks;
    for (const ClipMark& mark : clipped) {
        if (std::ranges::none_of(
                marks, [&](const ClipMark& taller) { return std::abs(taller.pixel - mark.pixel) < spacing; })) {
            marks.push_back(mark);
        }
    }
    return marks;
}

BarLayout layOutBars(const Histogram& histogram, const BarStyle& style, int pixels) {
    const BinSpec& bins = histogram.bins();
    const std::span<const double> edges = bins.edges();
    BarLayout layout{{bins.low(), bins.high(), bins.spacing() == Spacing::Logarithmic}, {}, {}};
    const auto pixelOf = [&](double edge) { return static_cast<int>(std::lround(layout.x.placeOf(edge) * pixels)); };

    std::vector<std::uint64_t> sums(style.channels.size());
    std::vector<std::uint64_t> allHeights;
    for (unsigned first = 0; first < bins.size(); first = layout.bars.back().endBin) {
        const int left = pixelOf(edges[first]);
        const auto next = std::partition_point(edges.begin() + first + 1, edges.end() - 1,
                                               [&](double edge) { return pixelOf(edge) <= left; });
        Bar& bar = layout.bars.emplace_back(
            Bar{std::min(left, pixels - 1), pixelOf(*next), first, static_cast<unsigned>(next - edges.begin()), {}});
        for (std::size_t shown = 0; shown < style.channels.size(); ++shown) {
            const auto counts = histogram.counts(style.channels[shown]).subspan(first, bar.endBin - first);
            sums[shown] += style.running ? std::reduce(counts.begin(), counts.end()) : 0;
            bar.heights.push_back(style.running ? sums[shown] : std::ranges::max(counts));
            layout.tallest = std::max(layout.tallest, bar.heights.back());
            allHeights.push_back(bar.heights.back());
        }
    }
    const auto tallest = static_cast<double>(std::max<std::uint64_t>(layout.tallest, 1));
    if (style.logCounts) {
        layout.y = {0.5, std::pow(10.0, std::max(std::ceil(std::log10(tallest)), 1.0)),
                    true}; // A count of 1 stands clear of the axis.
    } else {
        layout.y = {0,
                    roundCeiling(style.running ? tallest : heightToShow(std::move(allHeights)), 6, TickSteps::Whole)};
    }
    return layout;
}

} // namespace warptally

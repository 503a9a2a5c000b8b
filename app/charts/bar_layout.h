// From bins to bars that fit the pixels.
#pragma once

#include "app/charts/ticks.h"
#include "engine/core/count_index.h"

namespace warptally {

struct Counts {
    std::span<const std::uint64_t> bins = {};
    std::uint64_t below = 0; ///< Where a running sum starts.
    double weight = 1;
    const CountIndex* index = nullptr; ///< Of `bins`. With millions of them, it saves reading all.
};

/// The heights of one row of bars: `counts`, less `minus` where that has any bins.
struct Series {
    Counts counts;
    Counts minus = {};
};

struct BarStyle {
    bool logCounts = false;
    bool running = false; ///< Each bar is the sum of its bin and all before.
    bool operator==(const BarStyle&) const = default;
};

struct Bar {
    int left; ///< In pixels.
    int right;
    unsigned firstBin;
    unsigned endBin;
    std::vector<double> heights; ///< For each series: that of the bar's bins which is farthest from zero.
};

struct BarLayout {
    Scale x;
    Scale y;
    std::vector<Bar> bars;
    double tallest = 0; ///< Above `y.high` where a spike is clipped.
};

struct ClipMark {
    int pixel;
    double height;
};

/// The bars that pass an end of the axis, tallest first. A bar within `spacing` pixels of a taller one is left out.
std::vector<ClipMark> clipMarks(const BarLayout& layout, int spacing);

/// One bar for each bin within `x`, or for each column of pixels where bins are narrower. A column keeps its peak.
BarLayout layOutBars(const BinSpec& bins, const std::vector<Series>& series, const BarStyle& style, const Scale& x,
                     int pixels);

} // namespace warptally

// From bins to bars that fit the pixels.
#pragma once

#include "app/charts/ticks.h"
#include "engine/core/histogram.h"

namespace warptally {

struct BarStyle {
    std::vector<unsigned> channels;
    bool logCounts = false;
    bool running = false; ///< Each bar is the sum of its bin and all before.
};

struct Bar {
    int left; ///< In pixels.
    int right;
    unsigned firstBin;
    unsigned endBin;
    std::vector<std::uint64_t> heights; ///< For each channel shown: the tallest of the bar's bins.
};

struct BarLayout {
    Scale x;
    Scale y;
    std::vector<Bar> bars;
    std::uint64_t tallest = 0; ///< Above `y.high` where a spike is clipped.
};

struct ClipMark {
    int pixel;
    std::uint64_t height;
};

/// The bars that pass the top of the axis, tallest first. A bar within `spacing` pixels of a taller one is left out.
std::vector<ClipMark> clipMarks(const BarLayout& layout, int spacing);

/// One bar for each bin, or for each column of pixels where bins are narrower. A column keeps its peak.
BarLayout layOutBars(const Histogram& histogram, const BarStyle& style, int pixels);

} // namespace warptally

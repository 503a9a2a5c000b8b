// How a chart is drawn for a paper. Both programs take these options, but only the window's can draw.
#pragma once

#include "app/options/option_parser.h"

#include <optional>

namespace warptally {

enum class FigureFormat { Png, Svg, Pdf };

/// By the name's suffix.
std::optional<FigureFormat> figureFormatOf(const std::string& path);

struct FigureStyle {
    static constexpr int leastSide = 240;
    static constexpr int greatestSide = 4000;

    // With none, the chart's own.
    std::optional<std::string> title;
    std::optional<std::string> xTitle;
    std::optional<std::string> yTitle;
    int width = 900; ///< In units of 1/96 inch. A PNG has three pixels for each.
    int height = 520;
    std::vector<std::string> colors; ///< For the channels on show, in order.
    bool logCounts = false;

    void addOptions(Options options);
    /// The arguments that give it again.
    std::vector<std::string> words() const;

    bool operator==(const FigureStyle&) const = default;
};

} // namespace warptally

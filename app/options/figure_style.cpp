#include "app/options/figure_style.h"

#include "app/options/values.h"
#include "engine/core/errors.h"
#include "engine/core/wording.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace warptally {

std::optional<FigureFormat> figureFormatOf(const std::string& path) {
    constexpr std::array suffixes{".png", ".svg", ".pdf"};
    const auto* const found =
        std::ranges::find_if(suffixes, [&](const char* suffix) { return lowerCase(path).ends_with(suffix); });
    return found != suffixes.end() ? std::optional(static_cast<FigureFormat>(found - suffixes.begin())) : std::nullopt;
}

void FigureStyle::addOptions(Options options) {
    options.group("Figure");
    options.value("--title", "TEXT", "Above the chart; by default, what was counted",
                  [this](const std::string& text) { title = text; });
    options.value("--x-title", "TEXT", "Under the axis of values", [this](const std::string& text) { xTitle = text; });
    options.value("--y-title", "TEXT", "Beside the axis of counts", [this](const std::string& text) { yTitle = text; });
    options.value("--figure-size", "WxH", "At 96 to the inch; by default, 900x520", [this](const std::string& text) {
        const std::size_t cross = text.find('x');
        width = static_cast<int>(parseCount(text.substr(0, cross), greatestSide));
        height = cross == std::string::npos ? 0 : static_cast<int>(parseCount(text.substr(cross + 1), greatestSide));
        if (std::min(width, height) < leastSide) {
            throw UsageError(fmt::format("give a width and a height of at least {}, as in 900x520.", leastSide));
        }
    });
    options.value("--colors", "A,B", "Of the channels, as names or as #RRGGBB",
                  [this](const std::string& text) { colors = splitAtCommas(text); });
    options.flag("--log-counts", logCounts, "Draw the counts on a logarithmic axis");
}

std::vector<std::string> FigureStyle::words() const {
    std::vector<std::string> all{fmt::format("--figure-size={}x{}", width, height)};
    for (const auto& [option, text] : {std::pair("--title=", title), {"--x-title=", xTitle}, {"--y-title=", yTitle}}) {
        if (text) {
            all.push_back(option + (text->empty() ? " " : *text)); // Nothing after the sign would take the next word.
        }
    }
    if (!colors.empty()) {
        all.push_back(fmt::format("--colors={}", fmt::join(colors, ",")));
    }
    if (logCounts) {
        all.emplace_back("--log-counts");
    }
    return all;
}

} // namespace warptally

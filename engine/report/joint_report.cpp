#include "engine/report/joint_report.h"

#include "engine/core/wording.h"
#include "engine/report/json.h"

#include <fmt/format.h>

namespace warptally {
namespace {

std::string jointJson(const JointResult& result) {
    Json json{{"schema", 1},
              {"x", result.names[0]},
              {"y", result.names[1]},
              {"method", result.execution.plan.method},
              {"device", result.execution.deviceName()},
              {"emulated", result.execution.emulated()},
              {"reliable", result.execution.reliable},
              {"notices", textsOf(result.notices)},
              {"pairs", result.pairs},
              {"outside", result.outside},
              {"ignored", result.ignored},
              {"pearson", orNull(result.pearson)},
              {"manders_x", orNull(result.manders[0])},
              {"manders_y", orNull(result.manders[1])},
              {"x_threshold", exactNumber(result.thresholds[0])},
              {"y_threshold", exactNumber(result.thresholds[1])}};
    for (std::size_t side = 0; side < 2; ++side) {
        std::ranges::transform(result.bins[side].edges(), std::back_inserter(json[side == 0 ? "x_edges" : "y_edges"]),
                               exactNumber);
    }
    const std::ptrdiff_t height = result.bins[1].size();
    for (auto column = result.counts.begin(); column != result.counts.end(); column += height) {
        json["counts"].push_back(std::vector(column, column + height));
    }
    return jsonText(json);
}

/// A line for each cell that is not empty.
std::string jointCsv(const JointResult& result) {
    std::string text =
        fmt::format("x_low,x_high,y_low,y_high,count{}\n", result.execution.reliable ? "" : " (unreliable)");
    const auto edges = [&](std::size_t side, std::size_t bin) {
        return exactNumber(result.bins[side].edges()[bin]).dump() + "," +
               exactNumber(result.bins[side].edges()[bin + 1]).dump();
    };
    for (std::size_t cell = 0; cell < result.counts.size(); ++cell) {
        if (result.counts[cell] != 0) {
            text += fmt::format("{},{},{}\n", edges(0, cell / result.bins[1].size()),
                                edges(1, cell % result.bins[1].size()), result.counts[cell]);
        }
    }
    return text + (result.outside != 0 ? fmt::format("outside,,,,{}\n", result.outside) : "");
}

/// y runs upward. Each character sums equally many cells, but for those at the far edges.
std::string jointMap(const JointResult& result) {
    const std::array<std::uint64_t, 2> steps{divideUp(result.bins[0].size(), 64), divideUp(result.bins[1].size(), 24)};
    const std::uint64_t columns = divideUp(result.bins[0].size(), steps[0]);
    std::vector<std::vector<std::uint64_t>> rows(divideUp(result.bins[1].size(), steps[1]),
                                                 std::vector<std::uint64_t>(columns));
    std::uint64_t most = 0;
    for (std::size_t cell = 0; cell < result.counts.size(); ++cell) {
        most = std::max(most, rows[cell % result.bins[1].size() / steps[1]][cell / result.bins[1].size() / steps[0]] +=
                              result.counts[cell]);
    }
    constexpr std::array shades{"·", "░", "▒", "▓", "█"};
    std::vector<TextRow> lines;
    for (std::size_t row = rows.size(); row-- != 0;) {
        std::string marks = "│";
        for (const std::uint64_t count : rows[row]) {
            const double share = std::log(static_cast<double>(count)) / std::log(static_cast<double>(most) + 1);
            marks += count == 0
                         ? " "
                         : shades.at(std::min(static_cast<std::size_t>(share * shades.size()), shades.size() - 1));
        }
        lines.push_back({"", readable(result.bins[1].edges()[row * steps[1]], 4), marks});
    }
    lines.push_back({"", "",
                     fmt::format(" {}, from {} to {}", result.names[0], readable(result.bins[0].low(), 4),
                                 readable(result.bins[0].high(), 4))});
    return printable(result.names[1]) + "\n" + textTable(lines, "lrl") +
           "Shades are logarithmic. The darkest holds up to " + counted(most, "pair") + ".\n";
}

std::string jointText(const JointResult& result) {
    const auto coefficient = [](const std::optional<double>& value) {
        return value ? fmt::format("{:.4f}", *value) : "undefined";
    };
    return fmt::format("{} in {} × {} bins; {} outside them{}\n{}Pearson {}; Manders {} of {}, and {} of {}\n\n{}",
                       counted(result.pairs, "pair"), grouped(result.bins[0].size()), grouped(result.bins[1].size()),
                       grouped(result.outside),
                       result.ignored != 0 ? "; " + grouped(result.ignored) + " more left out" : "",
                       result.execution.reliable ? "" : "UNRELIABLE: this method loses counts by design.\n",
                       coefficient(result.pearson), coefficient(result.manders[0]), printable(result.names[0]),
                       coefficient(result.manders[1]), printable(result.names[1]), jointMap(result));
}

} // namespace

std::string jointReport(const JointResult& result, ReportFormat format) {
    return format == ReportFormat::Json  ? jointJson(result)
           : format == ReportFormat::Csv ? jointCsv(result)
                                         : jointText(result);
}

} // namespace warptally

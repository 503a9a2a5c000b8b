#include "engine/report/count_table.h"

#include "engine/report/count_json.h"
#include "engine/report/descriptions.h"
#include "engine/report/json.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace warptally {
namespace {

std::string headingOf(const Result& result, unsigned channel, const std::string& suffix) {
    const auto& [name, role, color] = result.source.channels[channel];
    return csvText((role == ChannelRole::Unnamed ? "count" : name) + suffix +
                   (result.execution.reliable ? "" : " (unreliable)"));
}

} // namespace

std::string countTable(const Result& result, const std::vector<unsigned>& channels, char separator,
                       const std::vector<OtherColumn>& others) {
    std::string text =
        fmt::format("bin{0}{1}", separator, result.exactValues ? "value" : fmt::format("low{}high", separator));
    std::vector<std::span<const std::uint64_t>> columns;
    std::vector<std::uint64_t> ignored;
    for (const unsigned channel : channels) {
        text += separator + headingOf(result, channel, "");
        columns.push_back(result.histogram.counters(channel));
        ignored.push_back(result.leftOut(channel));
    }
    for (const auto& [other, channel] : others) {
        const bool isScaled = other->histogram.bins() != result.histogram.bins();
        text += separator +
                headingOf(*other, channel, " of " + describeSubject(*other) + (isScaled ? " (at full scale)" : ""));
        columns.push_back(other->histogram.counters(channel));
        ignored.push_back(other->leftOut(channel));
    }
    text += "\n";
    const std::span<const double> edges = result.histogram.bins().edges();
    const std::size_t bins = edges.size() - 1;
    const auto edgeCell = [&](std::size_t slot, std::size_t edge) {
        return separator + (slot < bins ? exactNumber(edges[edge]).dump() : "");
    };
    for (std::size_t slot = 0; slot < bins + outsideNames.size(); ++slot) {
        const bool any = std::ranges::any_of(columns, [slot](const auto& column) { return column[slot] != 0; });
        if (!any && (slot >= bins || result.exactValues)) {
            continue;
        }
        text += slot < bins ? std::to_string(slot) : outsideNames.at(slot - bins);
        text += edgeCell(slot, slot) + (result.exactValues ? "" : edgeCell(slot, slot + 1));
        for (const std::span<const std::uint64_t> column : columns) {
            text += separator + std::to_string(column[slot]);
        }
        text += "\n";
    }
    if (std::ranges::any_of(ignored, std::identity())) {
        text += fmt::format("ignored{}{}\n", std::string(result.exactValues ? 2 : 3, separator),
                            fmt::join(ignored, std::string(1, separator)));
    }
    return text;
}

} // namespace warptally

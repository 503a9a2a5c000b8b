#include "engine/report/count_report.h"

#include "engine/core/errors.h"
#include "engine/core/wording.h"
#include "engine/report/descriptions.h"
#include "engine/report/json.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <numeric>

namespace warptally {
namespace {

/// Whole numbers print as integers, in full.
Json number(Value value) {
    if (std::floor(value) != value || value < -0x1p63L || value >= 0x1p64L) {
        return static_cast<double>(value);
    }
    return value < 0 ? Json(static_cast<std::int64_t>(value)) : Json(static_cast<std::uint64_t>(value));
}

Json channelJson(const Result& result, unsigned channel) {
    const Histogram& histogram = result.histogram;
    const std::span<const double> edges = histogram.bins().edges();
    Json places = Json::array();
    Json counts = Json::array();
    for (std::size_t bin = 0; bin < edges.size() - 1; ++bin) {
        if (const std::uint64_t count = histogram.counts(channel)[bin]; count != 0 || !result.exactValues) {
            places.push_back(number(edges[bin]));
            counts.push_back(count);
        }
    }
    if (!result.exactValues) {
        places.push_back(number(edges.back()));
    }
    Json json{{"name", result.source.channels[channel]}, {"samples", histogram.samples(channel)}};
    json[result.exactValues ? "values" : "edges"] = std::move(places);
    json["counts"] = std::move(counts);
    for (unsigned which = 0; which < outsideNames.size(); ++which) {
        json[outsideNames.at(which)] = histogram.outside(channel, Outside{which});
    }
    const Summary& summary = result.summaries[channel];
    json["min"] = summary.min ? number(summary.min->value) : Json();
    json["max"] = summary.max ? number(summary.max->value) : Json();
    json["min_index"] = summary.min ? Json(summary.min->index) : Json();
    json["max_index"] = summary.max ? Json(summary.max->index) : Json();
    json["mean"] = summary.finite != 0 ? Json(static_cast<double>(summary.mean)) : Json();
    json["stddev"] = summary.finite != 0 ? Json(summary.standardDeviation()) : Json();
    json["entropy"] = orNull(histogram.entropy(channel));
    return json;
}

std::string countJson(const Result& result, const std::vector<unsigned>& channels) {
    const DatasetInfo& info = result.source;
    Json json{{"schema", 1},
              {"source",
               {{"path", info.path},
                {"format", info.format},
                {"type", nameOf(info.type)},
                {"width", info.height != 0 ? Json(info.width) : Json()},
                {"height", info.height != 0 ? Json(info.height) : Json()},
                {"pages", info.pages},
                {"page", info.page ? Json(*info.page) : Json("all")}}},
              {"method", result.execution.plan.method},
              {"device", result.execution.deviceName()},
              {"emulated", result.execution.emulated()},
              {"reliable", result.execution.reliable},
              {"open_end", result.histogram.bins().upperEnd() == UpperEnd::Open},
              {"notices", result.notices},
              {"channels", Json::array()}};
    for (const TensorInfo& tensor : info.tensors) {
        json["source"]["tensor"] = info.tensor;
        json["source"]["tensors"].push_back({{"name", tensor.name}, {"type", tensor.type}, {"shape", tensor.shape}});
    }
    if (!info.columns.empty()) {
        json["source"]["column"] = info.column;
        json["source"]["columns"] = info.columns;
    }
    for (const unsigned channel : channels) {
        json["channels"].push_back(channelJson(result, channel));
    }
    return jsonText(json);
}

std::string countCsv(const Result& result, const std::vector<unsigned>& channels) {
    const std::span<const double> edges = result.histogram.bins().edges();
    std::string text = result.exactValues ? "bin,value" : "bin,low,high";
    for (const unsigned channel : channels) {
        const std::string& name = result.source.channels[channel];
        text += "," + csvText((name == "value" ? "count" : name) + (result.execution.reliable ? "" : " (unreliable)"));
    }
    text += "\n";
    const std::size_t bins = edges.size() - 1;
    for (std::size_t slot = 0; slot < bins + outsideNames.size(); ++slot) {
        std::string counts;
        bool any = false;
        for (const unsigned channel : channels) {
            counts += fmt::format(",{}", result.histogram.counters(channel)[slot]);
            any = any || result.histogram.counters(channel)[slot] != 0;
        }
        if (slot >= bins) {
            text += any ? fmt::format("{},{}{}\n", outsideNames.at(slot - bins), result.exactValues ? "" : ",", counts)
                        : "";
        } else if (!result.exactValues) {
            text +=
                fmt::format("{},{},{}{}\n", slot, number(edges[slot]).dump(), number(edges[slot + 1]).dump(), counts);
        } else if (any) {
            text += fmt::format("{},{}{}\n", slot, number(edges[slot]).dump(), counts);
        }
    }
    return text;
}

/// In eighths of a character. A bin that is not empty shows at least one.
std::string bar(std::uint64_t count, std::uint64_t tallest) {
    constexpr double width = 44;
    constexpr std::array parts{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    const auto eighths = count == 0 ? 0
                                    : static_cast<std::size_t>(std::ceil(8 * width * static_cast<double>(count) /
                                                                         static_cast<double>(tallest)));
    std::string text;
    for (std::size_t i = 0; i < eighths / 8; ++i) {
        text += "█";
    }
    return text + parts.at(eighths % 8);
}

std::string channelText(const Result& result, unsigned channel, unsigned binsPerRow) {
    const Histogram& histogram = result.histogram;
    const Summary& summary = result.summaries[channel];
    const std::uint64_t samples = histogram.samples(channel);
    std::string text = fmt::format("\n{}: {}", printable(result.source.channels[channel]), counted(samples, "sample"));
    if (summary.min && summary.max) {
        text += fmt::format(" from {} to {}, mean {}, standard deviation {}",
                            describeExtreme(summary.min->value, result.source.type, summary),
                            describeExtreme(summary.max->value, result.source.type, summary), readable(summary.mean),
                            readable(summary.standardDeviation()));
    }
    if (const std::optional<double> entropy = histogram.entropy(channel)) {
        text += fmt::format(", entropy {:.3f} bits", *entropy);
    }
    std::vector<std::pair<std::string, std::uint64_t>> groups;
    const std::span<const std::uint64_t> counts = histogram.counts(channel);
    for (unsigned first = 0; first < counts.size() && samples != 0; first += binsPerRow) {
        const unsigned end = std::min(first + binsPerRow, histogram.bins().size());
        groups.emplace_back(describeBins(result, first, end - 1),
                            std::reduce(counts.begin() + first, counts.begin() + end));
    }
    constexpr std::array labels{"below", "above", "NaN", "+infinity", "-infinity"};
    for (unsigned which = 0; which < labels.size(); ++which) {
        if (const std::uint64_t count = histogram.outside(channel, Outside{which}); count != 0) {
            groups.emplace_back(labels.at(which), count);
        }
    }
    std::uint64_t tallest = 0;
    for (const auto& group : groups) {
        tallest = std::max(tallest, group.second);
    }
    std::vector<TableRow> rows;
    rows.reserve(groups.size());
    for (const auto& [label, count] : groups) {
        rows.push_back({"", label, grouped(count), percent(static_cast<double>(count) / static_cast<double>(samples)),
                        bar(count, tallest)});
    }
    return text + "\n" + textTable(rows, "lrrrl");
}

std::string countText(const Result& result, const std::vector<unsigned>& channels) {
    const unsigned bins = result.histogram.bins().size();
    const auto binsPerRow = bins <= 40 ? 1 : static_cast<unsigned>(divideUp(bins, channels.size() == 1 ? 32 : 16));
    std::string text = fmt::format("{}: {}\n{}\n", printable(result.source.path), describeData(result.source),
                                   describeExecution(result.execution));
    if (!result.execution.reliable) {
        text += "UNRELIABLE: this method loses counts by design.\n";
    }
    if (binsPerRow > 1 && result.source.pixels != 0) {
        text +=
            fmt::format("{}, drawn {} to a row; --format csv lists each\n", counted(bins, "bin"), grouped(binsPerRow));
    }
    for (const unsigned channel : channels) {
        text += channelText(result, channel, binsPerRow);
    }
    return text;
}

} // namespace

std::vector<unsigned> chooseChannels(const DatasetInfo& info, const std::optional<std::string>& channel) {
    std::vector<unsigned> chosen;
    for (unsigned index = 0; index < info.channelCount(); ++index) {
        const std::string name = lowerCase(info.channels[index]);
        const std::string wanted = lowerCase(channel.value_or(name));
        if (wanted == name || wanted == name.substr(0, 1) || wanted == std::to_string(index)) {
            chosen.push_back(index);
        }
    }
    if (channel && chosen.size() != 1) {
        throw UsageError(fmt::format("--channel: '{}' does not name one channel of {}. Choose from: {}.", *channel,
                                     info.path, fmt::join(info.channels, ", ")));
    }
    return chosen;
}

std::string countReport(const Result& result, const std::vector<unsigned>& channels, ReportFormat format) {
    if (format == ReportFormat::Json) {
        return countJson(result, channels);
    }
    return format == ReportFormat::Csv ? countCsv(result, channels) : countText(result, channels);
}

} // namespace warptally

#include "engine/report/count_report.h"

#include "engine/core/errors.h"
#include "engine/core/wording.h"
#include "engine/report/count_table.h"
#include "engine/report/descriptions.h"
#include "engine/report/json.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <numeric>

namespace warptally {
namespace {

/// Null where it is not known exactly.
const Profile* exactProfile(const Result& result, unsigned channel) {
    const Analysis* const analysis = result.analysis.get();
    const bool known = analysis != nullptr && !analysis->estimated && channel < analysis->profiles.size() &&
                       !analysis->profiles[channel].percentiles.empty();
    return known ? &analysis->profiles[channel] : nullptr;
}

/// Those about any of `channels`.
std::vector<Finding> findingsFor(const Result& result, const std::vector<unsigned>& channels) {
    std::vector<Finding> findings = result.analysis ? result.analysis->findings : std::vector<Finding>();
    std::erase_if(findings, [&](const Finding& finding) {
        const std::vector<unsigned>& about = finding.selection.channels;
        return !about.empty() && std::ranges::find_first_of(about, channels) == about.end();
    });
    return findings;
}

Json channelJson(const Result& result, unsigned channel) {
    const Histogram& histogram = result.histogram;
    const std::span<const double> edges = histogram.bins().edges();
    Json places = Json::array();
    Json counts = Json::array();
    for (std::size_t bin = 0; bin < edges.size() - 1; ++bin) {
        if (const std::uint64_t count = histogram.counts(channel)[bin]; count != 0 || !result.exactValues) {
            places.push_back(exactNumber(edges[bin]));
            counts.push_back(count);
        }
    }
    if (!result.exactValues) {
        places.push_back(exactNumber(edges.back()));
    }
    Json json{{"name", result.source.channels[channel].name}, {"samples", histogram.samples(channel)}};
    json[result.exactValues ? "values" : "edges"] = std::move(places);
    json["counts"] = std::move(counts);
    for (unsigned which = 0; which < outsideNames.size(); ++which) {
        json[outsideNames.at(which)] = histogram.outside(channel, Outside{which});
    }
    const Summary& summary = result.summaries[channel];
    json["min"] = summary.min ? exactNumber(summary.min->value) : Json();
    json["max"] = summary.max ? exactNumber(summary.max->value) : Json();
    json["min_index"] = summary.min ? Json(summary.min->index) : Json();
    json["max_index"] = summary.max ? Json(summary.max->index) : Json();
    json["mean"] = summary.finite != 0 ? Json(static_cast<double>(summary.mean)) : Json();
    json["stddev"] = summary.finite != 0 ? Json(summary.standardDeviation()) : Json();
    const std::optional<Evenness> evenness = histogram.evenness(channel);
    json["entropy"] = evenness ? Json(evenness->entropy) : Json();
    json["chi_square"] = evenness ? Json(evenness->chiSquare) : Json();
    const Profile* const profile = exactProfile(result, channel);
    json["median"] = profile != nullptr ? exactNumber(profile->percentiles[medianIndex]) : Json();
    json["mode"] = profile != nullptr && profile->mode ? exactNumber(*profile->mode) : Json();
    json["percentiles"] = Json();
    for (std::size_t i = 0; profile != nullptr && i < perMilles.size(); ++i) {
        json["percentiles"][percentileName(i)] = exactNumber(profile->percentiles[i]);
    }
    return json;
}

std::string countJson(const Result& result, const std::vector<unsigned>& channels) {
    const DatasetInfo& info = result.source;
    const bool isOneRow = info.isFlat() && (info.height == 0 || !result.subset().roi);
    const bool hasPages = !isOneRow || info.height == 0;
    Json json{{"schema", 1},
              {"source",
               {{"path", info.path},
                {"format", info.format},
                {"type", nameOf(info.type)},
                {"width", isOneRow ? Json() : Json(info.width)},
                {"height", isOneRow ? Json() : Json(info.height)},
                {"pages", hasPages ? info.pages : 1},
                {"page", info.page || !hasPages ? Json(info.page.value_or(0)) : Json("all")},
                {"shape", result.execution.saved ? Json() : Json(shapeOf(info.axes))}}},
              {"method", result.execution.plan.method},
              {"device", result.execution.deviceName()},
              {"emulated", result.execution.emulated()},
              {"reliable", result.execution.reliable},
              {"open_end", result.histogram.bins().upperEnd() == UpperEnd::Open},
              {"notices", textsOf(result.notices)},
              {"findings", Json::array()},
              {"channels", Json::array()}};
    if (const std::optional<PixelRegion> roi = result.subset().roi) {
        json["source"]["roi"] = {roi->x, roi->y, roi->width, roi->height};
    }
    for (const Finding& finding : findingsFor(result, channels)) {
        json["findings"].push_back({{"kind", finding.kind},
                                    {"severity", severityNames.at(static_cast<std::size_t>(finding.severity))},
                                    {"title", finding.title},
                                    {"detail", finding.detail},
                                    {"samples", finding.samples != 0 ? Json(finding.samples) : Json()},
                                    {"pages", finding.pages}});
    }
    for (const Entry& entry : info.entries) {
        const bool isColumn = info.content == Content::Table;
        json["source"][isColumn ? "column" : "tensor"] = info.entry;
        json["source"][isColumn ? "columns" : "tensors"].push_back(
            isColumn ? Json(entry.name)
                     : Json{{"name", entry.name}, {"type", entry.type}, {"shape", shapeOf(entry.axes)}});
    }
    for (const unsigned channel : channels) {
        json["channels"].push_back(channelJson(result, channel));
    }
    return jsonText(json);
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
    std::string text =
        fmt::format("\n{}: {}", printable(result.source.channels[channel].name), counted(samples, "sample"));
    if (summary.min && summary.max) {
        text += fmt::format(" from {} to {}, mean {}, standard deviation {}",
                            describeExtreme(summary.min->value, result.source.type, summary),
                            describeExtreme(summary.max->value, result.source.type, summary),
                            describeMean(summary, result.source.type, 6), rounded(summary.standardDeviation(), 6));
    }
    if (const std::optional<Evenness> evenness = histogram.evenness(channel)) {
        text += fmt::format(", entropy {:.3f} bits, χ² {}", evenness->entropy, readable(evenness->chiSquare, 5));
    }
    if (const Profile* const profile = exactProfile(result, channel)) {
        const auto spelt = [&](Value value) { return describeExtreme(value, result.source.type, summary); };
        text += "\n  median " + spelt(profile->percentiles[medianIndex]) +
                (profile->mode ? ", mode " + spelt(*profile->mode) : "") + "; percentiles";
        for (std::size_t i = 0; i < perMilles.size(); ++i) {
            text += i == medianIndex ? "" : fmt::format("  {}%: {}", percentileName(i), spelt(profile->percentiles[i]));
        }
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
        text += fmt::format("{}, drawn {} to a row; CSV has each\n", counted(bins, "bin"), grouped(binsPerRow));
    }
    for (const unsigned channel : channels) {
        text += channelText(result, channel, binsPerRow);
    }
    const std::vector<Finding> findings = findingsFor(result, channels);
    text += findings.empty() ? "" : "\nFindings\n";
    for (const Finding& finding : findings) {
        text += fmt::format("  {} {}. {}\n", finding.severity == Severity::Warning ? '!' : '-',
                            printable(finding.title), printable(finding.detail));
    }
    return text;
}

} // namespace

std::vector<unsigned> chooseChannels(const DatasetInfo& info, const std::optional<std::string>& channel) {
    if (const auto named = std::ranges::find(info.channels, channel, &Channel::name); named != info.channels.end()) {
        return {static_cast<unsigned>(named - info.channels.begin())};
    }
    std::vector<unsigned> chosen;
    for (unsigned index = 0; index < info.channelCount(); ++index) {
        const std::string name = lowerCase(info.channels[index].name);
        const std::string wanted = lowerCase(channel.value_or(name));
        if (wanted == name || wanted == name.substr(0, 1) || wanted == std::to_string(index)) {
            chosen.push_back(index);
        }
    }
    if (channel && chosen.size() != 1) {
        throw UsageError(Option::Channel, fmt::format("'{}' does not name one channel of {}. Choose from: {}.",
                                                      *channel, info.path, fmt::join(namesOf(info.channels), ", ")));
    }
    return chosen;
}

std::string countReport(const Result& result, const std::vector<unsigned>& channels, ReportFormat format) {
    if (format == ReportFormat::Json) {
        return countJson(result, channels);
    }
    return format == ReportFormat::Csv ? countTable(result, channels, ',') : countText(result, channels);
}

} // namespace warptally

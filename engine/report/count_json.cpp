#include "engine/report/count_json.h"

#include "engine/report/json.h"

#include <numeric>

namespace warptally {
namespace {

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
    Json json{{"name", result.source.channels[channel].name},
              {"samples", histogram.samples(channel)},
              {"ignored", result.leftOut(channel)}};
    json[result.exactValues ? "values" : "edges"] = std::move(places);
    json["counts"] = std::move(counts);
    for (unsigned which = 0; which < outsideNames.size(); ++which) {
        json[outsideNames.at(which)] = histogram.outside(channel, Outside{which});
    }
    const Summary& summary = result.summaries[channel];
    const Json figures = summaryJson(summary);
    json["min"] = figures.at("min");
    json["max"] = figures.at("max");
    json["min_index"] = summary.min ? Json(summary.min->index) : Json();
    json["max_index"] = summary.max ? Json(summary.max->index) : Json();
    json["mean"] = figures.at("mean");
    if (bytesOf(result.source.type) == 8 && summary.finite != 0) { // Merging needs the digits that float64 drops.
        json["mean_remainder"] =
            static_cast<double>(summary.mean - static_cast<double>(summary.mean) + summary.meanRemainder);
    }
    json["stddev"] = figures.at("stddev");
    const std::optional<Evenness> evenness = histogram.evenness(channel);
    json["entropy"] = evenness ? Json(evenness->entropy) : Json();
    json["chi_square"] = evenness ? Json(evenness->chiSquare) : Json();
    const Profile* const profile = exactProfile(result, channel);
    json["median"] = profile != nullptr ? exactNumber(profile->percentiles[medianIndex]) : Json();
    json["mode"] = profile != nullptr && profile->mode ? exactNumber(*profile->mode) : Json();
    json["percentiles"] = profile != nullptr ? percentilesJson(profile->percentiles) : Json();
    if (const auto top = result.answers.top.find(channel); top != result.answers.top.end()) {
        json["distinct"] = top->second.distinct;
        json["top"] = Json::array();
        for (const auto& [value, count] : top->second.commonest) {
            json["top"].push_back({{"value", exactNumber(value)}, {"count", count}});
        }
    }
    if (const auto asked = result.answers.thresholds.find(channel); asked != result.answers.thresholds.end()) {
        const std::optional<Threshold>& cut = asked->second;
        json["threshold"] = !cut ? Json()
                                 : Json{{"value", exactNumber(cut->value)},
                                        {"at_or_below", cut->atOrBelow.samples},
                                        {"above", cut->above.samples},
                                        {"mean_at_or_below", orNull(cut->atOrBelow.mean)},
                                        {"mean_above", orNull(cut->above.mean)}};
        if (cut && cut->errors) {
            json["threshold"].update(
                {{"rms", cut->rms}, {"rms_error_8_bit", cut->errors->at(0)}, {"rms_error_4_bit", cut->errors->at(1)}});
        }
    }
    return json;
}

} // namespace

const Profile* exactProfile(const Result& result, unsigned channel) {
    const Analysis* const analysis = result.analysis.get();
    const bool known = analysis != nullptr && !analysis->estimated && channel < analysis->profiles.size() &&
                       !analysis->profiles[channel].percentiles.empty();
    return known ? &analysis->profiles[channel] : nullptr;
}

std::vector<Finding> findingsFor(const Result& result, const std::vector<unsigned>& channels) {
    std::vector<Finding> findings = result.analysis ? result.analysis->findings : std::vector<Finding>();
    std::erase_if(findings, [&](const Finding& finding) {
        const std::vector<unsigned>& about = finding.selection.channels;
        return !about.empty() && finding.kind != "transparent" &&
               std::ranges::find_first_of(about, channels) == about.end();
    });
    return findings;
}

std::vector<unsigned> reportedChannels(const Result& result) {
    std::vector<unsigned> channels(result.channel ? 1 : result.source.channelCount());
    std::iota(channels.begin(), channels.end(), result.channel.value_or(0));
    return channels;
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
    if (info.declared.significantBits != 0) {
        json["source"]["significant_bits"] = info.declared.significantBits;
    }
    if (info.files > 1) {
        json["source"]["files"] = info.files;
    }
    if (const Declared& declared = info.declared; declared.whiteLevel) {
        json["source"]["black_levels"] = declared.blackLevels;
        json["source"]["white_level"] = exactNumber(*declared.whiteLevel);
    }
    for (const Axis& axis : std::ranges::all_of(info.axes, &std::string::empty, &Axis::name) ? Axes() : info.axes) {
        json["source"]["axes"].push_back(axis.name);
    }
    if (!info.unit().empty()) {
        json["source"]["unit"] = info.unit();
    }
    for (const Finding& finding : findingsFor(result, channels)) {
        json["findings"].push_back(findingJson(finding));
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

} // namespace warptally

#include "engine/decoders/protocol.h"

#include <nlohmann/json.hpp>

namespace warptally {
namespace {

template <class T>
nlohmann::json listOfAtMostOne(const std::optional<T>& value) {
    return value ? nlohmann::json::array({*value}) : nlohmann::json::array();
}

template <class T>
std::optional<T> firstIn(const nlohmann::json& list) {
    return list.empty() ? std::nullopt : std::optional(list.at(0).get<T>());
}

std::vector<Diagnostic> noticesFrom(const nlohmann::json& texts) {
    const auto all = texts.get<std::vector<std::string>>();
    return {all.begin(), all.end()};
}

/// As text, because CBOR has no numbers of 64 significant bits.
nlohmann::json speltValue(const std::optional<Value>& value) {
    return value ? spell({*value, *value}) : "";
}

std::optional<Value> valueSpelt(const nlohmann::json& text) {
    const std::optional<ValueRange> range = valueRangeSpelt(text.get<std::string>());
    return range ? std::optional(range->low) : std::nullopt;
}

} // namespace

nlohmann::json messageOf(const DecoderListing& listing) {
    nlohmann::json entries = nlohmann::json::array();
    for (const Entry& entry : listing.entries) {
        nlohmann::json axes = nlohmann::json::array();
        for (const Axis& axis : entry.axes) {
            axes.push_back({axis.length, axis.role, axis.name, axis.labels});
        }
        entries.push_back(
            {entry.name, entry.type, axes, entry.layout, entry.countable, entry.holdsLabels, entry.problem});
    }
    return {{"entries", entries},
            {"locators", listing.locators},
            {"preferred", listOfAtMostOne(listing.preferred)},
            {"notices", textsOf(listing.notices)}};
}

DecoderListing listingFrom(const nlohmann::json& message) {
    DecoderListing listing{
        {}, message.at("locators"), firstIn<std::size_t>(message.at("preferred")), noticesFrom(message.at("notices"))};
    for (const nlohmann::json& entry : message.at("entries")) {
        Axes axes;
        for (const nlohmann::json& axis : entry.at(2)) {
            axes.push_back({axis.at(0), axis.at(1), axis.at(2), axis.at(3)});
        }
        listing.entries.push_back({entry.at(0), entry.at(1), axes, entry.at(3), entry.at(4), entry.at(5), entry.at(6)});
    }
    return listing;
}

nlohmann::json messageOf(const DatasetInfo& info) {
    const Declared& declared = info.declared;
    nlohmann::json channels = nlohmann::json::array();
    for (const Channel& channel : info.channels) {
        channels.push_back({channel.role, channel.name});
    }
    return {{"format", info.format},
            {"type", info.type},
            {"channels", channels},
            {"size", {info.pixels, info.width, info.height}},
            {"bits", info.storedBits},
            {"compressed", info.isCompressed},
            {"notices", textsOf(info.notices)},
            {"no data", declared.noData},
            {"scales", declared.scales},
            {"scaled", declared.scaledByDefault},
            {"prescaled", declared.isPrescaled},
            {"unit", declared.unit},
            {"blank", speltValue(declared.blank)},
            {"whole type", listOfAtMostOne(declared.wholeType)},
            {"filler", speltValue(declared.filler)},
            {"black", declared.blackLevels},
            {"white", listOfAtMostOne(declared.whiteLevel)}};
}

DatasetInfo infoFrom(const nlohmann::json& message) {
    const nlohmann::json& size = message.at("size");
    DatasetInfo info{"", message.at("format"), message.at("type"), {}, size.at(0), size.at(1), size.at(2)};
    for (const nlohmann::json& channel : message.at("channels")) {
        info.channels.emplace_back(channel.at(1).get<std::string>(), channel.at(0).get<ChannelRole>());
    }
    info.storedBits = message.at("bits");
    info.isCompressed = message.at("compressed");
    info.notices = noticesFrom(message.at("notices"));
    info.declared = {.noData = message.at("no data"),
                     .scales = message.at("scales"),
                     .scaledByDefault = message.at("scaled"),
                     .unit = message.at("unit"),
                     .blank = valueSpelt(message.at("blank")),
                     .wholeType = firstIn<SampleType>(message.at("whole type")),
                     .filler = valueSpelt(message.at("filler")),
                     .isPrescaled = message.at("prescaled"),
                     .blackLevels = message.at("black"),
                     .whiteLevel = firstIn<double>(message.at("white"))};
    return info;
}

} // namespace warptally

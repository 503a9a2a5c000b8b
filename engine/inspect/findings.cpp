#include "engine/core/wording.h"
#include "engine/inspect/finding_rules.h"

#include <fmt/format.h>

namespace warptally {
namespace {

void findNonFinite(const JudgedData& data, const char* kind, const char* what, std::initializer_list<Outside> slots,
                   std::vector<KeyRange> keys, Findings& found) {
    std::vector<unsigned> channels;
    std::uint64_t samples = 0;
    std::uint64_t all = 0;
    for (unsigned channel = 0; channel < data.info.channelCount(); ++channel) {
        const std::uint64_t before = samples;
        for (const Outside which :
             data.counts.channel.value_or(channel) == channel ? slots : std::initializer_list<Outside>()) {
            samples += data.counts.histogram.outside(channel, which);
        }
        channels.insert(channels.end(), samples != before ? 1 : 0, channel);
    }
    for (unsigned channel = 0; channel < data.info.channelCount() && samples != 0; ++channel) {
        all += data.counts.channel.value_or(channel) == channel ? data.counts.histogram.samples(channel) : 0;
    }
    if (samples != 0) {
        const std::string title = fmt::format("{} {} {}{}", counted(samples, "sample"), samples == 1 ? "is" : "are",
                                              what, data.among(channels));
        found.push_back(
            {kind, Severity::Warning, title,
             percent(static_cast<double>(samples) / static_cast<double>(all)) + " of all. No statistic covers them.",
             samples, data.selection(title, channels, std::move(keys))});
    }
}

void findInFiniteValues(const JudgedData& data, Value min, Value max, Findings& found) {
    const DatasetInfo& info = data.info;
    const std::uint64_t transparent = findTransparent(data, found);
    if (min == max) {
        found.push_back({"constant", Severity::Note,
                         fmt::format("Every {}sample is {}", isFloat(info.type) ? "finite " : "", data.spelt(min)),
                         "There is no other value."});
        return;
    }
    if (info.channels.front().role == ChannelRole::Index) {
        return; // The order of a palette means nothing.
    }
    if (data.isPlainBytes() && data.counts.values != nullptr) {
        found.push_back(characterOfBytes(*data.counts.values));
    } else if (!isFloat(info.type) && info.content != Content::Table && !(info.isScaled && info.declared.wholeType) &&
               !data.profiles.empty()) {
        findCodes(data, min, max, found);
    }
    if (info.declared.whiteLevel && data.counts.values != nullptr) {
        findLevels(data, found);
    }
    // Bytes are codes, and only those that pad a file say something by their number.
    const bool isAlpha = info.channelCount() > 1 && info.channels[data.measured.front()].role == ChannelRole::Alpha;
    if (!isAlpha && (!data.isPlainBytes() || max == 0xff)) {
        findPiles(data, true, transparent, found);
    }
    if (!isAlpha && (!data.isPlainBytes() || min == 0)) {
        findPiles(data, false, transparent, found);
    }
    if (bytesOf(info.type) > 1) {
        findOutliers(data, min, max, found);
    }
}

} // namespace

JudgedData::JudgedData(const CountedData& counted, const std::vector<Profile>& ofChannels)
    : counts(counted), info(counted.info), profiles(ofChannels) {
    for (unsigned channel = 0; channel < info.channelCount(); ++channel) {
        if (counts.channel ? channel == counts.channel
                           : info.channels[channel].role != ChannelRole::Alpha || info.channelCount() == 1) {
            measured.push_back(channel);
            all.append(counts.summaries[channel]);
        }
    }
}

std::string JudgedData::spelt(Value value) const {
    return describeValue(value, info.type);
}

std::string JudgedData::among(const std::vector<unsigned>& channels) const {
    const bool areAll = channels.size() >= (counts.channel ? info.channels.size() : measured.size());
    if (areAll || channels.size() > 2) {
        return areAll ? "" : " in " + counted(channels.size(), "channel");
    }
    const std::string first = " in " + printable(info.channels[channels.front()].name);
    return channels.size() == 1 ? first : first + " and " + printable(info.channels[channels.back()].name);
}

std::string JudgedData::shareOf(std::uint64_t samples, const std::vector<unsigned>& channels) const {
    std::uint64_t of = 0;
    for (const unsigned channel : channels) {
        of += counts.summaries[channel].finite == info.pixels ? info.pixels : counts.histogram.samples(channel);
    }
    return fmt::format("{}{}, or {}.", counted(samples, isPicture() && channels.size() == 1 ? "pixel" : "sample"),
                       channels.size() == 1 ? "" : " of " + counted(channels.size(), "channel"),
                       percent(static_cast<double>(samples) / static_cast<double>(of)));
}

std::vector<Finding> findingsOf(const CountedData& counts, const std::vector<Profile>& profiles) {
    const JudgedData data(counts, profiles);
    const SampleType type = counts.info.type;
    Findings found;
    if (isFloat(type)) {
        findNonFinite(data, "nan", "NaN", {kernels::NotANumber}, nanKeys(type), found);
        findNonFinite(data, "infinite", "infinite", {kernels::PlusInfinity, kernels::MinusInfinity}, infiniteKeys(type),
                      found);
    }
    const bool isFinite = isFloat(type) && found.empty() && data.all.finite != 0;
    if (data.all.min && data.all.max) {
        findInFiniteValues(data, data.all.min->value, data.all.max->value, found);
    }
    if (isFinite) {
        found.push_back({"finite", Severity::Good,
                         counts.info.leftOut.any() ? "Every counted sample is finite" : "Every sample is finite",
                         "No NaN and no infinity."});
    }
    std::ranges::stable_sort(found, std::greater{}, &Finding::severity);
    return found;
}

} // namespace warptally

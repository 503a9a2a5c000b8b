#include "engine/core/wording.h"
#include "engine/inspect/finding_rules.h"

#include <fmt/format.h>

#include <cmath>
#include <map>

namespace warptally {
namespace {

/// More than twice its neighbour, by more than chance would give in any of so many channels.
bool isPile(const Tail& tail, std::size_t channels) {
    const double deviations = 4 + std::log2(std::max(static_cast<double>(channels) / 4, 1.0));
    const auto inner = static_cast<double>(tail.inner);
    return static_cast<double>(tail.outer) >= 2 * inner + deviations * std::sqrt(inner) + 2;
}

/// Whether a picture can hold nothing beyond this value.
bool isLimit(const JudgedData& data, Value value) {
    return data.isPicture() && !isFloat(data.info.type) &&
           (value == valueOfKey(data.info.type, 0) || value == data.info.ceiling());
}

/// A measurement comes up to where it is clipped, and a mark for no data stands apart from all others.
bool isSentinel(SampleType type, const Tail& tail, Value end, Value otherEnd, std::uint64_t samples) {
    const Value gap = std::abs(end - tail.innerValue);
    const Value rest = std::abs(tail.innerValue - otherEnd);
    if (end < otherEnd) {
        return end < 0 && (tail.innerValue >= 0 || gap > rest);
    }
    // A few hot pixels on a dark frame reach the top of 16 bits too.
    return isNarrow(type) && !isFloat(type) ? bytesOf(type) == 2 && gap > 50 * rest && tail.outer >= samples / 100
                                            : gap > 10 * rest;
}

/// The range of all but the outliers, where those leave the rest less than a hundredth of the axis. Else empty.
ValueRange rangeWithoutOutliers(const JudgedData& data, Value min, Value max) {
    for (const std::size_t cut : {0, 1}) { // A thousandth at each end, or else a hundredth.
        ValueRange range{max, min};
        for (const unsigned channel : data.profiles.empty() ? std::vector<unsigned>() : data.measured) {
            if (const std::vector<Value>& percentiles = data.profiles[channel].percentiles; !percentiles.empty()) {
                range = {std::min(range.low, percentiles[cut]), std::max(range.high, percentiles.end()[-1 - cut])};
            }
        }
        if (range.low < range.high && 100 * (range.high - range.low) < max - min) {
            const Value unit = std::max(std::pow(10.0L, std::floor(std::log10(range.high - range.low)) - 1),
                                        isFloat(data.info.type) ? 0.0L : 1);
            return ValueRange{std::floor(range.low / unit) * unit, (std::floor(range.high / unit) + 1) * unit};
        }
    }
    return {};
}

} // namespace

std::uint64_t findTransparent(const JudgedData& data, Findings& found) {
    const DatasetInfo& info = data.info;
    Finding finding{"transparent", Severity::Warning, "Transparent pixels are counted", ""};
    const auto alpha = static_cast<unsigned>(std::ranges::find(info.channels, ChannelRole::Alpha, &Channel::role) -
                                             info.channels.begin());
    if (alpha < data.profiles.size() && info.channelCount() > 1 &&
        data.counts.summaries[alpha].min.value_or(Extreme{1}).value == 0) {
        finding.samples = data.profiles[alpha].bottom.outer;
        finding.selection = data.selection("Transparent", {alpha}, {keysOf(info.type, 0)});
        finding.selection.isOfTransparent = true;
    }
    // The channels are counted apart, so they give only the most pixels that can have a key's colour.
    const std::vector<Value>& keys = info.declared.colorKeys;
    for (std::size_t key = 0; data.counts.values != nullptr && key < keys.size(); key += info.channelCount()) {
        std::uint64_t most = info.pixels;
        for (unsigned channel = 0; channel < info.channelCount(); ++channel) {
            most = std::min(most, data.counts.values->countOf(channel, keysOf(info.type, keys[key + channel]).first));
        }
        finding.samples += most;
    }
    if (finding.samples != 0) {
        finding.detail = (keys.empty() || info.channelCount() == 1 ? "" : "At most ") +
                         data.shareOf(finding.samples, {0}) + " Their colours do not show.";
        finding.remedy = {Option::Ignore, "transparent"};
        found.push_back(finding);
    }
    return finding.samples;
}

/// Channels with the same news go into one finding.
void findPiles(const JudgedData& data, bool atTop, std::uint64_t transparent, Findings& found) {
    enum News { Limit, Pile, Sentinel };
    std::map<std::pair<News, Value>, Finding> alike;
    for (const unsigned channel : data.profiles.empty() ? std::vector<unsigned>() : data.measured) {
        const Summary& summary = data.counts.summaries[channel];
        const Profile& profile = data.profiles[channel];
        // With nothing between its ends, a channel is a mask.
        if (!summary.min || !summary.max || summary.finite <= profile.top.outer + profile.bottom.outer) {
            continue;
        }
        const auto [end, otherEnd] = atTop ? std::pair(summary.max->value, summary.min->value)
                                           : std::pair(summary.min->value, summary.max->value);
        if (atTop && end >= data.info.declared.whiteLevel.value_or(HUGE_VAL)) {
            continue; // The level's own finding tells.
        }
        const Tail& tail = atTop ? profile.top : profile.bottom;
        const Tail visible{tail.outer - std::min(tail.outer, transparent), tail.inner};
        const bool piled = isPile(visible, data.measured.size());
        if (piled || (isLimit(data, end) && visible.outer > summary.finite / 1000)) {
            Finding& finding = alike[{!piled                                                            ? Limit
                                      : isSentinel(data.info.type, tail, end, otherEnd, summary.finite) ? Sentinel
                                                                                                        : Pile,
                                      end}];
            finding.selection.channels.push_back(channel);
            finding.samples += tail.outer;
        }
    }
    Findings ends;
    for (const auto& [key, finding] : alike) {
        const auto [news, value] = key;
        const std::vector<unsigned>& channels = finding.selection.channels;
        const char* const ofPicture = atTop ? "Saturated at" : "Clipped at";
        const char* const ofOther = atTop ? "Pile-up at the top," : "Pile-up at the bottom,";
        const char* const ofPile = data.isPicture() ? ofPicture : ofOther;
        const std::string title = news == Sentinel ? data.spelt(value) + data.among(channels) + " may mean no data"
                                                   : fmt::format("{} {}{}", news == Pile ? ofPile : "Reaches",
                                                                 data.spelt(value), data.among(channels));
        ends.push_back(
            {news == Sentinel ? "sentinel" : std::string(news == Pile ? "pile_" : "at_") + (atTop ? "top" : "bottom"),
             news == Sentinel || (news == Pile && data.isPicture()) ? Severity::Warning : Severity::Note,
             title,
             data.shareOf(finding.samples, channels) +
                 (news == Sentinel ? " It stands apart from all other values." : ""),
             finding.samples,
             data.selection(title, channels, {keysOf(data.info.type, value)}),
             {},
             Remedy{Option::Ignore, spell({value, value}, data.info.type)}});
    }
    constexpr std::size_t mostNamed = 3;
    std::ranges::stable_sort(ends, std::greater{}, &Finding::samples);
    found.insert(found.end(), ends.begin(),
                 ends.begin() + static_cast<std::ptrdiff_t>(std::min(ends.size(), mostNamed)));
}

void findLevels(const JudgedData& data, Findings& found) {
    const Declared& declared = data.info.declared;
    const double white = declared.whiteLevel.value_or(0);
    const auto beyond = [&](Finding finding, const std::function<ValueRange(unsigned channel)>& rangeOf) {
        std::vector<unsigned> channels;
        KeyRange shown{};
        for (const unsigned channel : data.measured) {
            const std::uint64_t before = finding.samples;
            const KeyRange keys = keysIn(rangeOf(channel), data.info.type).value_or(KeyRange{1, 0});
            for (std::uint64_t key = keys.first; key <= keys.last; ++key) {
                finding.samples += data.counts.values->countOf(channel, key);
            }
            if (finding.samples != before) {
                shown = channels.empty() || keys.last < shown.last ? keys : shown;
                channels.push_back(channel);
            }
        }
        if (!channels.empty()) {
            finding.title += data.among(channels);
            finding.detail = data.shareOf(finding.samples, channels) + finding.detail;
            finding.selection = data.selection(finding.title, channels, {shown});
            found.push_back(finding);
        }
        return !channels.empty();
    };
    const double black = std::ranges::min(declared.blackLevels);
    if (!beyond({"white_level", Severity::Warning, "Saturated at the white level " + readable(white), ""},
                [&](unsigned) {
                    return ValueRange{white, HUGE_VALL};
                }) &&
        data.all.max && data.all.max->value > black) {
        found.push_back({"headroom", Severity::Good, "Nothing reaches the white level " + readable(white),
                         fmt::format("The brightest sample is {} of the way there from the black level, {}.",
                                     percent(static_cast<double>(data.all.max->value - black) / (white - black)),
                                     readable(black))});
    }
    beyond({"black_level", Severity::Note, "At or below the black level", " They hold only noise."},
           [&](unsigned channel) {
               return ValueRange{-HUGE_VALL, declared.blackLevels.at(
                                                 std::min<std::size_t>(channel, declared.blackLevels.size() - 1))};
           });
}

void findOutliers(const JudgedData& data, Value min, Value max, Findings& found) {
    const SampleType type = data.info.type;
    const Value mean = data.all.mean;
    const Value deviation = data.all.standardDeviation();
    const Value farthest = max - mean > mean - min ? max : min;
    const bool hasSentinel = std::ranges::count(found, "sentinel", &Finding::kind) != 0;
    const ValueRange range = hasSentinel ? ValueRange{} : rangeWithoutOutliers(data, min, max);
    const bool isFar = !data.isPicture() && deviation != 0 && std::abs(farthest - mean) > outlierDeviations * deviation;
    if (!isFar && range.low == range.high) {
        return;
    }
    const ValueRange usual =
        isFar ? ValueRange{mean - outlierDeviations * deviation, mean + outlierDeviations * deviation} : range;
    const kernels::Encoding& encoding = encodingOf(type);
    std::vector<KeyRange> keys;
    if (const auto inside = firstKeyFrom(type, static_cast<double>(usual.low)); inside > encoding.firstFinite) {
        keys.push_back({encoding.firstFinite, *inside - 1});
    }
    if (const auto beyond = firstKeyFrom(type, static_cast<double>(usual.high), true)) {
        keys.push_back({*beyond, encoding.lastFinite});
    }
    const std::string title =
        isFar ? fmt::format("Outliers, beyond {} σ", outlierDeviations) : "A few outliers stretch the range";
    Finding& finding =
        found.emplace_back(Finding{"outliers", isFar ? Severity::Warning : Severity::Note, title,
                                   fmt::format("The farthest is {}, at {} σ from the mean.", data.spelt(farthest),
                                               readable(std::abs(farthest - mean) / deviation, 3)),
                                   0, data.selection(title, data.measured, std::move(keys))});
    if (range.low < range.high) {
        finding.detail +=
            fmt::format(" Nearly all lie from {} to {}.", readable(range.low, 15), readable(range.high, 15));
        finding.remedy = {Option::Range, fmt::format("{:.15g}:{:.15g}", static_cast<double>(range.low),
                                                     static_cast<double>(range.high))};
    }
}

} // namespace warptally

#include "engine/inspect/findings.h"

#include "engine/core/wording.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>
#include <cmath>
#include <map>
#include <numeric>

namespace warptally {
namespace {

/// More than twice its neighbour, by more than chance would give in any of so many channels.
bool isPile(const Tail& tail, std::size_t channels) {
    const double deviations = 4 + std::log2(std::max(static_cast<double>(channels) / 4, 1.0));
    const auto inner = static_cast<double>(tail.inner);
    return static_cast<double>(tail.outer) >= 2 * inner + deviations * std::sqrt(inner) + 2;
}

Finding characterOfBytes(const ValueTable& values) {
    const Histogram each = values.binned(ValueTable::patternBins(SampleType::U8));
    const std::span<const std::uint64_t> counts = each.counts(0);
    const auto [entropy, chiSquare] = each.evenness(0).value_or(Evenness{});
    const std::string figures =
        fmt::format("{:.3f} bits a byte; χ² is {}, where chance gives about 255.", entropy, readable(chiSquare, 4));
    const std::uint64_t text =
        std::reduce(counts.begin() + ' ', counts.begin() + '~' + 1, counts['\t'] + counts['\n'] + counts['\r']);
    constexpr std::uint64_t fewestForChiSquare = 5 * 256;
    constexpr double rareChiSquare = 347.7; // Random bytes pass it once in 10,000 times.
    if (each.samples(0) >= fewestForChiSquare && chiSquare < rareChiSquare) {
        return {"random", Severity::Note, "As even as random or encrypted data", figures};
    }
    if (entropy > 7.5) {
        return {"compressed", Severity::Note, "Nearly random, like compressed data", figures};
    }
    if (const double share = static_cast<double>(text) / static_cast<double>(each.samples(0)); share > 0.95) {
        return {"text", Severity::Note, "It looks like text", percent(share) + " is printable ASCII."};
    }
    return {"structured", Severity::Note, "Far from random as a whole", figures};
}

class FindingRules {
public:
    FindingRules(const CountedData& counts, const std::vector<Profile>& profiles)
        : m_counts(counts), m_info(counts.info), m_profiles(profiles) {
        for (unsigned channel = 0; channel < m_info.channelCount(); ++channel) {
            if (m_info.channels[channel].role != ChannelRole::Alpha || m_info.channelCount() == 1) {
                m_measured.push_back(channel);
                m_all.append(counts.summaries[channel]);
            }
        }
    }

    std::vector<Finding> run() && {
        if (isFloat(m_info.type)) {
            nonFinite("nan", "NaN", {kernels::NotANumber}, nanKeys(m_info.type));
            nonFinite("infinite", "infinite", {kernels::PlusInfinity, kernels::MinusInfinity},
                      infiniteKeys(m_info.type));
        }
        if (m_all.min && m_all.max) {
            finiteValues(m_all.min->value, m_all.max->value);
        }
        if (isFloat(m_info.type) && m_info.pixels != 0 && pooled(m_counts.summaries).finite == m_info.samples()) {
            m_found.push_back({"finite", Severity::Good, "Every sample is finite", "No NaN and no infinity."});
        }
        std::ranges::stable_sort(m_found, std::greater{}, &Finding::severity);
        return std::move(m_found);
    }

private:
    bool isPicture() const { return !m_info.isFlat() && !m_info.isAmongArrays(); }
    bool isPlainBytes() const { return m_info.type == SampleType::U8 && m_info.isFlat() && m_info.channelCount() == 1; }
    std::string spelt(Value value) const { return describeValue(value, m_info.type); }

    ValueSelection selection(const std::string& title, std::vector<unsigned> channels,
                             std::vector<KeyRange> keys) const {
        return {title, m_info.type, std::move(channels), std::move(keys)};
    }

    std::string shareOf(std::uint64_t samples, std::size_t channels) const {
        const double share = static_cast<double>(samples) / static_cast<double>(m_info.pixels * channels);
        return fmt::format("{}{}, or {}.", counted(samples, isPicture() && channels == 1 ? "pixel" : "sample"),
                           channels == 1 ? "" : " of " + counted(channels, "channel"), percent(share));
    }

    /// " in red and blue", or nothing where there is no other channel.
    std::string among(const std::vector<unsigned>& channels) const {
        if (channels.size() >= m_measured.size() || channels.size() > 2) {
            return channels.size() >= m_measured.size() ? "" : " in " + counted(channels.size(), "channel");
        }
        const std::string first = " in " + printable(m_info.channels[channels.front()].name);
        return channels.size() == 1 ? first : first + " and " + printable(m_info.channels[channels.back()].name);
    }

    void finiteValues(Value min, Value max) {
        if (min == max) {
            m_found.push_back({"constant", Severity::Note,
                               fmt::format("Every {}sample is {}", isFloat(m_info.type) ? "finite " : "", spelt(min)),
                               "There is no other value."});
            return;
        }
        if (m_info.channels.front().role == ChannelRole::Index) {
            return; // The order of a palette means nothing.
        }
        if (isPlainBytes() && m_counts.values != nullptr) {
            m_found.push_back(characterOfBytes(*m_counts.values));
        } else if (!isFloat(m_info.type) && m_info.content != Content::Table && !m_profiles.empty()) {
            codes(min, max);
        }
        // Bytes are codes, and only those that pad a file say something by their number.
        if (!isPlainBytes() || max == 0xff) {
            ends(true);
        }
        if (!isPlainBytes() || min == 0) {
            ends(false);
        }
        if (!isPicture() && bytesOf(m_info.type) > 1) {
            outliers(min, max);
        }
    }

    void nonFinite(const char* kind, const char* what, std::initializer_list<Outside> tallies,
                   std::vector<KeyRange> keys) {
        std::vector<unsigned> channels;
        std::uint64_t samples = 0;
        for (unsigned channel = 0; channel < m_info.channelCount(); ++channel) {
            const std::uint64_t before = samples;
            for (const Outside which : tallies) {
                samples += m_counts.histogram.outside(channel, which);
            }
            channels.insert(channels.end(), samples != before ? 1 : 0, channel);
        }
        if (samples != 0) {
            const std::string title = fmt::format("{} {} {}{}", counted(samples, "sample"), samples == 1 ? "is" : "are",
                                                  what, among(channels));
            const double share = static_cast<double>(samples) / static_cast<double>(m_info.samples());
            m_found.push_back({kind, Severity::Warning, title, percent(share) + " of all. No statistic covers them.",
                               samples, selection(title, channels, std::move(keys))});
        }
    }

    /// Whether a picture can hold nothing beyond this value.
    bool isLimit(Value value) const {
        return isPicture() && !isFloat(m_info.type) &&
               (value == valueOfKey(m_info.type, 0) || value == m_info.ceiling());
    }

    /// Channels with the same news go into one finding.
    void ends(bool atTop) {
        constexpr std::size_t mostNamed = 3;
        std::map<std::pair<bool, Value>, Finding> alike;
        for (const unsigned channel : m_profiles.empty() ? std::vector<unsigned>() : m_measured) {
            const Summary& summary = m_counts.summaries[channel];
            const Profile& profile = m_profiles[channel];
            const Tail& tail = atTop ? profile.top : profile.bottom;
            const std::optional<Extreme>& end = atTop ? summary.max : summary.min;
            const bool piled = isPile(tail, m_measured.size());
            // With nothing between its ends, a channel is a mask.
            if (end && summary.finite > profile.top.outer + profile.bottom.outer &&
                (piled || (isLimit(end->value) && tail.outer > summary.finite / 1000))) {
                Finding& finding = alike[{piled, end->value}];
                finding.selection.channels.push_back(channel);
                finding.samples += tail.outer;
            }
        }
        std::vector<Finding> found;
        for (const auto& [news, finding] : alike) {
            const auto [piled, value] = news;
            const std::vector<unsigned>& channels = finding.selection.channels;
            const char* const ofPicture = atTop ? "Saturated at" : "Clipped at";
            const char* const ofOther = atTop ? "Pile-up at the top," : "Pile-up at the bottom,";
            const char* const ofPile = isPicture() ? ofPicture : ofOther;
            const std::string title = fmt::format("{} {}{}", piled ? ofPile : "Reaches", spelt(value), among(channels));
            found.push_back({std::string(piled ? "pile_" : "at_") + (atTop ? "top" : "bottom"),
                             piled && isPicture() ? Severity::Warning : Severity::Note, title,
                             shareOf(finding.samples, channels.size()), finding.samples,
                             selection(title, channels, {keysOf(m_info.type, value)})});
        }
        std::ranges::stable_sort(found, std::greater{}, &Finding::samples);
        found.resize(std::min(found.size(), mostNamed));
        m_found.insert(m_found.end(), found.begin(), found.end());
    }

    /// Which of its type's integers the data uses.
    void codes(Value min, Value max) {
        std::uint64_t step = 0;
        std::uint64_t gaps = 0;
        std::uint64_t usedBits = 0;
        for (const unsigned channel : m_measured) {
            // Each channel has its own start, and the lowest bits are unused only where no start uses them.
            const Value start = m_counts.summaries[channel].min.value_or(Extreme{}).value;
            usedBits |= m_profiles[channel].step | static_cast<std::uint64_t>(std::abs(start));
            step = std::gcd(step, m_profiles[channel].step);
            gaps = std::max(gaps, m_profiles[channel].gaps);
        }
        constexpr std::uint64_t few = 8;
        if (const std::uint64_t distinct = m_profiles[m_measured.front()].distinct;
            m_measured.size() == 1 && distinct != 0 && distinct <= few) {
            m_found.push_back({"few_values", Severity::Note, fmt::format("Only {} values occur", distinct),
                               "It may be a mask, or labels."});
            return;
        }
        constexpr std::uint64_t fewestForAPattern = 32;
        const bool isPattern = m_all.finite >= fewestForAPattern;
        const unsigned low = isPattern && usedBits != 0 ? static_cast<unsigned>(std::countr_zero(usedBits)) : 0;
        const auto magnitude = static_cast<std::uint64_t>(std::max(max, -min - 1));
        const auto high = static_cast<unsigned>(std::bit_width(magnitude)) + (min < 0 ? 1 : 0);
        const unsigned stored = m_info.bitsPerSample();
        const bool combed = (isPattern && step >> low > 1) || gaps != 0;
        if (high - low < stored) {
            const std::string zeros = low == 1 ? "The lowest bit is" : fmt::format("The lowest {} bits are", low);
            m_found.push_back({"bits", Severity::Note, fmt::format("{} of {} bits are in use", high - low, stored),
                               low != 0 ? zeros + " always 0."
                                        : fmt::format("Values run from {} to {}{}.", spelt(min), spelt(max),
                                                      min < 0 ? ", with a bit for the sign" : "")});
        } else {
            m_found.push_back({"bits", Severity::Good, fmt::format("All {} bits are in use", stored),
                               !combed && m_counts.values != nullptr
                                   ? "No gaps between common values."
                                   : fmt::format("Values run from {} to {}.", spelt(min), spelt(max))});
        }
        if (combed) {
            m_found.push_back({"gaps", Severity::Warning, "Gaps in the codes",
                               gaps == 0 ? fmt::format("Values are {} apart, as after scaling up.", grouped(step))
                                         : "Missing amid common values, as after a stretch: " + grouped(gaps) + "."});
        }
    }

    void outliers(Value min, Value max) {
        constexpr int far = outlierDeviations;
        const Value deviation = m_all.standardDeviation();
        const Value farthest = max - m_all.mean > m_all.mean - min ? max : min;
        if (std::abs(farthest - m_all.mean) <= far * deviation || deviation == 0) {
            return;
        }
        const kernels::Encoding& encoding = encodingOf(m_info.type);
        std::vector<KeyRange> keys;
        if (const auto inside = firstKeyFrom(m_info.type, static_cast<double>(m_all.mean - far * deviation));
            inside > encoding.firstFinite) {
            keys.push_back({encoding.firstFinite, *inside - 1});
        }
        if (const auto beyond = firstKeyFrom(m_info.type, static_cast<double>(m_all.mean + far * deviation), true)) {
            keys.push_back({*beyond, encoding.lastFinite});
        }
        const std::string title = fmt::format("Outliers, beyond {} σ", far);
        m_found.push_back({"outliers", Severity::Warning, title,
                           fmt::format("The farthest is {}, at {} σ from the mean.", spelt(farthest),
                                       readable(std::abs(farthest - m_all.mean) / deviation, 3)),
                           0, selection(title, m_measured, std::move(keys))});
    }

    const CountedData& m_counts;
    const DatasetInfo& m_info;
    const std::vector<Profile>& m_profiles;
    std::vector<unsigned> m_measured; ///< All channels but alpha, whose piles and gaps are meant.
    Summary m_all;
    std::vector<Finding> m_found;
};

} // namespace

std::vector<Finding> findingsOf(const CountedData& counts, const std::vector<Profile>& profiles) {
    return FindingRules(counts, profiles).run();
}

} // namespace warptally

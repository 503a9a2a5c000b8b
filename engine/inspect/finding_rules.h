// What the rules behind the findings share. Each rule appends what it finds.
#pragma once

#include "engine/inspect/findings.h"

namespace warptally {

struct JudgedData {
    JudgedData(const CountedData& counted, const std::vector<Profile>& ofChannels);

    const CountedData& counts;
    const DatasetInfo& info;
    const std::vector<Profile>& profiles; ///< For each channel, or none yet.
    std::vector<unsigned> measured; ///< The chosen channel, or else all but alpha, whose piles and gaps are meant.
    Summary all;                    ///< Of those.

    bool isPicture() const { return !info.isFlat() && !info.isAmongArrays(); }
    bool isPlainBytes() const { return info.type == SampleType::U8 && info.isFlat() && info.channelCount() == 1; }
    std::string spelt(Value value) const;
    /// " in red and blue", or nothing where there is no other channel.
    std::string among(const std::vector<unsigned>& channels) const;
    /// "144 pixels, or 6.3%."
    std::string shareOf(std::uint64_t samples, const std::vector<unsigned>& channels) const;
    ValueSelection selection(const std::string& title, std::vector<unsigned> channels,
                             std::vector<KeyRange> keys) const {
        return {title, info.type, std::move(channels), std::move(keys)};
    }
};

using Findings = std::vector<Finding>;

// In code_findings.cpp: which of its type's integers the data uses.
Finding characterOfBytes(const ValueTable& values);
void findCodes(const JudgedData& data, Value min, Value max, Findings& found);

// In end_findings.cpp: what lies at the ends of the range.
/// Returns how many pixels are transparent, at most.
std::uint64_t findTransparent(const JudgedData& data, Findings& found);
void findPiles(const JudgedData& data, bool atTop, std::uint64_t transparent, Findings& found);
/// For a sensor whose file gives its black and white levels.
void findLevels(const JudgedData& data, Findings& found);
void findOutliers(const JudgedData& data, Value min, Value max, Findings& found);

} // namespace warptally

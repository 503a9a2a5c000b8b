// What is learnt of a dataset once, whatever its bins.
#pragma once

#include "engine/run/chunk_feed.h"
#include "engine/run/sliced_count.h"

namespace warptally {

/// Whether every value is counted, so that any binning follows.
inline bool hasValueTable(const DatasetInfo& info) {
    return ValueTable::suits(info.type, info.channelCount());
}

struct DatasetStats {
    std::vector<Summary> summaries;
    std::shared_ptr<const ValueTable> values; ///< Where `hasValueTable`.

    Execution execution;                           ///< Of the count behind `values`.
    std::shared_ptr<const Analysis> analysis = {}; ///< Made with the first complete result of a channel, or of all.
    std::optional<unsigned> analyzedChannel = {};
};

/// Builds a DatasetStats as the chunks go by.
class StatsPass {
public:
    /// `valueCounter` counts the value table of a narrow type, with `settings`. With `earlier` statistics, that is
    /// all that is done again.
    StatsPass(const DatasetInfo& info, const ChunkFeed& feed, const Method& valueCounter, const Settings& settings,
              const std::optional<DatasetStats>& earlier);

    void add(const Chunk& chunk, Timing& timing, const std::function<void()>& afterSlice);
    /// Of the chunks so far.
    DatasetStats snapshot(Timing& timing);
    std::uint64_t summarizedPixels() const { return m_pixels; }
    std::uint64_t pixels() const { return m_values ? m_values->pixels() : m_pixels; }

private:
    bool extremesAreFinal() const;

    const DatasetInfo& m_info;
    Execution m_execution;
    std::unique_ptr<Summarizer> m_summarizer;
    std::vector<Summary> m_summaries;
    std::optional<SlicedCount> m_values;
    std::vector<std::uint64_t> m_flagged; ///< For each channel, where samples are flagged.
    std::uint64_t m_pixels = 0;
};

// In these, a null device is the CPU.
Execution executionOf(Plan plan, const Device* device);
std::unique_ptr<Summarizer> summarizerFor(Device* device);

} // namespace warptally

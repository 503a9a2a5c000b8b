// What is learnt of a dataset once, whatever its bins.
#pragma once

#include "engine/run/chunk_feed.h"
#include "engine/run/paced_count.h"

namespace warptally {

/// Whether every value is counted, so that any binning follows. With many channels those tables would not fit.
inline bool hasValueTable(const DatasetInfo& info) {
    return isNarrow(info.type) && info.channelCount() <= 1024;
}

struct Survey {
    std::vector<Summary> summaries;
    std::shared_ptr<const ValueTable> values; ///< Where `hasValueTable`.
    std::shared_ptr<const Preview> preview;
    Execution execution; ///< Of the count behind `values`.
};

/// Builds a Survey as the chunks go by.
class Surveyor {
public:
    /// `valueCounter` counts the value table of a narrow type, with `settings`. After an `earlier` survey, that is all
    /// that is done again.
    Surveyor(Dataset& dataset, const ChunkFeed& feed, const Method& valueCounter, const Settings& settings,
             bool withPreview, const std::optional<Survey>& earlier);

    void add(const Chunk& chunk, Timing& timing, const std::function<void()>& afterSlice);
    /// Of the chunks so far.
    Survey snapshot(Timing& timing);
    std::uint64_t pixels() const { return m_values ? m_values->pixels() : m_pixels; }

private:
    bool extremesAreFinal() const;
    void addToPreview(const Chunk& chunk);

    Dataset& m_dataset;
    Execution m_execution;
    std::unique_ptr<Summarizer> m_summarizer;
    std::vector<Summary> m_summaries;
    std::optional<PacedCount> m_values;
    std::optional<PreviewBuilder> m_preview;
    std::shared_ptr<const Preview> m_earlierPreview;
    std::uint64_t m_pixels = 0;
};

// In these, a null device is the CPU.
Execution executionOf(Plan plan, const Device* device);
std::unique_ptr<Summarizer> summarizerFor(Device* device);

} // namespace warptally

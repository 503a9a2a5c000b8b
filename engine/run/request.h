// What is asked of the engine, and what it answers.
#pragma once

#include "engine/core/bin_options.h"
#include "engine/core/count_index.h"
#include "engine/core/method.h"
#include "engine/core/value_table.h"
#include "engine/inspect/analysis.h"
#include "engine/inspect/answers.h"
#include "engine/run/source.h"

#include <filesystem>
#include <numeric>

namespace warptally {

/// Kilobytes of shared memory a block: without the opt-in, on Turing, and on GeForce cards since.
inline constexpr std::array sharedMemoryCaps{48U, 64U, 99U};

struct Request {
    Source source;
    BinOptions bins = {};
    std::string method = "auto";
    Settings settings = {};
    std::optional<int> device = {}; ///< Insists on this card.
    bool emulate = false;
    unsigned sharedKilobytes = 0; ///< Plans as for a card with this much shared memory a block. Zero is no cap.
    bool automaticBins = false;   ///< Default bins follow the grid that the values lie on.
    std::optional<ChannelChoice> channel = {}; ///< All are counted, but bins and findings are made for this one.
    unsigned reloads = 0;                      ///< Another number than in the last request opens the source afresh.

    bool operator==(const Request&) const = default;
};

/// Seconds. On a card, reading overlaps the other steps, so they can add up to more than the total.
struct Timing {
    double read = 0; ///< With decoding.
    double upload = 0;
    double count = 0;
    double download = 0;
    double total = 0;
    double start = 0; ///< Of CUDA, where this request had to start it.
};

/// Who counted, and how.
struct Execution {
    Plan plan;
    std::optional<DeviceProperties> device = {}; ///< Nothing for the CPU.
    Timing timing = {};
    bool reliable = true;
    bool rebinned = false; ///< The bins came from an earlier count of every value. The plan is that count's.

    bool saved = false; ///< The counts were read from a file.

    bool emulated() const { return device && device->emulated; }
    std::string deviceName() const { return device ? device->name : "CPU"; }
};

enum class Stage {
    Reading,      ///< A file is being decoded, and its size is not known yet. The result is that of its beginning.
    FindingRange, ///< The histogram is provisional: it covers only the start of the data, in bins that may change.
    Counting,
    Complete,
};

/// Tells a file that has changed.
struct FileStamp {
    std::uintmax_t size = 0;
    std::filesystem::file_time_type written;

    bool operator==(const FileStamp&) const = default;
};

/// A source without its subset, as it was when it was opened. Results of one opening share it.
struct SourceInfo {
    Source source;
    FileStamp stamp;
    DatasetInfo info;
};

struct Result {
    DatasetInfo source;
    Histogram histogram;
    std::vector<Summary> summaries;
    std::shared_ptr<const ValueTable> values; ///< For narrow types.

    Execution execution;
    std::vector<Diagnostic> notices;
    bool exactValues = false; ///< Each bin is one value: its lower edge.
    Stage stage = Stage::Complete;
    double progress = 1; ///< Of this stage.
    Request request = {};
    Interval extent = {};                          ///< Of the axis, before any zoom.
    std::shared_ptr<const Analysis> analysis = {}; ///< As far as the counts give it. Null for a partial result.
    std::shared_ptr<const SourceInfo> whole = {};  ///< Null for a saved result.
    std::vector<std::uint64_t> ignored = {};       ///< The samples of each channel that were left out; or none at all.
    std::optional<unsigned> channel = {};          ///< That the request chose.
    bool binsFollowGrid = false;                   ///< Automatic bins differ from the default ones.
    ValueGrid grid = {};                           ///< That the values lie on.
    /// For each channel, once `indexed` has made them.
    std::vector<CountIndex> indexes = {};
    Answers answers = {}; ///< For a report, where questions were asked.

    CountedData countedData() const { return {source, histogram, summaries, values.get(), channel}; }
    std::uint64_t leftOut(unsigned each) const { return each < ignored.size() ? ignored[each] : 0; }
    /// That were counted. It spares the sum over the bins where it can.
    std::uint64_t samples(unsigned each) const {
        return stage == Stage::Complete && execution.reliable && !execution.saved ? source.pixels - leftOut(each)
                                                                                  : sumOfCounters(each);
    }
    std::uint64_t sumOfCounters(unsigned each) const {
        const std::span outside = histogram.counters(each).last(kernels::OutsideSlots);
        return indexes.empty() ? histogram.samples(each)
                               : std::reduce(outside.begin(), outside.end(),
                                             indexes[each].sumBefore(histogram.counts(each), histogram.bins().size()));
    }
    /// Options that give these bins to whoever knows nothing of grids, channels and what is left out.
    BinOptions plainBins() const {
        return binsFollowGrid || channel || source.leftOut.any() || request.bins.zoom || request.bins.alsoCover
                   ? optionsFor(histogram.bins())
                   : request.bins;
    }
    Subset subset() const { return subsetOf(request.source); }
};

/// For a window, which must not read millions of bins on the thread that draws.
inline Result indexed(Result result) {
    result.indexes.clear();
    for (unsigned channel = 0; channel < result.histogram.channels(); ++channel) {
        result.indexes.emplace_back(result.histogram, channel);
    }
    return result;
}

} // namespace warptally

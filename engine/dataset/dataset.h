#pragma once

#include "engine/core/diagnostic.h"
#include "engine/core/sample_view.h"
#include "engine/core/value_range.h"
#include "engine/dataset/channel.h"
#include "engine/dataset/declared.h"
#include "engine/dataset/entry.h"
#include "engine/dataset/tiling.h"
#include "kernels/device/synthetic_recipe.h"

#include <memory>
#include <optional>
#include <variant>

namespace warptally {

/// Lines of a table's text, numbered from 1. In a request, what is left open follows from the text.
struct TableLines {
    std::optional<std::uint64_t> header = {}; ///< Zero where there is none.
    std::optional<std::uint64_t> first = {};  ///< Of the data.
    std::optional<std::uint64_t> last = {};

    bool operator==(const TableLines&) const = default;
};

struct DatasetInfo {
    std::string path;
    std::string format; ///< For JSON, such as "png" or "raw". What the program does depends on `content`.
    SampleType type = SampleType::U8;
    Channels channels = {ChannelRole::Unnamed};
    std::uint64_t pixels = 0; ///< The samples in each channel.
    std::uint64_t width = 0;  ///< Zero where the data has no rows.
    std::uint64_t height = 0; ///< Of one page. Where all pages are counted, their pixels follow one another.
    Content content = Content::Array;
    unsigned storedBits = 0;              ///< Where a sample has fewer bits than its type.
    std::uint64_t firstByte = 0;          ///< Raw data: where in the file it starts.
    std::vector<Diagnostic> notices = {}; ///< What a user should know about how it was read.
    Declared declared = {};
    bool isScaled = false;                ///< Its values are the physical ones of a declared scale.
    bool isCompressed = false;            ///< Each pass over it decodes it again.
    bool hasMaskBand = false;             ///< Its file has one, whether or not it is used.
    std::vector<ValueRange> noData = {};  ///< The values, as they are counted, that a subset is to leave out.
    LeftOut leftOut = {};                 ///< What a subset does leave out.
    TableLines lines = {};                ///< Of a table: those that were taken.
    std::optional<Tiling> tileOrder = {}; ///< Where its pixels come tile by tile: see `Dataset::byTiles`.

    // Which part of its file it is.
    std::vector<Entry> entries = {}; ///< None where the file does not name them.
    std::string entry = {};          ///< The name of the one that is counted.
    std::string entryNoun = "tensor";
    Axes axes = {}; ///< All of that entry's, in the roles that the selection gave them.
    Layout layout = Layout::Pages;
    std::uint64_t files = 1; ///< That are pooled. Pictures of one size are then its pages.
    /// The name of the pooled file that each page is of. Null for one file.
    std::shared_ptr<const std::vector<std::string>> fileOfPage = {};
    std::uint64_t pages = 1;
    std::optional<std::uint64_t> page = 0; ///< The one that is counted; nothing where all are.
    std::string savedFrom = {};            ///< Of a saved result: what was counted, for people to read.

    unsigned channelCount() const { return static_cast<unsigned>(channels.size()); }
    unsigned bitsPerSample() const { return storedBits != 0 ? storedBits : 8 * bytesOf(type); }
    /// The greatest finite value that a sample can have.
    Value ceiling() const;
    std::uint64_t pixelBytes() const { return channels.size() * bytesOf(type); }
    std::uint64_t samples() const { return pixels * channels.size(); }
    std::uint64_t bytes() const { return pixels * pixelBytes(); }
    SampleView view(const std::byte* data, std::uint64_t count, bool onDevice = false) const {
        return {data, type, channelCount(), count, 1, 0, onDevice, leftOut};
    }

    /// Whether its samples are the bytes of a file as they lie, so that a place in it is an offset.
    bool hasOffsets() const { return content == Content::Bytes && height == 0; }
    /// Whether it is one of several arrays, as of a model.
    bool isAmongArrays() const { return content == Content::Array && entries.size() > 1; }
    /// Whether it is a list of numbers, and no picture. An array that is counted whole has pages only to be looked at.
    bool isFlat() const { return height == 0 || (content == Content::Array && !page); }
    /// Whether its pixels come in Fortran order: page by page, then row by row, and last column by column.
    bool isColumnMajor() const { return layout == Layout::ColumnMajor && !page; }
    std::string unit() const { return isScaled || declared.scales.empty() ? declared.unit : ""; }
    bool hasTransparency() const {
        return !declared.colorKeys.empty() || std::ranges::count(channels, ChannelRole::Alpha, &Channel::role) != 0;
    }
    /// Whether it begins with red, green and blue.
    bool hasColors() const;
};

DatasetInfo pictureInfo(std::string path, std::string format, SampleType type, Channels channels, std::uint64_t width,
                        std::uint64_t height);

/// All samples of `entry`, as one channel.
DatasetInfo arrayInfo(std::string path, std::string format, SampleType type, const Entry& entry);

/// By its place; or by its name in any letter case, its first letter or its number.
using ChannelChoice = std::variant<unsigned, std::string>;
/// Throws UsageError.
unsigned channelIndex(const DatasetInfo& info, const ChannelChoice& choice);

/// Appends the axes of one page: its rows and columns, and its channels where there are several.
void addPixelAxes(DatasetInfo& info);

class Chunks;

/// A sequence of pixels, which need not fit in memory. One thread at a time may read them, unless it `mayBeShared`.
class Dataset {
public:
    explicit Dataset(DatasetInfo info) : m_info(std::move(info)) {}
    virtual ~Dataset() = default;

    const DatasetInfo& info() const { return m_info; }
    /// For whoever opens it, to say what the reader did not know.
    DatasetInfo& mutableInfo() { return m_info; }
    void addNotice(std::string notice) { m_info.notices.emplace_back(std::move(notice)); }

    /// Each has one channel, and a pixel for each of these. A subset leaves out the pixels where any is 0.
    std::vector<std::shared_ptr<Dataset>>& masks() { return m_masks; }

    /// Writes `count` pixels from `first` on: interleaved, in the machine's byte order. Throws FileError.
    virtual void read(std::uint64_t first, std::uint64_t count, std::byte* target) = 0;
    /// The same where `leftOut.flagged`, with a flag for each sample.
    virtual void readFlagged(std::uint64_t first, std::uint64_t count, std::byte* target, std::uint8_t* /*flags*/) {
        read(first, count, target);
    }
    /// Reads waste no work where they start and end on a multiple of this many pixels.
    virtual std::uint64_t granule() const { return 1; }
    /// Whether several threads may read at once, and any pixels cost the same.
    virtual bool readsAnywhere() const { return false; }
    /// Whether several threads may read at once, if only in turns.
    virtual bool mayBeShared() const { return readsAnywhere(); }
    /// All the pixels, where they are in memory already.
    virtual const std::byte* memory() const { return nullptr; }
    /// Where a device can make the samples itself.
    virtual const kernels::Recipe* recipe() const { return nullptr; }
    /// Of all samples of an array that is stored in chunks.
    virtual std::shared_ptr<Chunks> chunks() const { return nullptr; }
    /// The same pixels in another order, where to read them row by row would take much memory or decode them many
    /// times.
    virtual std::shared_ptr<Dataset> byTiles() const { return nullptr; }

private:
    DatasetInfo m_info;
    std::vector<std::shared_ptr<Dataset>> m_masks;
};

class MemoryDataset final : public Dataset {
public:
    /// Leaves the pixels for the caller to fill in.
    explicit MemoryDataset(DatasetInfo description);

    std::byte* row(std::uint64_t y) { return m_pixels.get() + y * info().width * info().pixelBytes(); }
    /// A copy, as a picture of its own.
    std::unique_ptr<MemoryDataset> topRows(std::uint64_t rows) const;
    void read(std::uint64_t first, std::uint64_t count, std::byte* target) override;
    bool readsAnywhere() const override { return true; }
    const std::byte* memory() const override { return m_pixels.get(); }

private:
    std::unique_ptr<std::byte[]> m_pixels;
};

} // namespace warptally

#pragma once

#include "engine/core/sample_view.h"
#include "kernels/device/synthetic_recipe.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace warptally {

/// One of the arrays of a safetensors or .npz file.
struct TensorInfo {
    std::string name;
    std::string type; ///< As `nameOf` gives it, or else as the file does.
    std::vector<std::uint64_t> shape = {};
    bool countable = true;
};

struct DatasetInfo {
    std::string path;
    std::string format; ///< Such as "png", "tiff", "npy" or "table"; or "raw", "synthetic" or "sample".
    SampleType type = SampleType::U8;
    std::vector<std::string> channels;
    std::uint64_t pixels = 0; ///< The samples in each channel.
    std::uint64_t width = 0;  ///< Zero where the data is no picture.
    std::uint64_t height = 0; ///< Of one page. Where all pages are counted, their pixels follow one another.
    std::uint64_t pages = 1;
    unsigned storedBits = 0;               ///< Where a sample has fewer bits than its type.
    std::uint64_t firstByte = 0;           ///< Raw data: where in the file it starts.
    std::vector<std::string> notices = {}; ///< What a user should know about how it was read.
    std::optional<std::uint64_t> page = 0; ///< The one that is counted; nothing where all are.
    std::vector<TensorInfo> tensors = {};
    std::string tensor = {};               ///< The name of the one that is counted.
    std::vector<std::string> columns = {}; ///< Of a table. Each has a name that `FileSource::column` takes.
    std::string column = {};               ///< The name of the one that is counted.

    /// That only one of several pages, tensors or columns is counted. The window shows that with its controls.
    std::vector<std::string> partNotices = {};
    std::string savedFrom = {}; ///< Of a saved result: what was counted, for people to read.

    unsigned channelCount() const { return static_cast<unsigned>(channels.size()); }
    unsigned bitsPerSample() const { return storedBits != 0 ? storedBits : 8 * bytesOf(type); }
    /// The greatest finite value that a sample can have.
    Value ceiling() const;
    std::uint64_t pixelBytes() const { return channels.size() * bytesOf(type); }
    std::uint64_t samples() const { return pixels * channels.size(); }
    std::uint64_t bytes() const { return pixels * pixelBytes(); }
    SampleView view(const std::byte* data, std::uint64_t count, bool onDevice = false) const {
        return {data, type, channelCount(), count, 1, 0, onDevice};
    }
};

/// Whether its samples are the bytes of a file as they lie, so that a place in it is an offset.
bool hasOffsets(const DatasetInfo& info);
/// Whether it is one of several arrays, as of a model. The images of a FITS file are listed alike, but are pictures.
bool isAmongArrays(const DatasetInfo& info);

DatasetInfo pictureInfo(std::string path, std::string format, SampleType type, std::vector<std::string> channels,
                        std::uint64_t width, std::uint64_t height);

/// Pixels in a row, which need not fit in memory. One thread at a time may read them.
class Dataset {
public:
    explicit Dataset(DatasetInfo info) : m_info(std::move(info)) {}
    virtual ~Dataset() = default;

    const DatasetInfo& info() const { return m_info; }
    void addNotice(std::string notice) { m_info.notices.push_back(std::move(notice)); }
    void addPartNotice(std::string notice) { m_info.partNotices.push_back(std::move(notice)); }
    void setPages(std::uint64_t pages, std::optional<std::uint64_t> chosen) {
        m_info.pages = pages;
        m_info.page = chosen;
    }

    /// Writes `count` pixels from `first` on: interleaved, in the machine's byte order. Throws FileError.
    virtual void read(std::uint64_t first, std::uint64_t count, std::byte* target) = 0;
    /// Reads waste no work where they start and end on a multiple of this many pixels.
    virtual std::uint64_t granule() const { return 1; }
    /// Whether several threads may read at once, and any pixels cost the same.
    virtual bool readsAnywhere() const { return false; }
    /// All the pixels, where they are in memory already.
    virtual const std::byte* memory() const { return nullptr; }
    /// Where a device can make the samples itself.
    virtual const kernels::Recipe* recipe() const { return nullptr; }

private:
    DatasetInfo m_info;
};

class MemoryDataset final : public Dataset {
public:
    /// Leaves the pixels for the caller to fill in.
    explicit MemoryDataset(DatasetInfo description);

    std::byte* row(std::uint64_t y) { return m_pixels.get() + y * info().width * info().pixelBytes(); }
    void read(std::uint64_t first, std::uint64_t count, std::byte* target) override;
    bool readsAnywhere() const override { return true; }
    const std::byte* memory() const override { return m_pixels.get(); }

private:
    std::unique_ptr<std::byte[]> m_pixels;
};

} // namespace warptally

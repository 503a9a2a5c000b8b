// Exact histograms of a file, of host memory and of device memory. It needs C++17, and none of CUDA's headers.
//
// A sample is in bin i when edge[i] <= x < edge[i + 1], compared exactly. Every sample lands in exactly one 64-bit
// counter: a bin, or one of those that Outside names.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

struct CUstream_st; // NOLINT(readability-identifier-naming): what a cudaStream_t points to.

#pragma GCC visibility push(default)

namespace warptally::api {

/// Every failure but std::bad_alloc. The message names the subject, the cause and what to do.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A wrong call.
class UsageError : public Error {
public:
    using Error::Error;
};

/// A file that is missing, unreadable or damaged.
class FileError : public Error {
public:
    using Error::Error;
};

/// A GPU that is missing, full or failing.
class DeviceError : public Error {
public:
    using Error::Error;
};

enum class SampleType { U8, I8, U16, I16, U32, I32, U64, I64, F16, BF16, F32, F64 };

template <class T>
constexpr SampleType sampleTypeOf() {
    if constexpr (std::is_same_v<T, float>) {
        return SampleType::F32;
    } else if constexpr (std::is_same_v<T, double>) {
        return SampleType::F64;
    } else {
        static_assert(std::is_integral_v<T> && sizeof(T) <= 8, "Name the SampleType of these samples.");
        constexpr int widthRank = sizeof(T) == 8 ? 3 : static_cast<int>(sizeof(T)) / 2;
        return static_cast<SampleType>(2 * widthRank + (std::is_signed_v<T> ? 1 : 0));
    }
}

/// Samples that stay the caller's. A pixel is one sample of each channel, interleaved.
struct Samples {
    template <class T>
    Samples(const T* first, std::uint64_t pixelCount, unsigned channelCount = 1)
        : Samples(first, sampleTypeOf<T>(), pixelCount, channelCount) {}
    Samples(const void* first, SampleType sampleType, std::uint64_t pixelCount, unsigned channelCount = 1)
        : data(first), type(sampleType), pixels(pixelCount), channels(channelCount) {}

    /// These samples as the first row of a picture, or of a region of one.
    Samples inRows(std::uint64_t rowCount, std::uint64_t bytesFromRowToRow) const {
        Samples picture = *this;
        picture.rows = rowCount;
        picture.stride = bytesFromRowToRow;
        return picture;
    }

    const void* data;
    SampleType type;
    std::uint64_t pixels; ///< In each row.
    unsigned channels;
    std::uint64_t rows = 1;
    std::uint64_t stride = 0; ///< Bytes from row to row.
};

/// Where samples go that equal the last edge: into the last bin, as in NumPy, or above it, as in CUB.
enum class UpperEnd { Closed, Open };

/// What is left unset follows from the type and the data.
struct Bins {
    /// The edges of numpy.linspace(low, high, binCount + 1).
    static Bins even(std::uint64_t binCount, double low, double high, UpperEnd end = UpperEnd::Closed) {
        return {binCount, std::pair(low, high), std::nullopt, end};
    }
    static Bins between(std::vector<double> risingEdges, UpperEnd end = UpperEnd::Closed) {
        return {std::nullopt, std::nullopt, std::move(risingEdges), end};
    }

    std::optional<std::uint64_t> count = {};
    std::optional<std::pair<double, double>> range = {};
    std::optional<std::vector<double>> edges = {}; ///< In place of `count` and `range`.
    UpperEnd upperEnd = UpperEnd::Closed;
};

struct Channel {
    std::string name; ///< As the file has it. Those of a buffer are numbered from 0.
    std::vector<std::uint64_t> counts;
    std::uint64_t below = 0;
    std::uint64_t above = 0;
    std::uint64_t notANumber = 0;
    std::uint64_t plusInfinity = 0;
    std::uint64_t minusInfinity = 0;
};

struct Histogram {
    SampleType type = SampleType::U8;
    std::vector<double> edges; ///< One more than there are bins. Channels share them.
    std::vector<Channel> channels;
    std::vector<std::string> notices; ///< What a user should know about how a file was read.
};

struct FileOptions {
    std::optional<SampleType> rawType = {}; ///< Counts the file's bytes as these samples, whatever its format.
    bool bigEndian = false;                 ///< Of raw samples.
    std::uint64_t offset = 0;               ///< Bytes before the first raw sample.
    unsigned channels = 1;                  ///< Of raw samples or of a tensor.
    std::uint64_t page = 0;
    std::optional<std::string> tensor = {};
    std::optional<std::string> column = {}; ///< Of a table: a name, or a number from 1.
};

/// Counts on the CPU or on the first card, whichever is likely to finish first, and on the CPU where the card fails.
/// What the file marks as no data is left out, and a notice says so.
Histogram countFile(const std::string& path, const Bins& bins = {}, const FileOptions& options = {});
/// The same, but it leaves nothing out and applies no scale.
Histogram countFileAsStored(const std::string& path, const Bins& bins = {}, const FileOptions& options = {});

/// Counts on all cores. The samples may have any alignment.
Histogram countOnHost(const Samples& samples, const Bins& bins = {});

/// On a device, each channel has its bins and then these counters.
enum class Outside { Below, Above, NotANumber, PlusInfinity, MinusInfinity };

/// 64-bit counters in device memory that stays the caller's.
struct Counters {
    Counters(unsigned long* first, std::size_t count) : data(first), size(count) {}
    Counters(unsigned long long* first, std::size_t count) : data(first), size(count) {}

    void* data;
    std::size_t size;
};

/// A cudaStream_t. Null is the legacy default stream, however the caller was compiled.
using Stream = CUstream_st*;

/// Counts device memory into device memory, on the card that was current when it was made.
///
/// Making and destroying one allocates and waits. `count` and `add` do neither, and a CUDA graph may capture them. Its
/// calls share scratch memory, so the card must run them one after another: streams that overlap need one each.
class DeviceHistogram {
public:
    /// `bins` must have a range or edges, except for 8-bit samples. `usualPixels` in a call tunes the launch, and
    /// limits nothing.
    DeviceHistogram(SampleType type, const Bins& bins, std::uint64_t usualPixels, unsigned channels = 1);
    DeviceHistogram(DeviceHistogram&& other) noexcept;
    DeviceHistogram& operator=(DeviceHistogram&& other) noexcept;
    ~DeviceHistogram();

    const std::vector<double>& edges() const;
    /// The counters that a call needs: for each channel in turn, its bins and five more.
    std::size_t size() const;
    std::size_t indexOf(std::size_t bin, unsigned channel = 0) const;
    std::size_t indexOf(Outside which, unsigned channel = 0) const;

    /// Queues work that replaces the counts. The samples must be aligned to their own size.
    void count(const Samples& samples, const Counters& counters, Stream stream = nullptr);
    /// Like `count`, but adds to what the counters hold.
    void add(const Samples& samples, const Counters& counters, Stream stream = nullptr);

private:
    class State;
    std::unique_ptr<State> m_state;
};

} // namespace warptally::api

#pragma GCC visibility pop

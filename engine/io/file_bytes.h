// What the readers of headers share: bytes, numbers in them, and the ways to refuse a file.
#pragma once

#include "engine/core/errors.h"
#include "engine/io/input_file.h"

#include <string_view>

namespace warptally {

/// For datasets that read one file together.
using SharedFile = std::shared_ptr<const InputFile>;

inline SharedFile share(InputFile file) {
    return std::make_shared<const InputFile>(std::move(file));
}

/// The most that is decoded in one piece: a picture that does not stream, or one row of a TIFF's strips or tiles.
inline constexpr std::uint64_t maxDecodedBytes = std::uint64_t{4} << 30;

/// Throws DecodeError past `maxDecodedBytes`, or past the memory that is free.
void requireDecodable(const std::string& path, std::uint64_t pixels, std::uint64_t pixelBytes);

/// Throws DecodeError where a file that may leave out parts of its data promises more than is plausible for its size.
void requirePlausible(const std::string& path, std::uint64_t promisedBytes, std::uint64_t storedBytes);

/// Fewer than `count` where the file ends first.
std::string bytesAt(const InputFile& file, std::uint64_t offset, std::uint64_t count);
/// Throws DecodeError past `maxDecodedBytes`, or past the memory that is free.
std::string wholeContent(const InputFile& file);

/// Whether `part` stands at `offset`, which may be past the end.
bool hasAt(std::string_view bytes, std::size_t offset, std::string_view part);
/// An unsigned number of `size` bytes. Those past the end read as zero.
std::uint64_t littleAt(std::string_view bytes, std::size_t offset, unsigned size);
std::uint64_t bigAt(std::string_view bytes, std::size_t offset, unsigned size);
/// The largest number where the product overflows, which no file is long enough for.
std::uint64_t cappedProduct(std::uint64_t a, std::uint64_t b);

[[noreturn]] void refuseCutShort(const InputFile& file, std::string_view format);
[[noreturn]] void refuseDamaged(const InputFile& file, std::string_view format, std::string_view cause);
/// For what is valid, and cannot be counted as stored. `what` follows "has".
[[noreturn]] void refuseFeature(const InputFile& file, std::string_view format, std::string_view what);
/// For a format whose optional library this build lacks.
[[noreturn]] void refuseWithout(const std::string& path, std::string_view format, std::string_view library);
/// Refuses the file as cut short unless it has `count` bytes from `offset` on.
void requireBytes(const InputFile& file, std::string_view format, std::uint64_t offset, std::uint64_t count);
void requireChannels(const InputFile& file, std::string_view format, std::uint64_t channels);

/// Serves many small reads that lie close together from one read of the file.
class FileWindow {
public:
    FileWindow(const InputFile& file, std::string_view format, std::uint64_t leastBytes)
        : m_file(file), m_format(format), m_leastBytes(leastBytes) {}

    /// Valid until the next call. Refuses the file as cut short unless it has them all.
    std::string_view bytes(std::uint64_t offset, std::uint64_t count);

private:
    const InputFile& m_file;
    std::string_view m_format;
    std::uint64_t m_leastBytes;
    std::string m_held;
    std::uint64_t m_start = 0;
};

/// Reads a file in order, through a buffer.
class ByteCursor {
public:
    static constexpr int end = -1;

    ByteCursor(const InputFile& file, std::string_view format, std::uint64_t offset, std::stop_token stop)
        : m_file(file), m_format(format), m_start(offset), m_stop(std::move(stop)) {}

    std::uint64_t position() const { return m_start + m_at; }
    int peek() { return m_at < m_buffer.size() || refill() ? static_cast<unsigned char>(m_buffer[m_at]) : end; }

    /// At the end, refuses the file as cut short.
    unsigned take() {
        if (peek() == end) {
            refuseCutShort(m_file, m_format);
        }
        return static_cast<unsigned char>(m_buffer[m_at++]);
    }

    std::string take(std::uint64_t count);
    void skip(std::uint64_t count);
    std::uint64_t little(unsigned size) { return littleAt(take(size), 0, size); }
    std::uint64_t big(unsigned size) { return bigAt(take(size), 0, size); }

private:
    bool refill();

    const InputFile& m_file;
    std::string_view m_format;
    std::uint64_t m_start;
    std::stop_token m_stop;
    std::string m_buffer;
    std::size_t m_at = 0;
};

} // namespace warptally

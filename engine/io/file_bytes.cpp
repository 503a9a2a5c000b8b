#include "engine/io/file_bytes.h"

#include "engine/core/platform.h"
#include "engine/core/sample_view.h"
#include "engine/core/wording.h"

#include <fmt/format.h>

namespace warptally {

void requireDecodable(const std::string& path, std::uint64_t pixels, std::uint64_t pixelBytes) {
    if (pixels > maxDecodedBytes / pixelBytes) {
        throw DecodeError(path, fmt::format("its header describes {} in one piece, past the limit of {} once decoded.",
                                            counted(pixels, "pixel"), byteSize(maxDecodedBytes)));
    }
    if (pixels * pixelBytes > platform::availableMemory()) {
        throw DecodeError(
            path, fmt::format("decoding it takes {}, more memory than is free.", byteSize(pixels * pixelBytes)));
    }
}

void requirePlausible(const std::string& path, std::uint64_t promisedBytes, std::uint64_t storedBytes) {
    // An absent TIFF tile of 512 × 512 doubles takes eight bytes of the file.
    const std::uint64_t most = std::max(std::min(cappedProduct(storedBytes, 256 << 10), std::uint64_t{64} << 30),
                                        cappedProduct(storedBytes, 1 << 10));
    if (promisedBytes > most) {
        throw DecodeError(path, fmt::format("it promises {} of samples, past the limit of {} for a file of its size.",
                                            byteSize(promisedBytes), byteSize(most)));
    }
}

std::string bytesAt(const InputFile& file, std::uint64_t offset, std::uint64_t count) {
    std::string bytes(std::min(count, file.size() - std::min(offset, file.size())), '\0');
    if (!bytes.empty()) {
        file.read(offset, std::as_writable_bytes(std::span(bytes)));
    }
    return bytes;
}

std::string wholeContent(const InputFile& file) {
    if (file.size() > maxDecodedBytes) {
        throw DecodeError(file.path(),
                          fmt::format("it has {}, past the limit of {} for a format that is read in one piece.",
                                      byteSize(file.size()), byteSize(maxDecodedBytes)));
    }
    requireDecodable(file.path(), file.size(), 1);
    return bytesAt(file, 0, file.size());
}

bool hasAt(std::string_view bytes, std::size_t offset, std::string_view part) {
    return offset <= bytes.size() && bytes.substr(offset).starts_with(part);
}

std::uint64_t littleAt(std::string_view bytes, std::size_t offset, unsigned size) {
    std::uint64_t value = 0;
    for (unsigned i = 0; i < size && offset + i < bytes.size(); ++i) {
        value |= std::uint64_t{static_cast<unsigned char>(bytes[offset + i])} << 8 * i;
    }
    return value;
}

std::uint64_t bigAt(std::string_view bytes, std::size_t offset, unsigned size) {
    std::uint64_t value = 0;
    for (unsigned i = 0; i < size; ++i) {
        value = value << 8 | littleAt(bytes, offset + i, 1);
    }
    return value;
}

std::uint64_t cappedProduct(std::uint64_t a, std::uint64_t b) {
    constexpr std::uint64_t most = ~std::uint64_t{0};
    return b != 0 && a > most / b ? most : a * b;
}

void refuseCutShort(const InputFile& file, std::string_view format) {
    throw DecodeError(file.path(),
                      fmt::format("this {} file is cut short: its header promises more than it holds.", format));
}

void refuseDamaged(const InputFile& file, std::string_view format, std::string_view cause) {
    throw DecodeError(file.path(), fmt::format("this {} file is damaged or of a kind that cannot be read ({}).", format,
                                               printable(cause)));
}

void refuseFeature(const InputFile& file, std::string_view format, std::string_view what) {
    throw DecodeError(file.path(), fmt::format("this {} file has {}, which cannot be read.", format, printable(what)));
}

void refuseWithout(const std::string& path, std::string_view format, std::string_view library) {
    throw DecodeError(path, fmt::format("reading {} needs {}, which this copy of WarpTally lacks. Install that "
                                        "library's development package, and build again.",
                                        format, library));
}

void requireBytes(const InputFile& file, std::string_view format, std::uint64_t offset, std::uint64_t count) {
    if (offset > file.size() || count > file.size() - offset) {
        refuseCutShort(file, format);
    }
}

void requireChannels(const InputFile& file, std::string_view format, std::uint64_t channels) {
    if (channels < 1 || channels > maxChannels) {
        throw DecodeError(file.path(), fmt::format("this {} file has {}, and there must be from 1 to {}.", format,
                                                   counted(channels, "channel"), grouped(maxChannels)));
    }
}

std::string_view FileWindow::bytes(std::uint64_t offset, std::uint64_t count) {
    requireBytes(m_file, m_format, offset, count);
    if (offset < m_start || offset + count > m_start + m_held.size()) {
        m_held = bytesAt(m_file, offset, std::max(count, m_leastBytes));
        m_start = offset;
    }
    return std::string_view(m_held).substr(offset - m_start, count);
}

std::string ByteCursor::take(std::uint64_t count) {
    requireBytes(m_file, m_format, position(), count);
    std::string bytes;
    while (bytes.size() < count && peek() != end) {
        const std::size_t piece = std::min(count - bytes.size(), m_buffer.size() - m_at);
        bytes.append(m_buffer, m_at, piece);
        m_at += piece;
    }
    return bytes;
}

void ByteCursor::skip(std::uint64_t count) {
    requireBytes(m_file, m_format, position(), count);
    if (count <= m_buffer.size() - m_at) {
        m_at += count;
        return;
    }
    m_start = position() + count;
    m_at = 0;
    m_buffer.clear();
}

bool ByteCursor::refill() {
    throwIfStopped(m_stop);
    m_start += m_buffer.size();
    m_at = 0;
    // Many callers want only a header, so the buffer starts small.
    m_buffer = bytesAt(m_file, m_start, std::clamp<std::size_t>(4 * m_buffer.size(), 256, 256 << 10));
    return !m_buffer.empty();
}

} // namespace warptally

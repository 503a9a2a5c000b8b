#pragma once

#include "engine/io/input_file.h"

#include <tiffio.h>

#include <exception>

namespace warptally {

/// One libtiff handle on one directory of a file, with its own position, so that each thread can have one. JPEG data is
/// decoded to RGB. Failures are exceptions.
class TiffHandle {
public:
    TiffHandle(const InputFile& file, std::uint64_t directory);
    TiffHandle(const TiffHandle&) = delete;
    TiffHandle& operator=(const TiffHandle&) = delete;
    ~TiffHandle();

    TIFF* get() const { return m_tiff; }
    /// Its offset.
    std::uint64_t directory() const { return m_directory; }

    template <class T>
    T field(std::uint32_t tag, T fallback) const {
        T value{};
        return TIFFGetFieldDefaulted(m_tiff, tag, &value) == 1 ? value : fallback;
    }

    /// Fills all of `target` from a strip or tile.
    void decode(std::uint32_t piece, std::span<std::byte> target);
    /// Fills `target` with one row of a strip. Rows must come in order, from the strip's first.
    void decodeRow(std::uint32_t row, std::uint16_t plane, std::span<std::byte> target);

private:
    static tmsize_t onRead(thandle_t self, void* target, tmsize_t size);
    static toff_t onSeek(thandle_t self, toff_t offset, int whence);
    void redirectHeader(std::span<std::byte> bytes) const;
    void require(bool succeeded) const;

    const InputFile& m_file;
    std::uint64_t m_directory;
    std::string m_header; ///< As libtiff is to see it.
    std::uint64_t m_position = 0;
    bool m_passedEnd = false;
    std::exception_ptr m_readFailure;
    TIFF* m_tiff = nullptr;
};

} // namespace warptally

#pragma once

#include "engine/formats/tiff/patches.h"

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

    /// Decodes a strip or tile into `target`, which has its size. What is wanted of it is a rectangle at its top left,
    /// whose last row ends `wantedBytes` into it. All of that is written.
    void decode(std::uint32_t piece, std::span<std::byte> target, std::size_t wantedBytes);
    /// Fills `target` with one row of a strip. Rows must come in order, from the strip's first.
    void decodeRow(std::uint32_t row, std::uint16_t plane, std::span<std::byte> target);

private:
    static tmsize_t onRead(thandle_t self, void* target, tmsize_t size);
    static toff_t onSeek(thandle_t self, toff_t offset, int whence);
    void open();
    void decodeUnchecked(std::uint32_t piece, std::span<std::byte> target);
    void inflate(std::uint32_t piece, std::span<std::byte> target);
    std::size_t sampleBytes() const;
    void require(bool succeeded) const;

    const InputFile& m_file;
    std::uint64_t m_directory;
    std::vector<TiffPatch> m_patches;
    std::uint64_t m_position = 0;
    bool m_passedEnd = false;
    std::exception_ptr m_readFailure;
    TIFF* m_tiff = nullptr;
};

} // namespace warptally

#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace warptally::kernels {

/// Samples in a device's memory, aligned to their own width. Each row starts with the first channel.
struct SampleRows {
    const std::byte* data = nullptr;
    unsigned sampleBytes = 1;
    unsigned channels = 1;
    std::uint64_t rowLength = 0; ///< In samples.
    std::uint64_t rows = 1;
    std::uint64_t stride = 0; ///< From row to row, in samples.

    std::uint64_t size() const { return rowLength * rows; }
};

/// No launch sees more samples than this. So 32-bit indexes and counters cannot overflow inside a kernel.
inline constexpr std::uint64_t maxLaunchSamples = (std::uint64_t{1} << 31) - 1;

/// Calls `visit` with consecutive pieces of whole pixels, none empty and none larger than `most` samples.
template <class Visit>
void forEachPiece(const SampleRows& all, std::uint64_t most, Visit visit) {
    if (all.size() == 0) {
        return;
    }
    const std::uint64_t lengthAtOnce = std::min(all.rowLength, most / all.channels * all.channels);
    const std::uint64_t rowsAtOnce = std::max<std::uint64_t>(most / all.rowLength, 1);
    for (std::uint64_t row = 0; row < all.rows; row += rowsAtOnce) {
        for (std::uint64_t column = 0; column < all.rowLength; column += lengthAtOnce) {
            SampleRows piece = all;
            piece.data += (row * all.stride + column) * all.sampleBytes;
            piece.rowLength = std::min(lengthAtOnce, all.rowLength - column);
            piece.rows = std::min(rowsAtOnce, all.rows - row);
            visit(piece);
        }
    }
}

} // namespace warptally::kernels

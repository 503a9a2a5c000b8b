#include "engine/dataset/interleave.h"

#include "engine/core/parallel.h"
#include "kernels/runtime/encoding.h"

#include <cstring>

namespace warptally {
namespace {

constexpr std::size_t squareSide = 8;

/// Through registers, so that memory is read and written a row of the square at a time.
template <class Word>
void transposeSquare(const std::byte* source, std::size_t sourceStride, std::byte* target, std::size_t targetStride) {
    using Row [[gnu::vector_size(squareSide * sizeof(Word))]] = Word;
    Row rows[squareSide]; // NOLINT(modernize-avoid-c-arrays): a template argument would lose the attribute.
    for (std::size_t i = 0; i < squareSide; ++i) {
        std::memcpy(&rows[i], source + i * sourceStride, sizeof(Row));
    }
    for (int round = 0; round < 3; ++round) {
        Row mixed[squareSide]; // NOLINT(modernize-avoid-c-arrays)
        for (std::size_t i = 0; i < squareSide / 2; ++i) {
            const Row a = rows[i];
            const Row b = rows[i + squareSide / 2];
            mixed[2 * i] = Row{a[0], b[0], a[1], b[1], a[2], b[2], a[3], b[3]};
            mixed[2 * i + 1] = Row{a[4], b[4], a[5], b[5], a[6], b[6], a[7], b[7]};
        }
        std::memcpy(&rows, &mixed, sizeof rows);
    }
    for (std::size_t i = 0; i < squareSide; ++i) {
        std::memcpy(target + i * targetStride, &rows[i], sizeof(Row));
    }
}

} // namespace

void interleave(const std::byte* planar, std::size_t planes, std::uint64_t pixels, unsigned sampleBytes,
                std::byte* target) {
    // The pixels of a piece stay in the cache while each plane gives its samples.
    const std::uint64_t piece = roundUp(divideUp(128 << 10, planes * sampleBytes), 64);
    const auto interleavePiece = [&](std::uint64_t first, std::uint64_t count) {
        kernels::withWord(sampleBytes, [=]<class Word>(Word) {
            const auto from = [=](std::size_t plane, std::uint64_t pixel) {
                return planar + (plane * pixels + pixel) * sizeof(Word);
            };
            const auto to = [=](std::size_t plane, std::uint64_t pixel) {
                return target + (pixel * planes + plane) * sizeof(Word);
            };
            const std::size_t squared = planes / squareSide * squareSide;
            const std::uint64_t squaresEnd = first + count / squareSide * squareSide;
            for (std::size_t plane = 0; plane < squared; plane += squareSide) {
                for (std::uint64_t pixel = first; pixel < squaresEnd; pixel += squareSide) {
                    transposeSquare<Word>(from(plane, pixel), pixels * sizeof(Word), to(plane, pixel),
                                          planes * sizeof(Word));
                }
            }
            for (std::size_t plane = 0; plane < planes; ++plane) {
                for (std::uint64_t pixel = plane < squared ? squaresEnd : first; pixel < first + count; ++pixel) {
                    std::memcpy(to(plane, pixel), from(plane, pixel), sizeof(Word));
                }
            }
        });
    };
    pixels <= piece ? interleavePiece(0, pixels) : parallelPieces(pixels, piece, interleavePiece);
}

} // namespace warptally

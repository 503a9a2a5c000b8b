// The input of one launch: rows of samples, each with a run of aligned 16-byte vectors and some leftovers at its ends.
#pragma once

#include "kernels/device/dialect.cuh"
#include "kernels/runtime/sample_rows.h"

namespace warptally::kernels::WARPTALLY_BUILD {

inline constexpr unsigned vectorBytes = 16;

template <class Word>
inline constexpr unsigned perVector = vectorBytes / sizeof(Word);

/// A sample, and its place in its row, which tells its channel.
template <class Word>
struct Sample {
    Word bits;
    unsigned column;
};

template <class Word>
struct Vector {
    uint4 bits;
    unsigned column; ///< Of its first sample.

    __device__ __forceinline__ unsigned quarter(unsigned i) const {
        return i < 2 ? (i == 0 ? bits.x : bits.y) : (i == 2 ? bits.z : bits.w);
    }

    /// With a constant `i` this is a register or one byte permutation.
    __device__ __forceinline__ Word operator[](unsigned i) const {
        if constexpr (sizeof(Word) == 8) {
            return Word{quarter(2 * i + 1)} << 32 | quarter(2 * i);
        } else if constexpr (sizeof(Word) == 1) {
            return static_cast<Word>(__byte_perm(quarter(i / 4), 0, 0x4440 + i % 4));
        } else {
            return static_cast<Word>(quarter(i * sizeof(Word) / 4) >> (i * sizeof(Word) % 4 * 8));
        }
    }
};

struct Samples {
    Span<const std::byte> memory;
    std::size_t stride = 0; ///< In samples, as are the other lengths.
    unsigned rows = 0;
    unsigned rowLength = 0;
    unsigned firstHead = 0; ///< Samples before the first row's first vector.
    unsigned vectorsPerRow = 0;
    unsigned leftoversPerRow = 0;

    WARPTALLY_HOST_DEVICE unsigned size() const { return rows * rowLength; }
    WARPTALLY_HOST_DEVICE unsigned vectors() const { return rows * vectorsPerRow; }
    WARPTALLY_HOST_DEVICE unsigned leftovers() const { return rows * leftoversPerRow; }

    template <class Word>
    __device__ __forceinline__ Sample<Word> at(unsigned row, unsigned column) const {
        return {memory.as<const Word>()[row * stride + column], column};
    }

    /// Sample `i` of `size()`.
    template <class Word>
    __device__ __forceinline__ Sample<Word> sample(unsigned i) const {
        const unsigned row = rows == 1 ? 0 : i / rowLength;
        return at<Word>(row, i - row * rowLength);
    }

    /// Vector `i` of `vectors()`. The load is marked as streaming, because nothing reads it twice.
    template <class Word>
    __device__ __forceinline__ Vector<Word> vector(unsigned i) const {
        unsigned column = firstHead + i * perVector<Word>;
        std::size_t rowStart = 0;
        if (rows != 1) {
            const unsigned row = i / vectorsPerRow;
            column = headOf<Word>(row) + (i - row * vectorsPerRow) * perVector<Word>;
            rowStart = row * stride;
        }
        return {__ldcs(&memory.as<const uint4>((rowStart + column) * sizeof(Word))[0]), column};
    }

    /// Sample `i` of those that the vectors hold.
    template <class Word>
    __device__ __forceinline__ Sample<Word> inVectors(unsigned i) const {
        const unsigned row = i / (vectorsPerRow * perVector<Word>);
        return at<Word>(row, headOf<Word>(row) + i - row * vectorsPerRow * perVector<Word>);
    }

    /// Of byte samples: 32-bit word `i` of the `4 * vectors()` that the vectors hold.
    __device__ __forceinline__ unsigned quarterOfBytes(unsigned i) const {
        const unsigned row = rows == 1 ? 0 : i / (4 * vectorsPerRow);
        const std::size_t start = rows == 1 ? firstHead : row * stride + headOf<std::uint8_t>(row);
        return __ldcs(&memory.as<const unsigned>(start)[i - row * 4 * vectorsPerRow]);
    }

    /// Leftover `i` of `leftovers()`: the samples that no vector covers.
    template <class Word>
    __device__ __forceinline__ Sample<Word> leftover(unsigned i) const {
        const unsigned row = i / leftoversPerRow;
        const unsigned place = i - row * leftoversPerRow;
        return at<Word>(row, place < headOf<Word>(row) ? place : place + vectorsPerRow * perVector<Word>);
    }

private:
    template <class Word>
    __device__ __forceinline__ unsigned headOf(unsigned row) const {
        return (firstHead - row * static_cast<unsigned>(stride)) % perVector<Word>;
    }
};

/// `piece` has between 1 and `maxLaunchSamples` samples.
inline Samples samplesOf(const SampleRows& piece) {
    const bool gapless = piece.rows == 1 || piece.stride == piece.rowLength;
    const unsigned inVector = vectorBytes / piece.sampleBytes;
    Samples samples;
    samples.memory = {piece.data, ((piece.rows - 1) * piece.stride + piece.rowLength) * piece.sampleBytes};
    samples.stride = gapless ? 0 : piece.stride;
    samples.rows = static_cast<unsigned>(gapless ? 1 : piece.rows);
    samples.rowLength = static_cast<unsigned>(gapless ? piece.size() : piece.rowLength);
    samples.firstHead = (0 - reinterpret_cast<std::uintptr_t>(piece.data)) % vectorBytes / piece.sampleBytes;
    // Every row gets as many vectors as the worst aligned row holds.
    const unsigned longestHead = samples.stride % inVector == 0 ? samples.firstHead : inVector - 1;
    samples.vectorsPerRow = (samples.rowLength - lesser(longestHead, samples.rowLength)) / inVector;
    samples.leftoversPerRow = samples.rowLength - samples.vectorsPerRow * inVector;
    return samples;
}

} // namespace warptally::kernels::WARPTALLY_BUILD

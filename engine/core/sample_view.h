#pragma once

#include "engine/core/sample_type.h"

#include <algorithm>
#include <cstring>

namespace warptally {

/// As many as a TIFF can have.
inline constexpr unsigned maxChannels = 65535;

/// Word `index` of `data`, whatever its alignment.
template <class Word>
Word wordAt(const std::byte* data, std::size_t index) {
    Word word;
    std::memcpy(&word, data + index * sizeof word, sizeof word);
    return word;
}

/// Which samples are no part of the result. Methods count them like any others, and they are subtracted afterwards.
struct LeftOut {
    /// Every finite sample that is left out has this value, given by its `Encoding::rankOf`.
    std::optional<std::uint64_t> rank = {};
    bool flagged = false; ///< Samples that count may have that value too, so only flags tell them apart.
    bool nan = false;

    bool any() const { return rank || nan; }
    /// The rank that a pass can skip without a look at any flags.
    std::optional<std::uint64_t> skippable() const { return flagged ? std::nullopt : rank; }
};

/// Interleaved samples that somebody else owns: any length, and in host memory any alignment.
struct SampleView {
    const std::byte* data = nullptr;
    SampleType type = SampleType::U8;
    unsigned channels = 1;
    std::uint64_t width = 0; ///< Pixels in a row. A pixel is one sample of each channel.
    std::uint64_t rows = 1;
    std::uint64_t stride = 0; ///< Bytes from row to row.
    bool onDevice = false;    ///< Then `data` and `stride` are multiples of the sample's size.
    LeftOut leftOut = {};
    const std::uint8_t* flags = nullptr; ///< Of a run in host memory that is `flagged`: 1 for each sample left out.

    std::uint64_t pixelBytes() const { return std::uint64_t{channels} * bytesOf(type); }
    std::uint64_t pixels() const { return width * rows; }
    std::uint64_t samples() const { return pixels() * channels; }
    std::uint64_t bytes() const { return pixels() * pixelBytes(); }

    /// At most `count` pixels of one row, from column `first` on.
    SampleView run(std::uint64_t first, std::uint64_t count, std::uint64_t row = 0) const {
        return {data + row * stride + first * pixelBytes(),
                type,
                channels,
                std::min(count, width - first),
                1,
                0,
                onDevice,
                leftOut,
                flags != nullptr ? flags + first * channels : nullptr};
    }

    /// Of a run in host memory.
    template <class Word>
    bool isLeftOut(std::uint64_t sample, const kernels::Encoding& encoding) const {
        const Word rank = encoding.rankOf(wordAt<Word>(data, sample));
        const bool isNan = encoding.isFloat() && (rank < encoding.firstFinite - 1 || rank > encoding.lastFinite + 1);
        return (flags != nullptr ? flags[sample] != 0 : leftOut.skippable() == rank) || (leftOut.nan && isNan);
    }

    /// At most `count` pixels from pixel `first` on: whole rows where they start there and fit, and otherwise a run.
    SampleView slice(std::uint64_t first, std::uint64_t count) const {
        SampleView part = run(first % width, count, first / width);
        if (part.width == width) {
            part.rows = std::min(count / width, rows - first / width);
            part.stride = stride;
        }
        return part;
    }

    /// Calls `visit` with the runs that make up `count` pixels from pixel `first` on, counted row by row.
    template <class Visit>
    void forEachRun(std::uint64_t first, std::uint64_t count, Visit visit) const {
        for (const std::uint64_t end = std::min(first + count, pixels()); first < end;) {
            const SampleView part = run(first % width, end - first, first / width);
            visit(part);
            first += part.width;
        }
    }

    SampleView as(SampleType other) const {
        SampleView view = *this;
        view.type = other;
        return view;
    }
};

} // namespace warptally

// Where the samples of a WAV, Wave64 or AIFF lie. libsndfile believes a length of zero, and reads what there is of a
// file that is cut short.
#pragma once

#include "engine/io/input_file.h"

#include <string_view>

namespace warptally {

enum class WaveCodec { Other, Integers, Floats };

struct SoundChunk {
    std::uint64_t offset = 0; ///< Of the first sample.
    std::uint64_t bytes = 0;
    bool givesLength = true;    ///< Not so where it was written to a pipe, or never closed. It then runs to the end.
    std::uint64_t leftover = 0; ///< The bytes after it that are no chunks.
    bool bigEndian = false;

    // From the format chunk, which an AIFF does not have.
    WaveCodec codec = WaveCodec::Other;
    bool extensible = false;
    std::uint64_t channels = 0;
    std::uint64_t bits = 0;
    std::uint64_t frameBytes = 0;

    /// Its samples are said to have three bytes, and take four.
    bool padsTo32Bits() const { return bits > 16 && bits <= 24 && frameBytes == 4 * channels; }
};

bool isWave64(std::string_view head);

/// Throws DecodeError where the file is cut short.
SoundChunk soundChunkOf(const InputFile& file);

} // namespace warptally

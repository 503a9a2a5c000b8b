// Where the samples of a WAV or AIFF lie. libsndfile believes a length of zero, and reads what there is of a file that
// is cut short.
#pragma once

#include "engine/data/input_file.h"

namespace warptally {

struct SoundChunk {
    std::uint64_t offset = 0; ///< Of the first sample.
    std::uint64_t bytes = 0;
    bool givesLength = true;    ///< Not so where it was written to a pipe, or never closed. It then runs to the end.
    std::uint64_t leftover = 0; ///< The bytes after it that are no chunks.
    bool padsTo32Bits = false;  ///< Its samples are said to have three bytes, and take four.
};

/// Throws DecodeError where the file is cut short.
SoundChunk soundChunkOf(const InputFile& file);

} // namespace warptally

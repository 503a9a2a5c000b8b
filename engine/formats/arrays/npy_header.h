// The header of a NumPy array, in a file of its own or in an archive.
#pragma once

#include "engine/dataset/array_view.h"
#include "engine/io/input_file.h"

namespace warptally {

struct NpyHeader {
    TensorLayout layout;
    bool bigEndian = false;
    std::uint64_t bytes = 0; ///< Of the header itself.
    std::string otherType;   ///< Set where the type is none that can be counted.
};

/// `take` gives the next bytes of the array, or fewer at its end. `file` is for messages. Throws DecodeError.
NpyHeader readNpyHeader(const InputFile& file, const std::function<std::string(std::uint64_t count)>& take);

} // namespace warptally

// Samples of a type that is not counted as it is stored: 8-bit floats, and quantised blocks.
#pragma once

#include "engine/dataset/dataset.h"

namespace warptally {

/// So many bytes stand for so many samples.
struct BlockCode {
    SampleType type;
    unsigned bytes;
    unsigned samples;
    void (*decode)(const std::uint8_t* codes, std::uint64_t blocks, std::byte* target);
};

/// By PyTorch's name, such as "float8_e4m3fn". Each such value is exactly an f16. Null for any other name.
const BlockCode* float8Named(std::string_view name);

/// `codes` has the bytes of whole blocks, as u8.
std::unique_ptr<Dataset> openCoded(DatasetInfo info, std::unique_ptr<Dataset> codes, const BlockCode& code);

} // namespace warptally

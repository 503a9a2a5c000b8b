// The types of a GGUF tensor. Their numbers and layouts are those of the ggml library.
#pragma once

#include "engine/formats/arrays/coded_samples.h"

namespace warptally {

struct GgmlType {
    std::uint32_t number;
    std::string_view name;
    /// Quantised types give f32. Without a decoder, a block of one sample is plain, and any other cannot be counted.
    BlockCode code;
};

/// Null where it is not known.
const GgmlType* ggmlType(std::uint64_t number);

} // namespace warptally

// HDF5 and Zarr need not store every chunk of an array.
#pragma once

#include "engine/dataset/dataset.h"

namespace warptally {

/// Throws DecodeError where an array promises more samples or chunks than is plausible for what is stored of it.
void requireMostlyStored(const DatasetInfo& info, const Tiling& tiling, std::uint64_t storedBytes);
std::string missingChunksNotice(std::uint64_t missing, std::uint64_t chunks, Value fill, SampleType type);

} // namespace warptally

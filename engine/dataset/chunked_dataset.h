#pragma once

#include "engine/dataset/chunks.h"

namespace warptally {

/// The pixels of an array in C order, with one of its axes as their channels. Its tiles are read on all cores, so
/// `chunks` must allow that.
std::unique_ptr<Dataset> openChunked(DatasetInfo info, std::shared_ptr<Chunks> chunks,
                                     std::optional<std::size_t> channelAxis = {});

} // namespace warptally

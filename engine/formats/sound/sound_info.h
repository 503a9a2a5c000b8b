// What the readers of sound say alike.
#pragma once

#include "engine/core/wording.h"
#include "engine/dataset/stored_samples.h"

namespace warptally {

inline Channels soundChannels(std::uint64_t count) {
    return count == 2 ? Channels{Channel("left"), Channel("right")} : numberedChannels(count);
}

inline void noteSoundExtent(DatasetInfo& info, bool givesLength, std::uint64_t leftoverBytes) {
    if (leftoverBytes != 0) {
        info.notices.emplace_back("Left over after the sound, and not counted: " + counted(leftoverBytes, "byte") +
                                  ".");
    }
    if (!givesLength) {
        info.notices.emplace_back("This file does not give its length, so it is counted to its end.");
    }
}

} // namespace warptally

// What the readers of sound say alike.
#pragma once

#include "engine/dataset/dataset.h"
#include "engine/formats/leftover.h"

namespace warptally {

inline Channels soundChannels(std::uint64_t count) {
    return count == 2 ? Channels{Channel("left"), Channel("right")} : numberedChannels(count);
}

inline void noteSoundExtent(DatasetInfo& info, bool givesLength, std::uint64_t leftoverBytes) {
    if (leftoverBytes != 0) {
        info.notices.emplace_back(leftoverNotice("the sound", leftoverBytes));
    }
    if (!givesLength) {
        info.notices.emplace_back("This file does not give its length, so it is counted to its end.");
    }
}

} // namespace warptally

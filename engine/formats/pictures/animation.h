#pragma once

#include "engine/dataset/container.h"

namespace warptally {

/// Each frame is a page, and says whether it is `partial`.
template <class Frame>
Container containerOfFrames(const std::vector<Frame>& frames, const OpenPage& open) {
    return containerOfPages({{frames.size()}}, [frames, open](std::uint64_t page) {
        std::shared_ptr<Dataset> picture = open(page);
        if (frames[page].partial) {
            picture->addNotice("A frame covers only a part of the picture. What it stores is counted, not what shows.");
        }
        return picture;
    });
}

} // namespace warptally

#pragma once

#include <cstddef>
#include <string>

namespace warptally::kernels {

inline constexpr unsigned warpLanes = 32;
inline constexpr unsigned maxBlockThreads = 1024;

/// All that launch planning knows of a card.
struct DeviceProperties {
    std::string name;
    int major = 0;
    int minor = 0;
    unsigned smCount = 0;
    unsigned threadsPerSm = 0;
    unsigned blocksPerSm = 0;
    unsigned registersPerSm = 0;
    std::size_t sharedPerSm = 0;
    std::size_t sharedPerBlock = 0; ///< With the opt-in to the large size.
    std::size_t sharedReserved = 0; ///< What the driver takes for each block.
    std::size_t l2Bytes = 0;
    std::size_t memoryBytes = 0;
    bool emulated = false;
    int index = 0; ///< Among this machine's cards.

    bool operator==(const DeviceProperties&) const = default;
};

} // namespace warptally::kernels

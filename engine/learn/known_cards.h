#pragma once

#include "engine/core/method.h"

namespace warptally {

/// From the GTX 580 to the H100, with what occupancy depends on. The figures are NVIDIA's.
inline const std::vector<DeviceProperties>& knownCards() {
    constexpr std::size_t kb = 1024;
    // Compute capability; SMs; an SM's threads, blocks, registers and shared memory; a block's most, and the driver's.
    static const std::vector<DeviceProperties> cards{{"GTX 580", 2, 0, 16, 1536, 8, 32768, 48 * kb, 48 * kb, 0},
                                                     {"GTX 680", 3, 0, 8, 2048, 16, 65536, 48 * kb, 48 * kb, 0},
                                                     {"GTX 980", 5, 2, 16, 2048, 32, 65536, 96 * kb, 48 * kb, 0},
                                                     {"GTX 1080", 6, 1, 20, 2048, 32, 65536, 96 * kb, 48 * kb, 0},
                                                     {"V100", 7, 0, 80, 2048, 32, 65536, 96 * kb, 96 * kb, 0},
                                                     {"RTX 2080 Ti", 7, 5, 68, 1024, 16, 65536, 64 * kb, 64 * kb, 0},
                                                     {"A100", 8, 0, 108, 2048, 32, 65536, 164 * kb, 163 * kb, kb},
                                                     {"RTX 3090", 8, 6, 82, 1536, 16, 65536, 100 * kb, 99 * kb, kb},
                                                     {"RTX 4090", 8, 9, 128, 1536, 24, 65536, 100 * kb, 99 * kb, kb},
                                                     {"H100", 9, 0, 132, 2048, 32, 65536, 228 * kb, 227 * kb, kb}};
    return cards;
}

} // namespace warptally

// Zeroing the result inside the kernel that counts. A separate launch for it takes a tenth of the time that a whole
// photograph does.
#pragma once

#include "kernels/device/private_counts.cuh"

namespace warptally::kernels::WARPTALLY_BUILD {

/// Block 0 zeroes the result, and the others wait for that only when they are ready to add to it. Like CUB's scans,
/// this relies on blocks being started in order. Every thread makes the three calls, in this order.
struct LateReset {
    /// One block does the zeroing, so it pays only for a small result.
    static constexpr unsigned mostSlots = 8192;

    Span<unsigned> zeroedRound;
    unsigned round = 0; ///< Zero where this launch adds to earlier counts.

    /// A barrier must follow.
    __device__ __forceinline__ void zero(const Counts& out) const {
        if (round != 0 && blockIdx.x == 0) {
            clear(out, static_cast<unsigned>(out.size));
        }
    }

    __device__ __forceinline__ void announce() const {
        if (round != 0 && blockIdx.x == 0 && threadIdx.x == blockDim.x - 1) {
            storeRelease(&zeroedRound[0], round);
        }
    }

    /// After the next barrier the block may add to the result.
    __device__ __forceinline__ void await() const {
        while (round != 0 && blockIdx.x != 0 && threadIdx.x == 0 && loadAcquire(&zeroedRound[0]) != round) {
        }
    }
};

} // namespace warptally::kernels::WARPTALLY_BUILD

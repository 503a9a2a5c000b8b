// Integer arithmetic that host and device code share.
#pragma once

#include <cstdint>

#ifdef __CUDACC__
#define WARPTALLY_HOST_DEVICE __host__ __device__ __forceinline__
#else
#define WARPTALLY_HOST_DEVICE inline
#endif

namespace warptally {

WARPTALLY_HOST_DEVICE constexpr std::uint64_t divideUp(std::uint64_t value, std::uint64_t divisor) {
    return value / divisor + (value % divisor == 0 ? 0 : 1);
}

WARPTALLY_HOST_DEVICE constexpr std::uint64_t roundUp(std::uint64_t value, std::uint64_t multiple) {
    return divideUp(value, multiple) * multiple;
}

// std::min and std::max take references, which device code cannot form to constants.
template <class T>
WARPTALLY_HOST_DEVICE constexpr T lesser(T a, T b) {
    return b < a ? b : a;
}

template <class T>
WARPTALLY_HOST_DEVICE constexpr T greater(T a, T b) {
    return a < b ? b : a;
}

} // namespace warptally

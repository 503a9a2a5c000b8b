// Float arithmetic that rounds alike on the host and on the device. The host proves a lookup right, so the device must
// not fuse what the host did not.
#pragma once

#include "kernels/runtime/arithmetic.h"

#include <cmath>
#include <type_traits>

namespace warptally::kernels {

template <class Float>
WARPTALLY_HOST_DEVICE Float roundedProduct(Float a, Float b) {
#ifdef __CUDA_ARCH__
    if constexpr (sizeof(Float) == 4) {
        return __fmul_rn(a, b);
    } else {
        return __dmul_rn(a, b);
    }
#else
    return a * b;
#endif
}

/// NaN gives `low`.
WARPTALLY_HOST_DEVICE float clamped(float value, float low, float high) {
#ifdef __CUDA_ARCH__
    return fminf(fmaxf(value, low), high);
#else
    return lesser(greater(low, value), high);
#endif
}

/// The greatest f64 that is not above a 64-bit integer.
template <class Integer>
WARPTALLY_HOST_DEVICE double roundedDown(Integer value) {
#ifdef __CUDA_ARCH__
    return std::is_signed_v<Integer> ? __ll2double_rd(value) : __ull2double_rd(value);
#else
    const auto nearest = static_cast<double>(value);
    return nearest > static_cast<long double>(value) ? std::nextafter(nearest, -HUGE_VAL) : nearest;
#endif
}

} // namespace warptally::kernels

#include "engine/cpu/simd.h"

namespace warptally {

Simd bestSimd() {
#ifdef WARPTALLY_X86
    if (__builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("avx512vbmi") &&
        __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq")) {
        return Simd::Avx512;
    }
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) {
        return Simd::Avx2;
    }
#endif
    return Simd::Portable;
}

const char* nameOf(Simd simd) {
    if (simd == Simd::Portable) {
        return "portable";
    }
    return simd == Simd::Avx2 ? "AVX2" : "AVX-512";
}

} // namespace warptally

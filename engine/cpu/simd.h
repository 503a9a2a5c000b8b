// The vector instructions of this processor, found when the program runs.
#pragma once

#if defined(__x86_64__) && defined(__GNUC__)
#define WARPTALLY_X86
#define WARPTALLY_AVX2 __attribute__((target("avx2,bmi2,popcnt")))
#define WARPTALLY_AVX512                                                                                               \
    __attribute__((target("avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi,avx512vbmi2,bmi2,popcnt")))
#endif

namespace warptally {

/// AVX-512 means Ice Lake's, with its byte instructions.
enum class Simd { Portable, Avx2, Avx512 };

Simd bestSimd();
const char* nameOf(Simd simd);

#ifdef WARPTALLY_X86
template <class Work>
WARPTALLY_AVX2 __attribute__((flatten)) void withAvx2(const Work& work) {
    work();
}

template <class Work>
WARPTALLY_AVX512 __attribute__((flatten)) void withAvx512(const Work& work) {
    work();
}
#endif

/// Calls a copy of `work` whose loops the compiler has vectorised for `simd`, which must not be beyond `bestSimd`.
template <class Work>
void withSimd([[maybe_unused]] Simd simd, const Work& work) {
#ifdef WARPTALLY_X86
    if (simd != Simd::Portable) {
        return simd == Simd::Avx2 ? withAvx2(work) : withAvx512(work);
    }
#endif
    work();
}

} // namespace warptally

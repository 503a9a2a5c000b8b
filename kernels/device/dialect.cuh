// Kernels are ordinary CUDA, except that they reach memory through Span. Under nvcc that is a plain pointer; under the
// host compiler the emulator sees every access. WARPTALLY_BUILD names the namespace that keeps the two builds apart.
#pragma once

#include "kernels/runtime/arithmetic.h"
#include "kernels/runtime/device_properties.h"

#include <cstddef>

#ifdef __CUDACC__
#define WARPTALLY_BUILD native
#else
#define WARPTALLY_BUILD emulated
#include "kernels/emulator/cuda_builtins.h"
#endif

namespace warptally::kernels::WARPTALLY_BUILD {

inline constexpr unsigned allLanes = 0xffffffffU;

/// That is being compiled for. The emulator runs what an H100 would.
#ifdef __CUDA_ARCH__
inline constexpr unsigned architecture = __CUDA_ARCH__ / 10;
#else
inline constexpr unsigned architecture = 90;
#endif

/// Of one SM.
inline constexpr unsigned residentThreads = architecture == 75                                                 ? 1024
                                            : architecture == 80 || (architecture >= 90 && architecture < 110) ? 2048
                                                                                                               : 1536;

/// For launch bounds, which are invalid if they ask for more blocks than fit.
template <unsigned Threads, unsigned Wanted>
inline constexpr unsigned residentBlocks = Wanted < residentThreads / Threads ? Wanted : residentThreads / Threads;

template <class T>
struct Span {
    T* data = nullptr;
    std::size_t size = 0;

#ifdef __CUDACC__
    __device__ __forceinline__ T& operator[](std::size_t index) const {
        return data[index];
    }
#else
    emulator::Reference<T> operator[](emulator::Index index) const {
        return {data, size, index};
    }
#endif

    /// The same memory from element `first` on, as another type.
    template <class Other>
    WARPTALLY_HOST_DEVICE Span<Other> as(std::size_t first = 0) const {
        return {reinterpret_cast<Other*>(data + first), (size - lesser(first, size)) * sizeof(T) / sizeof(Other)};
    }
};

template <class T, class Byte>
WARPTALLY_HOST_DEVICE Span<T> spanOf(Byte* memory, std::size_t count) {
    return {reinterpret_cast<T*>(memory), count};
}

/// The block's shared memory. It starts out holding anything.
template <class T>
__device__ __forceinline__ Span<T> sharedMemory() {
#ifdef __CUDACC__
    extern __shared__ uint4 memory[];
    unsigned bytes = 0;
    asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(bytes));
    return {reinterpret_cast<T*>(memory), bytes / sizeof(T)};
#else
    const std::span<std::byte> memory = emulator::sharedMemory();
    return spanOf<T>(memory.data(), memory.size() / sizeof(T));
#endif
}

#ifdef __CUDACC__
/// What this thread did or saw before the store is seen by any thread that has loaded the value with `loadAcquire`.
__device__ __forceinline__ void storeRelease(unsigned* flag, unsigned value) {
    asm volatile("st.release.gpu.u32 [%0], %1;" : : "l"(flag), "r"(value) : "memory");
}

__device__ __forceinline__ unsigned loadAcquire(const unsigned* flag) {
    unsigned value = 0;
    asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(value) : "l"(flag) : "memory");
    return value;
}
#endif

/// For a pair of kernels of which the second is started with `launchOverlapping`. Once all blocks of the first have
/// allowed it, the second may start, but sees the first's results only after it has waited.
__device__ __forceinline__ void allowNextKernel() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

__device__ __forceinline__ void awaitEarlierKernel() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" : : : "memory");
#endif
}

/// Keeps the compiler from folding this into the arithmetic around it. It favours shifts and masks, which all share one
/// of the SM's pipes, over multiplications, which have another.
__device__ __forceinline__ unsigned unfolded(unsigned value) {
#ifdef __CUDACC__
    asm("" : "+r"(value));
#endif
    return value;
}

/// The two bytes of the lower or upper half of `word`, times the two halves of `factors`, plus `addend`, in one
/// instruction.
__device__ __forceinline__ unsigned weightedBytes(unsigned word, unsigned half, unsigned factors, unsigned addend) {
#ifdef __CUDACC__
    return half == 0 ? __dp2a_lo(factors, word, addend) : __dp2a_hi(factors, word, addend);
#else
    const unsigned bytes = word >> 16 * half;
    return (bytes & 0xffU) * (factors & 0xffffU) + (bytes >> 8 & 0xffU) * (factors >> 16) + addend;
#endif
}

/// 1 << place % 32, in one instruction.
__device__ __forceinline__ unsigned bitAt(unsigned place) {
#ifdef __CUDACC__
    return __funnelshift_l(0, 1, place);
#else
    return 1U << place % 32;
#endif
}

__device__ __forceinline__ unsigned laneIndex() {
    return threadIdx.x % warpLanes;
}

__device__ __forceinline__ unsigned warpIndex() {
    return threadIdx.x / warpLanes;
}

} // namespace warptally::kernels::WARPTALLY_BUILD

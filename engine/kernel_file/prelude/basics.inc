// For Clang without the CUDA Toolkit: the keywords, built-in variables and vector types.
R"cuda(
#pragma once
#define __CUDACC__ 1
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __host__ __attribute__((host))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __align__(n) __attribute__((aligned(n)))
// Without debugging information of their own, these get the line of their caller.
#define WT_INLINE __device__ __inline__ __attribute__((always_inline, nodebug))
#define WT_BOTH __host__ WT_INLINE

#include <assert.h>
#include <float.h>
#include <limits.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <cmath>
#if __clang_major__ < 15 // It is a keyword from then on. libstdc++ also writes __attribute__((__noinline__)).
#define __noinline__
#endif

extern "C" {
__device__ int printf(const char*, ...);
__device__ void* malloc(size_t) noexcept;
__device__ void free(void*) noexcept;
WT_INLINE void __assert_fail(const char*, const char*, unsigned, const char*) { asm volatile("trap;"); }
}
WT_INLINE void* memcpy(void* to, const void* from, size_t bytes) { return __builtin_memcpy(to, from, bytes); }
WT_INLINE void* memset(void* to, int value, size_t bytes) { return __builtin_memset(to, value, bytes); }
WT_INLINE void __trap() { asm volatile("trap;"); }
WT_INLINE void __nanosleep(unsigned) {}

#define WT_VECTORS(name, T)                                                                  \
    struct name##1 { T x; };                                                                 \
    struct __align__(2 * sizeof(T)) name##2 { T x, y; };                                     \
    struct name##3 { T x, y, z; };                                                           \
    struct __align__(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; };          \
    WT_BOTH name##1 make_##name##1(T x) { return {x}; }                                      \
    WT_BOTH name##2 make_##name##2(T x, T y) { return {x, y}; }                              \
    WT_BOTH name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }                      \
    WT_BOTH name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
WT_VECTORS(char, signed char)
WT_VECTORS(uchar, unsigned char)
WT_VECTORS(short, short)
WT_VECTORS(ushort, unsigned short)
WT_VECTORS(int, int)
WT_VECTORS(uint, unsigned)
WT_VECTORS(long, long)
WT_VECTORS(ulong, unsigned long)
WT_VECTORS(longlong, long long)
WT_VECTORS(ulonglong, unsigned long long)
WT_VECTORS(float, float)
WT_VECTORS(double, double)

struct dim3 {
    unsigned x, y, z;
    WT_BOTH constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
    WT_BOTH constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
};

#define WT_BUILT_IN(name, ptx)                                                               \
    struct wt_##name {                                                                       \
        __declspec(property(get = getX)) unsigned x;                                         \
        __declspec(property(get = getY)) unsigned y;                                         \
        __declspec(property(get = getZ)) unsigned z;                                         \
        static WT_INLINE unsigned getX() { return __nvvm_read_ptx_sreg_##ptx##_x(); }        \
        static WT_INLINE unsigned getY() { return __nvvm_read_ptx_sreg_##ptx##_y(); }        \
        static WT_INLINE unsigned getZ() { return __nvvm_read_ptx_sreg_##ptx##_z(); }        \
        WT_INLINE operator uint3() const { return {x, y, z}; }                               \
        WT_INLINE operator dim3() const { return {x, y, z}; }                                \
    };                                                                                       \
    static constexpr __device__ wt_##name name{};
WT_BUILT_IN(threadIdx, tid)
WT_BUILT_IN(blockIdx, ctaid)
WT_BUILT_IN(blockDim, ntid)
WT_BUILT_IN(gridDim, nctaid)
static constexpr __device__ int warpSize = 32;

template <class To, class From> WT_INLINE To wt_bits(From from) { return __builtin_bit_cast(To, from); }
template <class T> WT_INLINE T __ldg(const T* p) { return *p; }
template <class T> WT_INLINE T __ldca(const T* p) { return *p; }
template <class T> WT_INLINE T __ldcg(const T* p) { return *p; }
template <class T> WT_INLINE T __ldcs(const T* p) { return *p; }
template <class T> WT_INLINE void __stcg(T* p, T value) { *p = value; }
template <class T> WT_INLINE void __stcs(T* p, T value) { *p = value; }
)cuda"

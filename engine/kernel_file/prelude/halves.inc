// For Clang without the CUDA Toolkit: 16-bit floats, which are read and written by way of float.
R"cuda(
#pragma once
struct __half {
    unsigned short bits;
    __half() = default;
    WT_INLINE __half(float value) { asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value)); }
    WT_INLINE operator float() const {
        float value;
        asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
        return value;
    }
};
struct __nv_bfloat16 {
    unsigned short bits;
    __nv_bfloat16() = default;
    WT_INLINE __nv_bfloat16(float value) { asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(bits) : "f"(value)); }
    WT_INLINE operator float() const { return __uint_as_float(unsigned(bits) << 16); }
};
struct __align__(4) __half2 { __half x, y; };
typedef __half half;
typedef __half2 half2;
typedef __nv_bfloat16 nv_bfloat16;
WT_INLINE float __half2float(__half value) { return value; }
WT_INLINE float2 __half22float2(__half2 pair) { return {pair.x, pair.y}; }
WT_INLINE __half __float2half(float value) { return value; }
WT_INLINE __half __hadd(__half a, __half b) { return float(a) + float(b); }
WT_INLINE __half __hsub(__half a, __half b) { return float(a) - float(b); }
WT_INLINE __half __hmul(__half a, __half b) { return float(a) * float(b); }
WT_INLINE int __half2int_rz(__half value) { return __float2int_rz(value); }
WT_INLINE int __half2int_rd(__half value) { return __float2int_rd(value); }
WT_INLINE unsigned short __half_as_ushort(__half value) { return value.bits; }
WT_INLINE __half __ushort_as_half(unsigned short bits) { return wt_bits<__half>(bits); }
WT_INLINE float __bfloat162float(__nv_bfloat16 value) { return value; }
WT_INLINE __nv_bfloat16 __float2bfloat16(float value) { return value; }
)cuda"

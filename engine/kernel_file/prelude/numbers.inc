// For Clang without the CUDA Toolkit: integer intrinsics, conversions and common mathematics.
R"cuda(
template <class A, class B> WT_BOTH auto min(A a, B b) -> decltype(a + b) {
    const decltype(a + b) x = a, y = b;
    return y < x || x != x ? y : x;
}
template <class A, class B> WT_BOTH auto max(A a, B b) -> decltype(a + b) {
    const decltype(a + b) x = a, y = b;
    return y > x || x != x ? y : x;
}
WT_INLINE unsigned umin(unsigned a, unsigned b) { return min(a, b); }
WT_INLINE unsigned umax(unsigned a, unsigned b) { return max(a, b); }
WT_INLINE int abs(int a) { return a < 0 ? -a : a; }
WT_INLINE long long llabs(long long a) { return a < 0 ? -a : a; }
WT_INLINE int __popc(unsigned a) { return __builtin_popcount(a); }
WT_INLINE int __popcll(unsigned long long a) { return __builtin_popcountll(a); }
WT_INLINE int __clz(int a) { return a == 0 ? 32 : __builtin_clz(a); }
WT_INLINE int __clzll(long long a) { return a == 0 ? 64 : __builtin_clzll(a); }
WT_INLINE int __ffs(int a) { return __builtin_ffs(a); }
WT_INLINE int __ffsll(long long a) { return __builtin_ffsll(a); }
WT_INLINE unsigned __brev(unsigned a) { return __builtin_bitreverse32(a); }
WT_INLINE unsigned long long __brevll(unsigned long long a) { return __builtin_bitreverse64(a); }
WT_INLINE unsigned __byte_perm(unsigned a, unsigned b, unsigned choice) { return __nvvm_prmt(a, b, choice & 0x7777); }
WT_INLINE int __mul24(int a, int b) { return __nvvm_mul24_i(a, b); }
WT_INLINE unsigned __umul24(unsigned a, unsigned b) { return __nvvm_mul24_ui(a, b); }
WT_INLINE int __mulhi(int a, int b) { return (long long)a * b >> 32; }
WT_INLINE unsigned __umulhi(unsigned a, unsigned b) { return (unsigned long long)a * b >> 32; }
WT_INLINE unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
    asm("mul.hi.u64 %0, %1, %2;" : "=l"(a) : "l"(a), "l"(b));
    return a;
}
WT_INLINE unsigned __funnelshift_l(unsigned lo, unsigned hi, unsigned by) { return ((unsigned long long)hi << 32 | lo) << (by & 31) >> 32; }
WT_INLINE unsigned __funnelshift_r(unsigned lo, unsigned hi, unsigned by) { return ((unsigned long long)hi << 32 | lo) >> (by & 31); }

WT_INLINE unsigned __dp4a(unsigned a, unsigned b, unsigned c) { asm("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(c) : "r"(a), "r"(b)); return c; }
WT_INLINE int __dp4a(int a, int b, int c) { asm("dp4a.s32.s32 %0, %1, %2, %0;" : "+r"(c) : "r"(a), "r"(b)); return c; }

WT_INLINE int __float_as_int(float a) { return wt_bits<int>(a); }
WT_INLINE unsigned __float_as_uint(float a) { return wt_bits<unsigned>(a); }
WT_INLINE float __int_as_float(int a) { return wt_bits<float>(a); }
WT_INLINE float __uint_as_float(unsigned a) { return wt_bits<float>(a); }
WT_INLINE long long __double_as_longlong(double a) { return wt_bits<long long>(a); }
WT_INLINE double __longlong_as_double(long long a) { return wt_bits<double>(a); }

#define WT_UNARY(name, To, t, From, f, op) \
    WT_INLINE To name(From a) { To r; asm(op " %0, %1;" : "=" t(r) : f(a)); return r; }
#define WT_BINARY(name, T, t, op) \
    WT_INLINE T name(T a, T b) { T r; asm(op " %0, %1, %2;" : "=" t(r) : t(a), t(b)); return r; }
#define WT_ROUNDED(mode, ptx)                                                        \
    WT_UNARY(__float2int_##mode, int, "r", float, "f", "cvt." ptx "i.s32.f32")       \
    WT_UNARY(__float2uint_##mode, unsigned, "r", float, "f", "cvt." ptx "i.u32.f32") \
    WT_UNARY(__double2int_##mode, int, "r", double, "d", "cvt." ptx "i.s32.f64")     \
    WT_UNARY(__double2uint_##mode, unsigned, "r", double, "d", "cvt." ptx "i.u32.f64") \
    WT_UNARY(__int2float_##mode, float, "f", int, "r", "cvt." ptx ".f32.s32")        \
    WT_UNARY(__uint2float_##mode, float, "f", unsigned, "r", "cvt." ptx ".f32.u32")  \
    WT_BINARY(__fadd_##mode, float, "f", "add." ptx ".f32")                          \
    WT_BINARY(__fsub_##mode, float, "f", "sub." ptx ".f32")                          \
    WT_BINARY(__fmul_##mode, float, "f", "mul." ptx ".f32")                          \
    WT_BINARY(__dadd_##mode, double, "d", "add." ptx ".f64")                         \
    WT_BINARY(__dmul_##mode, double, "d", "mul." ptx ".f64")                         \
    WT_BINARY(__fdiv_##mode, float, "f", "div." ptx ".f32")
WT_ROUNDED(rn, "rn")
WT_ROUNDED(rz, "rz")
WT_ROUNDED(rd, "rm")
WT_ROUNDED(ru, "rp")
WT_UNARY(__saturatef, float, "f", float, "f", "cvt.sat.f32.f32")
WT_BINARY(__fdividef, float, "f", "div.approx.f32")

// Each has a name for floats, and overloads in both namespaces.
#define WT_MATH1(name, body)                                                  \
    WT_INLINE double name(double a) { return body; }                          \
    WT_INLINE float name##f(float a) { return body; }                         \
    WT_INLINE float name(float a) { return body; }                            \
    namespace std { using ::name; }
#define WT_MATH2(name, body)                                                  \
    WT_INLINE double name(double a, double b) { return body; }                \
    WT_INLINE float name##f(float a, float b) { return body; }                \
    WT_INLINE float name(float a, float b) { return body; }                   \
    namespace std { using ::name; }
#define WT_EITHER(name, ...) (sizeof a == 4 ? __builtin_##name##f(__VA_ARGS__) : __builtin_##name(__VA_ARGS__))
WT_MATH1(floor, WT_EITHER(floor, a))
WT_MATH1(ceil, WT_EITHER(ceil, a))
WT_MATH1(trunc, WT_EITHER(trunc, a))
WT_MATH1(rint, WT_EITHER(rint, a))
WT_MATH1(nearbyint, WT_EITHER(rint, a))
WT_MATH1(round, WT_EITHER(round, a))
WT_MATH1(fabs, WT_EITHER(fabs, a))
WT_MATH1(sqrt, sizeof a == 4 ? __nvvm_sqrt_rn_f(a) : __nvvm_sqrt_rn_d(a))
WT_MATH1(rsqrt, 1 / sqrt(a))
WT_MATH2(fmin, WT_EITHER(fmin, a, b))
WT_MATH2(fmax, WT_EITHER(fmax, a, b))
WT_MATH2(copysign, WT_EITHER(copysign, a, b))
WT_INLINE float abs(float a) { return fabs(a); }
WT_INLINE double abs(double a) { return fabs(a); }
WT_INLINE float fmaf(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
WT_INLINE double fma(double a, double b, double c) { return __builtin_fma(a, b, c); }
WT_INLINE float fma(float a, float b, float c) { return fmaf(a, b, c); }
WT_INLINE float __fmaf_rn(float a, float b, float c) { return fmaf(a, b, c); }
WT_INLINE long lroundf(float a) { return long(roundf(a)); }
WT_INLINE long lrintf(float a) { return long(rintf(a)); }

// By series in double precision, which is good to about 1e-15 of the result.
WT_INLINE double wt_log2(double a) {
    if (!(a > 0) || a > DBL_MAX) return a == 0 ? -__builtin_inf() : a < 0 ? __builtin_nan("") : a;
    const long long bits = wt_bits<long long>(a < DBL_MIN ? a * 0x1p64 : a);
    const long long exponent = (bits - 0x3fe6a09e667f3bcd) >> 52; // That of a number from the root of 1/2 to the root of 2.
    const double m = wt_bits<double>(bits - exponent * (1LL << 52)), z = (m - 1) / (m + 1);
    double sum = 0;
    for (int k = 21; k > 0; k -= 2) sum = sum * z * z + 1.0 / k;
    return exponent - (a < DBL_MIN ? 64 : 0) + 2 * M_LOG2E * z * sum;
}
WT_INLINE double wt_exp2(double a) {
    const double x = fmin(fmax(a, -1100.0), 1100.0);
    const long long whole = (long long)rint(x);
    double sum = 1;
    for (int k = 14; k > 0; --k) sum = 1 + sum * (x - whole) * (M_LN2 / k);
    return a != a ? a : sum * wt_bits<double>((whole / 2 + 1023) << 52) * wt_bits<double>((whole - whole / 2 + 1023) << 52);
}
WT_MATH1(log2, wt_log2(a))
WT_MATH1(log, wt_log2(a) * M_LN2)
WT_MATH1(log10, wt_log2(a) * (M_LN2 / M_LN10))
WT_MATH1(exp2, wt_exp2(a))
WT_MATH1(exp, wt_exp2(a * M_LOG2E))
WT_INLINE int ilogbf(float a) { return a == 0 || a != a ? INT_MIN : fabs(a) > FLT_MAX ? INT_MAX : int(wt_bits<long long>(double(fabs(a))) >> 52) - 1023; }
WT_INLINE float ldexpf(float a, int power) { return a * wt_exp2(power); }
WT_INLINE float powf(float a, float b) {
    const float size = b == 0 || a == 1 ? 1 : wt_exp2(b * wt_log2(fabs(a)));
    return a >= 0 ? size : b != rint(b) ? __builtin_nanf("") : b / 2 != rint(b / 2) ? -size : size;
}
#define __powf(a, b) powf(a, b)
#define __log2f(a) log2f(a)
#define __logf(a) logf(a)
#define __log10f(a) log10f(a)
#define __expf(a) expf(a)
using std::isfinite;
using std::isinf;
using std::isnan;
)cuda"

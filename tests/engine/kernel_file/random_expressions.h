// Random C++ expressions without undefined behaviour, in a text that compiles for the device and for the host.
#pragma once

#include <fmt/format.h>

#include <array>
#include <random>
#include <string>

namespace warptally::tests {

/// Products and sums of floats are named, so that no compiler fuses them.
inline constexpr const char* expressionHelpers = R"(
#include <stdint.h>
#include <string.h>
#include <math.h>
typedef unsigned long long U;
#ifdef __CUDACC__
#define F __device__ inline
#define ON(device, host) device
#else
#define F inline
#define ON(device, host) host
#endif
template <class T> F T plus(T a, T b) { return T(U(a) + U(b)); }
template <class T> F T minus(T a, T b) { return T(U(a) - U(b)); }
template <class T> F T times(T a, T b) { return T(U(a) * U(b)); }
template <class T> F T over(T a, T b) { return b == 0 || b == T(-1) ? a : a / b; }
template <class T> F T rest(T a, T b) { return b == 0 || b == T(-1) ? a : a % b; }
template <class T> F T left(T a, T b) { return T(U(a) << (b & (8 * sizeof(T) - 1))); }
template <class T> F T right(T a, T b) { return a >> (b & (8 * sizeof(T) - 1)); }
template <class T> F T least(T a, T b) { return a < b ? a : b; }
template <class T> F T most(T a, T b) { return a < b ? b : a; }
template <class T> F T both(T a, T b) { return a & b; }
template <class T> F T either(T a, T b) { return a | ~b; }
template <class T> F T differ(T a, T b) { return a ^ b; }
template <class T> F T rotated(T a, T b) { return unsigned(a) << (b & 31) | unsigned(a) >> (-U(b) & 31); }
template <class T> F T ones(T a, T b) { return ON(__popcll(a) + __ffs(b), __builtin_popcountll(a) + __builtin_ffs(b)); }
template <class T> F T zeros(T a, T) { return ON(__clz(a), int(a) == 0 ? 32 : __builtin_clz(a)); }
template <class T> F T high(T a, T b) { return ON(__umul64hi(a, b), (unsigned __int128)U(a) * U(b) >> 64); }
template <class T> F T looped(T a, T b) { for (int i = 0; i < (b & 7); ++i) a = a & 1 ? plus(a, b) : right(a, T(1)); return a; }
F float sum(float a, float b) { return ON(__fadd_rn(a, b), a + b); }
F float product(float a, float b) { return ON(__fmul_rn(a, b), a * b); }
F double sum(double a, double b) { return ON(__dadd_rn(a, b), a + b); }
F double product(double a, double b) { return ON(__dmul_rn(a, b), a * b); }
template <class T> F T quotient(T a, T b) { return a / b; }
template <class T> F T fused(T a, T b) { return fma(a, b, a); }
template <class T> F T root(T a, T) { return sqrt(fabs(a)); }
template <class T> F T whole(T a, T b) { return a < b ? floor(a) : a == b ? ceil(a) : b > 0 ? trunc(a) : rint(a); }
template <class T> F T rounded(T a, T) { return round(a); }
template <class T, class S> F T to(S a) { return a > (T(-1) < 0 ? -100 : 0) && a < (sizeof(T) < 4 ? 100 : 2e9) ? T(a) : T(7); }
template <class T> F U bitsOf(T a) { U bits = 0; memcpy(&bits, &a, sizeof a); return a != a ? 1 : a == 0 ? 0 : bits; }
)";

class RandomExpressions {
public:
    explicit RandomExpressions(std::uint64_t seed) : m_random(seed) {}

    /// Over the 64-bit variables a, b and c.
    std::string next() { return fmt::format("bitsOf({})", of(m_random() % types.size(), 4)); }

private:
    static constexpr std::array types{"int8_t",   "uint8_t", "int16_t",  "uint16_t", "int32_t",
                                      "uint32_t", "int64_t", "uint64_t", "float",    "double"};

    static bool isFloat(std::size_t type) { return type >= 8; }

    template <std::size_t Count>
    const char* oneOf(const std::array<const char*, Count>& choices) {
        return choices.at(m_random() % Count);
    }

    std::string of(std::size_t type, int depth) {
        const char* const name = types.at(type);
        const std::size_t other = m_random() % types.size();
        const std::uint64_t choice = m_random() % 8;
        if (depth == 0) {
            const std::uint64_t constant = m_random();
            return choice < 2 ? fmt::format("{}({}ULL)", name, constant >> m_random() % 64)
                              : fmt::format("{}(int64_t({}))", name, oneOf(std::array{"a", "b", "c"}));
        }
        if (choice < 2) {
            return isFloat(other) && !isFloat(type) ? fmt::format("to<{}>({})", name, of(other, depth - 1))
                                                    : fmt::format("{}({})", name, of(other, depth - 1));
        }
        const std::string left = of(type, depth - 1);
        const std::string right = of(type, depth - 1);
        if (choice == 2) {
            const std::string first = of(other, depth - 1);
            const char* const relation = oneOf(std::array{"<", "<=", "==", "!=", ">", ">="});
            return fmt::format("({} {} {} ? {} : {})", first, relation, of(other, depth - 1), left, right);
        }
        return fmt::format(
            "{}({}, {})",
            isFloat(type)
                ? oneOf(std::array{"sum", "product", "quotient", "fused", "root", "whole", "rounded", "least"})
                : oneOf(std::array{"plus", "minus", "times", "over", "rest", "left", "right", "least", "most", "both",
                                   "either", "differ", "rotated", "ones", "zeros", "high", "looped"}),
            left, right);
    }

    std::mt19937_64 m_random;
};

} // namespace warptally::tests

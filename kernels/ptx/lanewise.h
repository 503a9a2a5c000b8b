// Arithmetic is written for one lane, and run for each active lane of a warp.
#pragma once

#include "kernels/ptx/program.h"

#include <bit>

namespace warptally::kernels::ptx {

struct Inputs {
    const Instruction& of;
    std::uint64_t a, b;   ///< Extended as the source type says.
    std::uint64_t c, d;   ///< As they are in their registers.
    std::uint32_t amount; ///< `b` as a count of bits, whatever the type.

    bool isSigned() const { return of.sourceType.kind == Type::Signed; }
    unsigned bits() const { return of.sourceType.bits; }
};

/// `Formula` is a lambda without captures, from Inputs to the result's bits.
template <class Formula>
Compute lanewise(Formula /*formula*/) {
    return [](const Instruction& instruction, Row* registers, std::uint32_t lanes) {
        const Type type = instruction.sourceType;
        const auto [a, b, c, d] = instruction.sources;
        Row& target = registers[instruction.targets[0]];
        for (; lanes != 0; lanes &= lanes - 1) {
            const int lane = std::countr_zero(lanes);
            target[lane] = static_cast<std::uint64_t>(Formula{}(
                Inputs{instruction, type.extended(registers[a][lane]), type.extended(registers[b][lane]),
                       registers[c][lane], registers[d][lane], static_cast<std::uint32_t>(registers[b][lane])}));
        }
    };
}

inline Compute inverted() {
    return lanewise([](Inputs in) { return ~in.a; });
}

inline bool isLess(Type type, std::uint64_t a, std::uint64_t b) {
    return type.kind == Type::Signed ? static_cast<std::int64_t>(a) < static_cast<std::int64_t>(b) : a < b;
}

/// Zero for a subnormal f32, where the instruction has `.ftz`.
double flushed(const Instruction& instruction, double value);
double floatOf(Type type, std::uint64_t bits);
/// Rounded as the floating-point environment says.
std::uint64_t bitsOf(Type type, double value);

/// What an atomic leaves in memory. All three values are extended.
std::uint64_t combined(AtomicKind kind, Type type, std::uint64_t old, std::uint64_t value, std::uint64_t second);

} // namespace warptally::kernels::ptx

// Floating-point arithmetic and conversions. The interpreter sets the rounding mode around each instruction.
#include "kernels/ptx/decoder.h"
#include "kernels/ptx/lanewise.h"

#include <algorithm>
#include <cmath>

namespace warptally::kernels::ptx {
namespace {

/// The bits of a 16-bit float's fraction, and the exponent of its least normal number.
std::pair<int, int> shapeOfHalf(Type type) {
    return type.kind == Type::Float ? std::pair(10, -14) : std::pair(7, -126);
}

double sourceValue(const Inputs& in, std::uint64_t bits) {
    return flushed(in.of, floatOf(in.of.sourceType, bits));
}

std::uint64_t resultOf(const Instruction& instruction, double value) {
    if (instruction.saturates) {
        value = value > 0 ? std::min(value, 1.0) : 0;
    }
    return bitsOf(instruction.type, flushed(instruction, value));
}

/// `Formula` takes three floats or three doubles. Halves are worked out as doubles, which round them rightly.
template <class Formula>
Compute floating(Formula /*formula*/) {
    return lanewise([](Inputs in) {
        const double a = sourceValue(in, in.a);
        const double b = sourceValue(in, in.b);
        const double c = sourceValue(in, in.c);
        return resultOf(in.of, in.bits() == 32
                                   ? Formula{}(static_cast<float>(a), static_cast<float>(b), static_cast<float>(c))
                                   : Formula{}(a, b, c));
    });
}

/// A number wins over NaN, and -0 is below +0.
template <class Number>
Number extreme(Number a, Number b, bool least) {
    return std::isnan(a) || std::isnan(b) ? std::fmin(a, b) : (a == b ? std::signbit(a) : a < b) == least ? a : b;
}

/// Where a card approximates, these are as near as the host's library gets.
const std::map<std::string_view, Compute>& floatOperations() {
    static const std::map<std::string_view, Compute> all{
        {"add", floating([](auto a, auto b, auto) { return a + b; })},
        {"sub", floating([](auto a, auto b, auto) { return a - b; })},
        {"mul", floating([](auto a, auto b, auto) { return a * b; })},
        {"div", floating([](auto a, auto b, auto) { return a / b; })},
        {"fma", floating([](auto a, auto b, auto c) { return std::fma(a, b, c); })},
        {"mad", floating([](auto a, auto b, auto c) { return std::fma(a, b, c); })},
        {"min", floating([](auto a, auto b, auto) { return extreme(a, b, true); })},
        {"max", floating([](auto a, auto b, auto) { return extreme(a, b, false); })},
        {"abs", floating([](auto a, auto, auto) { return std::abs(a); })},
        {"neg", floating([](auto a, auto, auto) { return -a; })},
        {"copysign", floating([](auto a, auto b, auto) { return std::copysign(b, a); })},
        {"rcp", floating([](auto a, auto, auto) { return 1 / a; })},
        {"sqrt", floating([](auto a, auto, auto) { return std::sqrt(a); })},
        {"rsqrt", floating([](auto a, auto, auto) { return 1 / std::sqrt(a); })},
        {"sin", floating([](auto a, auto, auto) { return std::sin(a); })},
        {"cos", floating([](auto a, auto, auto) { return std::cos(a); })},
        {"tanh", floating([](auto a, auto, auto) { return std::tanh(a); })},
        {"lg2", floating([](auto a, auto, auto) { return std::log2(a); })},
        {"ex2", floating([](auto a, auto, auto) { return std::exp2(a); })}};
    return all;
}

/// NaN becomes zero.
std::uint64_t clampedTo(Type type, long double value) {
    const long double count = std::ldexp(1.0L, type.bits);
    const long double least = type.kind == Type::Signed ? -count / 2 : 0;
    value = std::isnan(value) ? 0 : std::clamp(value, least, least + count - 1);
    return value < 0 ? 0 - static_cast<std::uint64_t>(-value) : static_cast<std::uint64_t>(value);
}

/// Its mode is 1 where it rounds to a whole number.
std::uint64_t converted(const Inputs& in) {
    const Type to = in.of.type;
    if (in.of.sourceType.isFloat()) {
        const double value = in.of.mode == 1 ? std::nearbyint(sourceValue(in, in.a)) : sourceValue(in, in.a);
        return to.isFloat() ? resultOf(in.of, value) : clampedTo(to, value);
    }
    const long double exact = in.isSigned() ? static_cast<long double>(static_cast<std::int64_t>(in.a)) : in.a;
    return !to.isFloat() ? clampedTo(to, exact)
                         : resultOf(in.of, to.bits == 32 ? static_cast<float>(exact) : static_cast<double>(exact));
}

bool isOfClass(const Inputs& in) {
    const double value = floatOf(in.of.type, in.a);
    const bool tiny = value != 0 && std::abs(value) < (in.bits() == 32 ? 0x1p-126 : 0x1p-1022);
    return std::array{std::isfinite(value),
                      std::isinf(value),
                      !std::isnan(value),
                      std::isnan(value),
                      std::isfinite(value) && !tiny,
                      tiny}
        .at(in.of.mode);
}

} // namespace

double flushed(const Instruction& instruction, double value) {
    return instruction.flushes && std::abs(value) < 0x1p-126 ? std::copysign(0.0, value) : value;
}

double floatOf(Type type, std::uint64_t bits) {
    if (type.bits != 16) {
        return type.bits == 32 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits)) : std::bit_cast<double>(bits);
    }
    const auto [fractionBits, leastExponent] = shapeOfHalf(type);
    const int one = 1 << fractionBits;
    const int exponent = static_cast<int>(bits & 0x7fff) / one;
    const int fraction = static_cast<int>(bits & 0x7fff) % one;
    const double size = exponent == 0x7fff / one ? (fraction == 0 ? INFINITY : NAN)
                                                 : std::ldexp(fraction + (exponent == 0 ? 0 : one),
                                                              std::max(exponent - 1, 0) + leastExponent - fractionBits);
    return (bits & 0x8000) != 0 ? -size : size;
}

std::uint64_t bitsOf(Type type, double value) {
    if (std::isnan(value) || type.bits == 64) {
        return type.bits == 64 ? std::bit_cast<std::uint64_t>(value) : ~std::uint64_t{0} >> (65 - type.bits);
    }
    if (type.bits == 32) {
        return std::bit_cast<std::uint32_t>(static_cast<float>(value));
    }
    const auto [fractionBits, leastExponent] = shapeOfHalf(type);
    const int exponent = std::clamp(std::ilogb(value), leastExponent, 1000);
    const double steps = std::abs(std::nearbyint(std::ldexp(value, fractionBits - exponent)));
    const double size =
        std::min<double>(((exponent - leastExponent) << fractionBits) + steps, 0x7fff >> fractionBits << fractionBits);
    return static_cast<std::uint64_t>(size) | (std::signbit(value) ? 0x8000 : 0);
}

bool decodeFloat(Statement& statement) {
    const bool converts = statement.opcode() == "cvt";
    const auto operation = floatOperations().find(statement.opcode());
    if (statement.opcode() == "testp") {
        statement.emit(lanewise([](Inputs in) { return isOfClass(in); })).mode =
            statement.takeOneOf({"finite", "infinite", "number", "notanumber", "normal", "subnormal"}).value_or(0);
        return true;
    }
    if (!converts && (!statement.type().isFloat() || operation == floatOperations().end())) {
        return false;
    }
    if ((statement.opcode() == "min" || statement.opcode() == "max") && statement.take("NaN")) {
        statement.emit(
            statement.opcode() == "min"
                ? floating([](auto a, auto b, auto) { return std::isunordered(a, b) ? a + b : extreme(a, b, true); })
                : floating([](auto a, auto b, auto) { return std::isunordered(a, b) ? a + b : extreme(a, b, false); }));
        return true;
    }
    const bool saturates = statement.take("sat");
    const bool truncates = converts && !saturates && !statement.type().isFloat() && !statement.sourceType().isFloat();
    Instruction& instruction = statement.emit(truncates  ? lanewise([](Inputs in) { return in.of.type.extended(in.a); })
                                              : converts ? lanewise([](Inputs in) { return converted(in); })
                                                         : operation->second);
    const unsigned rounding = statement.takeOneOf({"rn", "rz", "rm", "rp", "rni", "rzi", "rmi", "rpi"}).value_or(0);
    instruction.rounding = std::array{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD}.at(rounding % 4);
    instruction.mode = rounding / 4;
    instruction.saturates = saturates;
    instruction.flushes = statement.take("ftz") && statement.sourceType().bits == 32;
    statement.takeOneOf({"approx", "full"});
    return true;
}

} // namespace warptally::kernels::ptx

// Integer arithmetic, logic and operations on bits.
#include "kernels/ptx/decoder.h"
#include "kernels/ptx/lanewise.h"

#include <algorithm>

namespace warptally::kernels::ptx {
namespace {

using Word = std::uint64_t;
__extension__ using Wide = __int128;

Wide widened(const Inputs& in, Word value) {
    return in.isSigned() ? Wide{static_cast<std::int64_t>(value)} : Wide{value};
}

Word lowBits(Word count) {
    return count >= 64 ? ~Word{0} : (Word{1} << count) - 1;
}

Word highHalf(const Inputs& in) {
    __extension__ using Unsigned = unsigned __int128;
    return static_cast<Word>(static_cast<Unsigned>(widened(in, in.a)) * static_cast<Unsigned>(widened(in, in.b)) >>
                             in.bits());
}

Word product24(const Inputs& in) {
    const Type narrow{in.of.type.kind, 24};
    return narrow.extended(in.a) * narrow.extended(in.b) >> (in.of.mode == 1 ? 16 : 0);
}

Word clampedTo32(Word sum) {
    return static_cast<Word>(std::clamp<std::int64_t>(static_cast<std::int64_t>(sum), INT32_MIN, INT32_MAX));
}

Word extractedField(const Inputs& in) {
    const unsigned place = in.amount & 0xff;
    const Word length = in.c & 0xff;
    const Word field = static_cast<Word>(widened(in, in.a) >> std::min(place, 64U)) & lowBits(length);
    const bool negative = in.isSigned() && length != 0 && (in.a >> std::min<Word>(place + length - 1, 63) & 1) != 0;
    return field | (negative ? ~lowBits(length) : 0);
}

Word insertedField(const Inputs& in) {
    const Word place = in.c & 0xff;
    const Word mask = place < 64 ? lowBits(in.d & 0xff) << place : 0;
    return (in.b & ~mask) | (in.a << place % 64 & mask);
}

Word permutedBytes(const Inputs& in) {
    Word result = 0;
    for (unsigned i = 0; i < 4; ++i) {
        const Word choice = in.c >> 4 * i;
        const Word byte = (in.b << 32 | in.a) >> 8 * (choice & 7) & 0xff;
        result |= ((choice & 8) == 0 ? byte : (byte >> 7) * 0xff) << 8 * i;
    }
    return result;
}

Word lookedUp(const Inputs& in) {
    Word result = 0;
    for (unsigned row = 0; row < 8; ++row) {
        const Word where =
            ((row & 4) != 0 ? in.a : ~in.a) & ((row & 2) != 0 ? in.b : ~in.b) & ((row & 1) != 0 ? in.c : ~in.c);
        result |= (in.d >> row & 1) != 0 ? where : 0;
    }
    return result;
}

Word reversed(const Inputs& in) {
    Word result = 0;
    for (unsigned bit = 0; bit < in.bits(); ++bit) {
        result = result << 1 | (in.a >> bit & 1);
    }
    return result;
}

Word dotOfBytes(const Inputs& in) {
    Word sum = in.c;
    for (unsigned shift = 0; shift < 32; shift += 8) {
        sum +=
            Type{in.of.type.kind, 8}.extended(in.a >> shift) * Type{in.of.sourceType.kind, 8}.extended(in.b >> shift);
    }
    return sum;
}

Word highestBit(const Inputs& in) {
    const auto width = static_cast<unsigned>(std::bit_width(widened(in, in.a) < 0 ? ~in.a : in.a));
    return width == 0 ? 0xffffffff : in.of.mode == 1 ? in.bits() - width : width - 1;
}

/// A number of bits, which wraps at 32, or in mode 1 stops there.
std::uint8_t countOf(const Inputs& in, Word value) {
    return static_cast<std::uint8_t>(in.of.mode == 1 ? std::min<Word>(value & 0xffffffff, 32) : value & 31);
}

Word funnelShift(const Inputs& in, bool left) {
    const Word count = countOf(in, in.c);
    return (in.b << 32 | in.a) >> (left ? 32 - count : count);
}

/// Those that take no modifier. A card gives all ones for a division by zero.
const std::map<std::string_view, Compute>& plainOperations() {
    static const std::map<std::string_view, Compute> all{
        {"add", lanewise([](Inputs in) { return in.a + in.b; })},
        {"sub", lanewise([](Inputs in) { return in.a - in.b; })},
        {"div", lanewise([](Inputs in) { return in.b == 0 ? -1 : widened(in, in.a) / widened(in, in.b); })},
        {"rem", lanewise([](Inputs in) { return in.b == 0 ? -1 : widened(in, in.a) % widened(in, in.b); })},
        {"abs", lanewise([](Inputs in) { return widened(in, in.a) < 0 ? 0 - in.a : in.a; })},
        {"neg", lanewise([](Inputs in) { return 0 - in.a; })},
        {"min", lanewise([](Inputs in) { return isLess(in.of.type, in.a, in.b) ? in.a : in.b; })},
        {"max", lanewise([](Inputs in) { return isLess(in.of.type, in.a, in.b) ? in.b : in.a; })},
        {"sad",
         lanewise([](Inputs in) { return in.c + (isLess(in.of.type, in.a, in.b) ? in.b - in.a : in.a - in.b); })},
        {"and", lanewise([](Inputs in) { return in.a & in.b; })},
        {"or", lanewise([](Inputs in) { return in.a | in.b; })},
        {"xor", lanewise([](Inputs in) { return in.a ^ in.b; })},
        {"not", inverted()},
        {"cnot", lanewise([](Inputs in) { return in.a == 0; })},
        {"shl", lanewise([](Inputs in) { return in.amount < 64 ? in.a << in.amount : 0; })},
        {"shr", lanewise([](Inputs in) { return widened(in, in.a) >> std::min(in.amount, 64U); })},
        {"popc", lanewise([](Inputs in) { return std::popcount(in.a); })},
        {"clz", lanewise([](Inputs in) { return in.bits() - std::bit_width(in.a); })},
        {"brev", lanewise([](Inputs in) { return reversed(in); })},
        {"bfe", lanewise([](Inputs in) { return extractedField(in); })},
        {"bfi", lanewise([](Inputs in) { return insertedField(in); })},
        {"prmt", lanewise([](Inputs in) { return permutedBytes(in); })},
        {"lop3", lanewise([](Inputs in) { return lookedUp(in); })},
        {"dp4a", lanewise([](Inputs in) { return dotOfBytes(in); })}};
    return all;
}

/// Where there is no third source it is zero, so `mul` is `mad`.
void decodeProduct(Statement& statement) {
    const std::optional<unsigned> half = statement.takeOneOf({"lo", "hi", "wide"});
    if (!half) {
        throw Unsupported();
    }
    statement
        .emit(statement.opcode().ends_with("24") ? lanewise([](Inputs in) { return product24(in) + in.c; })
              : half == 1U                       ? lanewise([](Inputs in) { return highHalf(in) + in.c; })
                                                 : lanewise([](Inputs in) { return in.a * in.b + in.c; }))
        .mode = *half;
}

} // namespace

bool decodeInteger(Statement& statement) {
    const std::string& opcode = statement.opcode();
    if (statement.type().isFloat()) {
        return false;
    }
    if (opcode == "mul" || opcode == "mad" || opcode == "mul24" || opcode == "mad24") {
        decodeProduct(statement);
    } else if ((opcode == "add" || opcode == "sub") && statement.take("sat")) {
        statement.emit(opcode == "add" ? lanewise([](Inputs in) { return clampedTo32(in.a + in.b); })
                                       : lanewise([](Inputs in) { return clampedTo32(in.a - in.b); }));
    } else if (opcode == "bfind") {
        statement.emit(lanewise([](Inputs in) { return highestBit(in); })).mode = statement.take("shiftamt") ? 1 : 0;
    } else if (opcode == "bmsk" || opcode == "szext") {
        statement
            .emit(opcode == "bmsk"
                      ? lanewise([](Inputs in) { return lowBits(countOf(in, in.b)) << countOf(in, in.a); })
                      : lanewise([](Inputs in) {
                            return countOf(in, in.b) == 0 ? 0 : Type{in.of.type.kind, countOf(in, in.b)}.extended(in.a);
                        }))
            .mode = statement.takeOneOf({"wrap", "clamp"}).value_or(0);
    } else if (opcode == "shf") {
        const bool left = statement.takeOneOf({"l", "r"}) == 0U;
        statement
            .emit(left ? lanewise([](Inputs in) { return funnelShift(in, true); })
                       : lanewise([](Inputs in) { return funnelShift(in, false); }))
            .mode = statement.takeOneOf({"wrap", "clamp"}).value_or(0);
    } else if (const auto plain = plainOperations().find(opcode); plain != plainOperations().end()) {
        statement.emit(plain->second);
    } else {
        return false;
    }
    return true;
}

std::uint64_t combined(AtomicKind kind, Type type, std::uint64_t old, std::uint64_t value, std::uint64_t second) {
    switch (kind) {
    case AtomicKind::Add:
        return type.isFloat() ? bitsOf(type, floatOf(type, old) + floatOf(type, value)) : old + value;
    case AtomicKind::Increment:
        return old >= value ? 0 : old + 1;
    case AtomicKind::Decrement:
        return old == 0 || old > value ? value : old - 1;
    case AtomicKind::Min:
    case AtomicKind::Max:
        return isLess(type, old, value) == (kind == AtomicKind::Min) ? old : value;
    case AtomicKind::And:
        return old & value;
    case AtomicKind::Or:
        return old | value;
    case AtomicKind::Xor:
        return old ^ value;
    case AtomicKind::CompareAndSwap:
        return old == value ? second : old;
    default:
        return value;
    }
}

} // namespace warptally::kernels::ptx

// Moves, comparisons and choices, which serve integers and floats alike.
#include "kernels/ptx/decoder.h"
#include "kernels/ptx/lanewise.h"

#include <algorithm>
#include <utility>

namespace warptally::kernels::ptx {
namespace {

/// A comparison's mode has a bit for each of these in which it holds.
enum Relation : unsigned { Less = 1, Equal = 2, Greater = 4, Unordered = 8 };

Relation relationOf(const Inputs& in) {
    if (!in.of.sourceType.isFloat()) {
        return in.a == in.b ? Equal : isLess(in.of.sourceType, in.a, in.b) ? Less : Greater;
    }
    const double a = flushed(in.of, floatOf(in.of.sourceType, in.a));
    const double b = flushed(in.of, floatOf(in.of.sourceType, in.b));
    return a < b ? Less : a == b ? Equal : a > b ? Greater : Unordered;
}

unsigned takeComparison(Statement& statement) {
    if (const auto index = statement.takeOneOf(
            {"lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu", "equ", "leu", "gtu", "neu", "geu"})) {
        return *index + 1;
    }
    const auto index = statement.takeOneOf({"lo", "ls", "hi", "hs"});
    return index ? std::array<unsigned, 4>{Less, Less | Equal, Greater, Greater | Equal}.at(*index)
                 : throw Unsupported();
}

Compute chosen() {
    return lanewise([](Inputs in) { return (in.c & 1) != 0 ? in.a : in.b; });
}

/// `setp.lt.and.s32 p|q, a, b, c` gives q the opposite comparison. `set` gives a number in place of a predicate.
void decodeComparison(Statement& statement) {
    const unsigned mode = takeComparison(statement);
    const bool flushes = statement.take("ftz");
    const std::optional<unsigned> logic = statement.takeOneOf({"and", "or", "xor"});
    const bool isPredicate = statement.opcode() == "setp";
    const std::vector<Register>& targets = statement.operand(0).parts;
    for (std::size_t which = 0; which < targets.size(); ++which) {
        Register result = logic || !isPredicate ? statement.temporary() : targets[which];
        Instruction& comparison = statement.emit(lanewise([](Inputs in) { return (relationOf(in) & in.of.mode) != 0; }),
                                                 result, {statement.source(1), statement.source(2)});
        comparison.mode = which == 0 ? mode : ~mode;
        comparison.flushes = flushes;
        if (logic) {
            const Compute combine = lanewise([](Inputs in) {
                return std::array{in.a & in.b, in.a | in.b, in.a ^ in.b}.at(in.of.mode);
            });
            const Register compared = std::exchange(result, isPredicate ? targets[which] : result);
            statement.emit(combine, result, {compared, statement.source(3)}).mode = *logic;
        }
        if (!isPredicate) {
            const std::uint64_t yes = statement.type().isFloat() ? bitsOf(statement.type(), 1) : ~std::uint64_t{0};
            statement.emit(chosen(), targets[which], {statement.constant(yes), Zero, result}).sourceType = {};
        }
    }
}

/// `mov.b64 d, {a, b}` packs, and `mov.b64 {a, b}, d` unpacks.
void decodeCopy(Statement& statement) {
    const std::vector<Register>& targets = statement.operand(0).parts;
    std::vector<Register> sources = statement.operand(1).parts;
    const auto parts = static_cast<unsigned>(std::max(targets.size(), sources.size()));
    const unsigned bits = statement.type().bits / parts;
    if (parts > 4 || bits == 0) {
        throw Unsupported();
    }
    if (sources.size() == 1) {
        for (unsigned part = 0; part < parts; ++part) {
            statement.emit(lanewise([](Inputs in) { return in.a >> in.of.mode; }), targets[part], {sources[0]}).mode =
                part * bits;
        }
        return;
    }
    sources.resize(4, Zero);
    const Compute pack = lanewise([](Inputs in) {
        const Type part{Type::Unsigned, static_cast<std::uint8_t>(in.of.mode)};
        const std::uint64_t low = part.extended(in.a) | part.extended(in.b) << part.bits;
        return part.bits > 16 ? low : low | (part.extended(in.c) | part.extended(in.d) << part.bits) << 2 * part.bits;
    });
    statement.emit(pack, statement.source(0), {sources[0], sources[1], sources[2], sources[3]}).mode = bits;
}

/// Only shared addresses differ from generic ones.
void decodeAddressConversion(Statement& statement) {
    const bool toOwnSpace = statement.take("to");
    if (statement.takeOneOf({"global", "local", "const", "param", "shared", "shared::cta"}) < 4U) {
        decodeCopy(statement);
    } else {
        statement.emit(toOwnSpace ? lanewise([](Inputs in) { return in.a - sharedBase; })
                                  : lanewise([](Inputs in) { return (in.a & 0xffffffff) + sharedBase; }));
    }
}

} // namespace

bool decodeMove(Statement& statement) {
    const std::string& opcode = statement.opcode();
    if (opcode == "mov") {
        decodeCopy(statement);
    } else if (opcode == "cvta") {
        decodeAddressConversion(statement);
    } else if (opcode == "isspacep") {
        // An address of local or constant memory never reaches the library code that asks this.
        const std::optional<unsigned> space = statement.takeOneOf({"global", "shared", "local"});
        statement.emit(lanewise([](Inputs in) { return in.of.mode == (in.a >> 32 == sharedBase >> 32 ? 1U : 0U); }))
            .mode = space.value_or(0);
    } else if (opcode == "setp" || opcode == "set") {
        decodeComparison(statement);
    } else if (opcode == "selp") {
        statement.emit(chosen());
    } else {
        return false;
    }
    return true;
}

} // namespace warptally::kernels::ptx

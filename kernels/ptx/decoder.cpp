// Statements in general, and those that touch memory or other threads.
#include "kernels/ptx/decoder.h"

#include "kernels/emulator/step.h"
#include "kernels/ptx/lanewise.h"

#include <algorithm>

namespace warptally::kernels::ptx {
namespace {

template <class Value>
Value required(const std::optional<Value>& value) {
    return value ? *value : throw Unsupported();
}

void copyParts(const Operand& operand, unsigned count, std::array<Register, 4>& registers) {
    if (operand.parts.size() != count) {
        throw Unsupported();
    }
    std::ranges::copy(operand.parts, registers.begin());
}

/// What loads, stores and atomics share.
Instruction& emitAccess(Statement& statement, Instruction::Kind kind, std::size_t address) {
    const std::optional<unsigned> order = statement.takeOneOf({"relaxed", "acquire", "release", "acq_rel"});
    if (order >= 2U) {
        statement.emit(Instruction::Fence);
    }
    const Register base = statement.source(address);
    Instruction& access = statement.emit(kind);
    access.address = base;
    access.offset = statement.operand(address).offset;
    access.inShared = statement.takeOneOf({"shared", "shared::cta"}).has_value();
    access.elements = 1U << statement.takeOneOf({"v1", "v2", "v4"}).value_or(0);
    access.indivisible = order.has_value();
    access.polls = statement.take("volatile") || order;
    access.blockWide = statement.takeOneOf({"cta", "gpu", "sys"}) == 0U;
    statement.takeOneOf({"global", "local", "const", "param"}); // The address tells those.
    statement.takeOneOf({"ca", "cg", "cs", "lu", "cv", "wb", "wt"});
    statement.ignore({"nc", "weak", "L1::", "L2::"});
    return access.type.bits >= 8 && access.type.bits * access.elements <= 128 ? access : throw Unsupported();
}

void decodeAtomic(Statement& statement) {
    const std::size_t address = statement.opcode() == "atom" ? 1 : 0;
    const auto kind = static_cast<AtomicKind>(
        required(statement.takeOneOf({"add", "inc", "dec", "min", "max", "and", "or", "xor", "exch", "cas"})));
    const Register value = statement.source(address + 1);
    const Register second = kind == AtomicKind::CompareAndSwap ? statement.source(address + 2) : Zero;
    const Register target = address == 1 ? statement.source(0) : Discard;
    Instruction& atomic = emitAccess(statement, Instruction::Atomic, address);
    statement.take("noftz");
    if (atomic.elements != 1 || (atomic.type.isFloat() && kind != AtomicKind::Add)) {
        throw Unsupported();
    }
    atomic.atomic = kind;
    atomic.targets = {target};
    atomic.sources = {value, second, Zero, Zero};
}

/// The operands are the result, `values` sources, and the mask.
Instruction& emitExchange(Statement& statement, Collective collective, unsigned values) {
    std::array<Register, 4> sources{Zero, Zero, Zero, Zero};
    for (unsigned i = 0; i < values; ++i) {
        sources.at(i) = statement.source(i + 1);
    }
    const Register members = statement.source(values == 0 ? 0 : values + 1);
    const std::vector<Register>& results = statement.operand(0).parts;
    Instruction& exchange = statement.take("sync") ? statement.emit(Instruction::Exchange) : throw Unsupported();
    exchange.collective = collective;
    exchange.sources = sources;
    exchange.members = members;
    std::copy_n(results.begin(), values == 0 ? 0 : std::min<std::size_t>(results.size(), 2), exchange.targets.begin());
    return exchange;
}

Collective takeCollective(Statement& statement, Collective first, std::initializer_list<std::string_view> names) {
    return static_cast<Collective>(static_cast<unsigned>(first) + required(statement.takeOneOf(names)));
}

/// A barrier for only some of a block's threads has an operand more, and is not supported.
void decodeBarrier(Statement& statement) {
    statement.ignore({"cta", "aligned"});
    if (statement.take("sync") && statement.operands() == 1) {
        statement.emit(Instruction::Barrier);
        return;
    }
    if (!statement.take("red") || statement.operands() != 3) {
        throw Unsupported();
    }
    const Register vote = statement.source(2);
    const Register target = statement.source(0);
    Instruction& barrier = statement.emit(Instruction::Barrier);
    barrier.collective = std::array{Collective::All, Collective::Any, Collective::Count}.at(
        required(statement.takeOneOf({"and", "or", "popc"})));
    barrier.sources[0] = vote;
    barrier.targets[0] = target;
}

bool decodeCollective(Statement& statement) {
    const std::string& opcode = statement.opcode();
    const bool isBarrier = opcode == "bar" || opcode == "barrier";
    if (isBarrier && statement.take("warp")) {
        emitExchange(statement, Collective::Sync, 0);
    } else if (isBarrier) {
        decodeBarrier(statement);
    } else if (opcode == "shfl") {
        emitExchange(statement, takeCollective(statement, Collective::Up, {"up", "down", "bfly", "idx"}), 3);
    } else if (opcode == "vote") {
        emitExchange(statement, takeCollective(statement, Collective::All, {"all", "any", "uni", "ballot"}), 1);
    } else if (opcode == "match") {
        emitExchange(statement, takeCollective(statement, Collective::MatchAny, {"any", "all"}), 1);
    } else if (opcode == "redux" && !statement.type().isFloat()) {
        using enum AtomicKind;
        const unsigned kind = required(statement.takeOneOf({"add", "min", "max", "and", "or", "xor"}));
        emitExchange(statement, Collective::Reduce, 1).atomic = std::array{Add, Min, Max, And, Or, Xor}.at(kind);
    } else if (opcode == "activemask") {
        statement.emit([](const Instruction& instruction, Row* registers, std::uint32_t lanes) {
            emulator::forEachLane(lanes, [&](unsigned lane) { registers[instruction.targets[0]][lane] = lanes; });
        });
    } else {
        return false;
    }
    return true;
}

} // namespace

std::optional<Type> typeNamed(std::string_view name) {
    if (name == "pred" || name == "bf16") {
        return name == "pred" ? Type{Type::Unsigned, 1} : Type{Type::BrainFloat, 16};
    }
    const std::size_t kind = name.empty() ? name.npos : std::string_view("busf").find(name[0]);
    for (const int bits : {8, 16, 32, 64}) {
        if (kind != name.npos && name.substr(1) == std::to_string(bits) && name != "f8") {
            return Type{static_cast<Type::Kind>(kind == 0 ? 0 : kind - 1), static_cast<std::uint8_t>(bits)};
        }
    }
    return std::nullopt;
}

Register constantOf(Kernel& kernel, std::uint64_t value) {
    const auto [known, isNew] = kernel.constants.try_emplace(value, kernel.registers);
    kernel.registers += isNew ? 1 : 0;
    return known->second;
}

Statement::Statement(Kernel& kernel, Instruction common, std::vector<Operand> operands)
    : m_kernel(kernel), m_common(std::move(common)), m_operands(std::move(operands)) {
    std::vector<Type> types;
    for (std::string_view rest = m_common.name; !rest.empty();) {
        const std::string_view word = rest.substr(0, rest.find('.'));
        rest.remove_prefix(std::min(word.size() + 1, rest.size()));
        if (const std::optional<Type> type = typeNamed(word); type && types.size() < 2) {
            types.push_back(*type);
        } else {
            (m_opcode.empty() ? m_opcode : m_modifiers.emplace_back()) = word;
        }
    }
    m_common.type = types.empty() ? Type{} : types.front();
    m_common.sourceType = types.empty() ? Type{} : types.back();
}

bool Statement::take(std::string_view modifier) {
    return std::erase(m_modifiers, modifier) != 0;
}

std::optional<unsigned> Statement::takeOneOf(std::initializer_list<std::string_view> modifiers) {
    const auto* const found = std::ranges::find_if(modifiers, [this](std::string_view each) { return take(each); });
    return found == modifiers.end() ? std::nullopt : std::optional(static_cast<unsigned>(found - modifiers.begin()));
}

void Statement::ignore(std::initializer_list<std::string_view> prefixes) {
    for (const std::string_view prefix : prefixes) {
        std::erase_if(m_modifiers, [&](const std::string& modifier) { return modifier.starts_with(prefix); });
    }
}

void Statement::requireAllTaken() const {
    if (!m_modifiers.empty()) {
        throw Unsupported();
    }
}

const Operand& Statement::operand(std::size_t index) const {
    return index < m_operands.size() ? m_operands[index] : throw Unsupported();
}

Register Statement::source(std::size_t index) {
    const Operand& one = operand(index).parts.size() == 1 ? operand(index) : throw Unsupported();
    return one.negated ? emit(inverted(), temporary(), {one.parts[0]}).targets[0] : one.parts[0];
}

Instruction& Statement::emit(Instruction::Kind kind) {
    Instruction& instruction = m_kernel.instructions.emplace_back(m_common);
    instruction.kind = kind;
    return instruction;
}

Instruction& Statement::emit(Compute compute, Register target, std::initializer_list<Register> sources) {
    Instruction& instruction = emit(Instruction::Arithmetic);
    instruction.compute = compute;
    instruction.targets[0] = target;
    std::ranges::copy(sources, instruction.sources.begin());
    return instruction;
}

Instruction& Statement::emit(Compute compute) {
    const auto orZero = [this](std::size_t index) { return index < operands() ? source(index) : Zero; };
    return emit(compute, source(0), {orZero(1), orZero(2), orZero(3), orZero(4)});
}

void decode(Statement& statement) {
    const std::string& opcode = statement.opcode();
    if (opcode == "ld" || opcode == "ldu") {
        Instruction& load = emitAccess(statement, Instruction::Load, 1);
        copyParts(statement.operand(0), load.elements, load.targets);
    } else if (opcode == "st") {
        Instruction& store = emitAccess(statement, Instruction::Store, 0);
        copyParts(statement.operand(1), store.elements, store.sources);
    } else if (opcode == "atom" || opcode == "red") {
        decodeAtomic(statement);
    } else if (opcode == "membar" || opcode == "fence") {
        statement.emit(Instruction::Fence).blockWide = statement.takeOneOf({"cta", "gl", "gpu", "sys"}) == 0U;
        statement.takeOneOf({"sc", "acq_rel", "acquire", "release"});
    } else if (opcode == "exit" || opcode == "trap") {
        statement.emit(opcode == "exit" ? Instruction::Exit : Instruction::Trap);
    } else if (opcode == "nanosleep" || opcode == "prefetch" || opcode == "prefetchu") {
        statement.ignore({""});
    } else if (!decodeCollective(statement) && !decodeMove(statement) && !decodeFloat(statement) &&
               !decodeInteger(statement)) {
        throw Unsupported();
    }
    statement.requireAllTaken();
}

} // namespace warptally::kernels::ptx

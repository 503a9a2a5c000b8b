// From a line of PTX to the instructions that do its work.
#pragma once

#include "kernels/ptx/program.h"

#include <optional>
#include <string_view>

namespace warptally::kernels::ptx {

/// A register, `!p`, `p|q`, `{a, b}` or `[a+4]`.
struct Operand {
    std::vector<Register> parts;
    std::int64_t offset = 0;
    bool negated = false;
};

/// Thrown for a statement that the emulator lacks. It is a problem only once a thread gets there.
struct Unsupported : std::exception {};

std::optional<Type> typeNamed(std::string_view name);
Register constantOf(Kernel& kernel, std::uint64_t value);

/// `mul.wide.u32 d, a, b` as its opcode, types, modifiers and operands. A modifier that nobody takes makes it
/// unsupported.
class Statement {
public:
    /// `common` has the guard, the line and the name.
    Statement(Kernel& kernel, Instruction common, std::vector<Operand> operands);

    const std::string& opcode() const { return m_opcode; }
    Type type() const { return m_common.type; }
    Type sourceType() const { return m_common.sourceType; }
    bool take(std::string_view modifier);
    /// The index of the one that it has.
    std::optional<unsigned> takeOneOf(std::initializer_list<std::string_view> modifiers);
    /// Drops the modifiers that begin with one of these.
    void ignore(std::initializer_list<std::string_view> prefixes);
    void requireAllTaken() const;

    std::size_t operands() const { return m_operands.size(); }
    const Operand& operand(std::size_t index) const;
    /// An operand that is one register. A negated one is first worked out into another.
    Register source(std::size_t index);
    Register constant(std::uint64_t value) { return constantOf(m_kernel, value); }
    Register temporary() { return m_kernel.registers++; }

    /// Valid until the next is emitted.
    Instruction& emit(Instruction::Kind kind);
    Instruction& emit(Compute compute, Register target, std::initializer_list<Register> sources);
    /// The usual form: the first operand is the target, and the others are the sources.
    Instruction& emit(Compute compute);

private:
    Kernel& m_kernel;
    Instruction m_common;
    std::vector<Operand> m_operands;
    std::string m_opcode;
    std::vector<std::string> m_modifiers;
};

/// Adds the statement to its kernel, unless it is a branch or a call. Throws Unsupported.
void decode(Statement& statement);
// Each returns false for an opcode that is not its own.
bool decodeInteger(Statement& statement);
bool decodeFloat(Statement& statement);
bool decodeMove(Statement& statement);

} // namespace warptally::kernels::ptx

// PTX in the form that the interpreter runs: calls are inlined, and every operand is a register.
#pragma once

#include "kernels/runtime/device_properties.h"

#include <array>
#include <cfenv>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace warptally::kernels::ptx {

struct Type {
    enum Kind : std::uint8_t { Unsigned, Signed, Float, BrainFloat };

    Kind kind = Unsigned;
    std::uint8_t bits = 64; ///< A predicate has one.

    bool isFloat() const { return kind >= Float; }
    /// A register's bits above its type are arbitrary, so each reader extends the value itself.
    std::uint64_t extended(std::uint64_t value) const {
        const unsigned spare = 64U - bits;
        return kind == Signed ? static_cast<std::uint64_t>(static_cast<std::int64_t>(value << spare) >> spare)
                              : value << spare >> spare;
    }
};

/// One register of a warp.
using Row = std::array<std::uint64_t, warpLanes>;
using Register = std::uint32_t;

/// The registers that every kernel has. Those with an index have three, for x, y and z.
enum FixedRegister : Register {
    Discard,
    Zero,
    ThreadIndex,
    BlockSize = ThreadIndex + 3,
    BlockIndex = BlockSize + 3,
    GridSize = BlockIndex + 3,
    LaneIndex = GridSize + 3,
    WarpIndex,
    LanesEqual,
    LanesBelow,
    LanesUpTo,
    LanesAbove,
    LanesFrom,
    DynamicSharedBytes,
    FixedRegisters
};

enum class AtomicKind { Add, Increment, Decrement, Min, Max, And, Or, Xor, Exchange, CompareAndSwap };
/// What the lanes of a warp, or at a barrier the threads of a block, work out together.
enum class Collective {
    Sync,
    Up,
    Down,
    Butterfly,
    Index,
    All,
    Any,
    Uniform,
    Ballot,
    Count,
    MatchAny,
    MatchAll,
    Reduce
};

struct Instruction;
using Compute = void (*)(const Instruction&, Row* registers, std::uint32_t lanes);

struct Instruction {
    enum Kind : std::uint8_t { Arithmetic, Load, Store, Atomic, Branch, Exit, Barrier, Exchange, Fence, Trap, Unknown };

    Kind kind = Arithmetic;
    Compute compute = nullptr;
    Type type = {};
    Type sourceType = {};
    std::array<Register, 4> targets = {};
    std::array<Register, 4> sources = {Zero, Zero, Zero, Zero};
    Register guard = Zero; ///< A lane takes part where this predicate equals `guardValue`.
    bool guardValue = false;

    unsigned mode = 0; ///< Its meaning is up to `compute`.
    int rounding = FE_TONEAREST;
    bool saturates = false;
    bool flushes = false; ///< Subnormal numbers count as zero.
    AtomicKind atomic = AtomicKind::Add;
    Collective collective = Collective::Sync;
    Register members = Zero; ///< The mask of a warp-wide exchange.

    Register address = Zero;
    std::int64_t offset = 0;
    unsigned elements = 1;
    bool inShared = false;    ///< The address is one of shared memory, and not a generic one.
    bool indivisible = false; ///< A load or store that cannot race with an atomic.
    bool blockWide = false;   ///< Atomic only among the threads of one block.
    bool publishes = false;   ///< Another thread may learn from it what this one has done.
    bool polls = false;       ///< The thread may learn from it what another has done.

    unsigned branchTarget = 0;
    /// Where the lanes of a warp are apart, the lowest order goes first.
    unsigned order = 0;
    /// For the head of a loop, the order of lanes that come round again: after all of its body.
    unsigned orderOfNextTurn = 0;

    unsigned line = 0; ///< In the kernel file.
    std::string name = {};

    /// Of one lane's load, store or atomic.
    unsigned accessBytes() const { return type.bits / 8U * elements; }
};

struct Variable {
    enum Space { Input, Global, Constant, Shared, Local };

    std::string name;
    Space space = Global;
    std::uint64_t bytes = 0;
    bool dynamic = false; ///< `extern __shared__`.
    std::vector<std::byte> initial = {};
    std::string pointsTo = {};   ///< The kernel whose address it holds, if any.
    std::uint64_t rowLength = 0; ///< Of an array with two indexes, where that is known.
};

/// The first variables of every module.
enum FixedVariable : unsigned { InputArray, ResultArray, ScratchArray, FixedVariables };

struct Kernel {
    std::vector<Instruction> instructions;
    std::map<std::uint64_t, Register> constants;
    Register registers = FixedRegisters;
    std::vector<unsigned> parameters;
    std::vector<unsigned> variables; ///< All that it names.
    std::uint64_t mostThreads = maxBlockThreads;
};

struct Module {
    std::vector<Variable> variables;
    std::vector<unsigned> sharedVariables;
    std::map<std::string, Kernel> kernels;
};

// Each array lies in the middle of a window of its own, so that an address out of bounds still identifies its array.
inline constexpr unsigned windowShift = 40;
inline constexpr unsigned sharedWindowShift = 24;
inline constexpr std::size_t maxSharedVariables = 255;
/// The generic address of shared address 0.
inline constexpr std::uint64_t sharedBase = std::uint64_t{0x7f0000} << windowShift;

inline std::uint64_t windowMiddle(std::uint64_t index, unsigned shift) {
    return (2 * index + 3) << (shift - 1);
}

/// Throws Error for text that is no PTX, or too large. `sourceName` is the file whose lines the instructions get.
Module parseModule(std::string_view text, std::string_view sourceName);

} // namespace warptally::kernels::ptx

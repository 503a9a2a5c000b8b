// Puts what the interpreter finds into words, with the source's own names for threads and arrays.
#pragma once

#include "kernels/ptx/interpreter.h"

#include <set>

namespace warptally::kernels::ptx {

struct ArrayNaming {
    std::string name; ///< Empty for a thread's local arrays, which the compiler joins.
    std::uint64_t bytes = 0;
    unsigned elementBytes = 0; ///< Zero where only the type of an access tells it.
    std::uint64_t rowLength = 0;
    bool dynamic = false;
};

/// One thread's access.
struct Touch {
    const Instruction& instruction;
    unsigned thread;
    const ArrayNaming& array;
    std::uint64_t offset; ///< Negative ones wrap.
};

/// The functions that are [[noreturn]] throw Fault. The others add to the run, which goes on.
class Diagnosis {
public:
    explicit Diagnosis(Run& run) : m_run(run) {}

    // Where the interpreter is.
    const Launch* launch = nullptr;
    std::uint64_t block = 0;
    std::uint64_t steps = 0;

    /// `hasWaited`: the thread has taken a lock or a ticket.
    void race(const Touch& touch, const Instruction& earlier, std::uint64_t itsBlock, unsigned itsThread,
              bool hasWaited);
    void uninitialised(const Touch& touch, Variable::Space space);
    void absentLane(const Instruction& shuffle, unsigned thread, unsigned lane);

    [[noreturn]] void outOfBounds(const Touch& touch, bool isInput) const;
    [[noreturn]] void wildAddress(const Instruction& instruction, unsigned thread, bool isShared) const;
    [[noreturn]] void misaligned(const Touch& touch) const;
    [[noreturn]] void readOnly(const Touch& touch) const;
    /// `other` is where `otherThread` waits, or null if it has ended.
    [[noreturn]] void stuck(const Instruction& waiting, unsigned thread, const Instruction* other,
                            unsigned otherThread) const;
    [[noreturn]] void notInMask(const Instruction& exchange, unsigned thread, std::uint32_t mask) const;
    /// For a trap, or an instruction that the emulator lacks.
    [[noreturn]] void cannotRun(const Instruction& instruction, unsigned thread) const;
    /// `loopLine` is zero where it is the whole job that takes too long.
    [[noreturn]] void noEnd(std::uint64_t limit, unsigned loopLine, unsigned thread) const;

private:
    /// "thread 3", "thread (3, 1) of block 2"
    std::string threadName(unsigned thread, std::optional<std::uint64_t> ofBlock) const;
    /// "Thread 3 of block 0 reads data[7]"
    std::string subjectOf(const Touch& touch) const;
    bool isNew(Problem::Kind kind, unsigned line, unsigned otherLine = 0);
    [[noreturn]] void fail(Problem problem) const;

    Run& m_run;
    std::set<std::array<unsigned, 3>> m_seen;
};

} // namespace warptally::kernels::ptx

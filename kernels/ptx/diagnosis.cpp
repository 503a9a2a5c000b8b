#include "kernels/ptx/diagnosis.h"

#include <fmt/format.h>

#include <algorithm>

namespace warptally::kernels::ptx {
namespace {

constexpr std::size_t maxProblems = 20;

std::string placeName(const Extent& extent, std::uint64_t index) {
    const auto [x, y, z] = extent.placeOf(index);
    return extent.sides[2] > 1   ? fmt::format("({}, {}, {})", x, y, z)
           : extent.sides[1] > 1 ? fmt::format("({}, {})", x, y)
                                 : std::to_string(x);
}

std::string capitalized(std::string text) {
    text[0] = static_cast<char>(text[0] & ~0x20);
    return text;
}

const char* verbOf(const Instruction& instruction) {
    return instruction.kind == Instruction::Load    ? "reads"
           : instruction.kind == Instruction::Store ? "writes"
           : instruction.atomic == AtomicKind::Add  ? "adds to"
                                                    : "updates";
}

std::int64_t elementBytesOf(const Touch& touch) {
    return touch.array.elementBytes != 0 ? touch.array.elementBytes : touch.instruction.type.bits / 8;
}

std::string elementName(const Touch& touch) {
    if (touch.array.name.empty()) {
        return "a local array";
    }
    const auto offset = static_cast<std::int64_t>(touch.offset);
    const std::int64_t index = (offset < 0 ? offset - elementBytesOf(touch) + 1 : offset) / elementBytesOf(touch);
    const auto row = static_cast<std::int64_t>(touch.array.rowLength);
    return row == 0 ? fmt::format("{}[{}]", touch.array.name, index)
                    : fmt::format("{}[{}][{}]", touch.array.name, index / row, index % row);
}

const char* nameOfWait(const Instruction& instruction) {
    return instruction.kind == Instruction::Barrier     ? "the __syncthreads()"
           : instruction.collective == Collective::Sync ? "the __syncwarp()"
                                                        : "the warp-wide call";
}

constexpr const char* fenceHint =
    " If a lock or a count of finished blocks is meant to order them, the writers need __threadfence() "
    "before the atomic that tells the others, and __syncthreads() after it where one thread makes that atomic for all.";

const char* hintForRace(const Instruction& earlier, const Instruction& later, bool sameBlock, bool sameWarp) {
    if (earlier.blockWide || later.blockWide) {
        return "An atomic whose name ends in _block is atomic only within one block.";
    }
    if (earlier.line == later.line && earlier.kind != Instruction::Atomic && later.kind != Instruction::Atomic) {
        return "To add to a counter that other threads add to, use atomicAdd. A plain += reads and then writes, and "
               "another thread can come between the two.";
    }
    if (!sameBlock) {
        return "__syncthreads() does not reach other blocks. Use atomics on both sides, or a second launch. The result "
               "starts at zero, so it needs no clearing.";
    }
    return sameWarp
               ? "Put __syncthreads() between the two. If only lanes of one warp meet there, __syncwarp() is enough."
               : "Put __syncthreads() between the two, where every thread of the block reaches it.";
}

} // namespace

std::string Diagnosis::threadName(unsigned thread, std::optional<std::uint64_t> ofBlock) const {
    return "thread " + placeName(launch->block, thread) +
           (ofBlock ? " of block " + placeName(launch->grid, *ofBlock) : "");
}

std::string Diagnosis::subjectOf(const Touch& touch) const {
    return fmt::format("{} {} {}", capitalized(threadName(touch.thread, block)), verbOf(touch.instruction),
                       elementName(touch));
}

bool Diagnosis::isNew(Problem::Kind kind, unsigned line, unsigned otherLine) {
    return m_seen.size() < maxProblems &&
           m_seen.insert({kind, std::min(line, otherLine), std::max(line, otherLine)}).second;
}

void Diagnosis::fail(Problem problem) const {
    problem.step = steps == 0 ? 0 : steps - 1;
    throw Fault(std::move(problem));
}

void Diagnosis::race(const Touch& touch, const Instruction& earlier, std::uint64_t itsBlock, unsigned itsThread,
                     bool hasWaited) {
    const Instruction& later = touch.instruction;
    if (!isNew(Problem::Race, later.line, earlier.line)) {
        return;
    }
    // A read of uninitialised memory that races with its store is reported as the race alone.
    if ((later.kind == Instruction::Store || earlier.kind == Instruction::Store) && later.line != earlier.line) {
        const unsigned reader = later.kind == Instruction::Store ? earlier.line : later.line;
        std::erase_if(m_run.problems, [&](const Problem& problem) {
            return problem.kind == Problem::Uninitialised && problem.line == reader;
        });
        isNew(Problem::Uninitialised, reader);
    }
    const bool sameBlock = itsBlock == block;
    const bool sameWarp = sameBlock && itsThread / warpLanes == touch.thread / warpLanes;
    const bool losesCount = later.line == earlier.line && later.kind != earlier.kind;
    const bool clears = later.kind == Instruction::Store && earlier.kind == Instruction::Atomic;
    m_run.problems.push_back(
        {Problem::Race, later.line,
         fmt::format("{} on line {}, and {} {} it on line {}. Nothing makes one wait for the other{}.",
                     subjectOf(touch), later.line,
                     threadName(itsThread, sameBlock ? std::nullopt : std::optional(itsBlock)), verbOf(earlier),
                     earlier.line, losesCount || clears ? ", so a count can be lost" : ", so either can come first"),
         std::string(hintForRace(earlier, later, sameBlock, sameWarp)) + (hasWaited ? fenceHint : ""), earlier.line,
         steps});
}

void Diagnosis::uninitialised(const Touch& touch, Variable::Space space) {
    if (isNew(Problem::Uninitialised, touch.instruction.line)) {
        (space == Variable::Local ? m_run.suspicions : m_run.problems)
            .push_back({Problem::Uninitialised, touch.instruction.line,
                        subjectOf(touch) + " before anything has written it.",
                        space == Variable::Shared
                            ? "Shared memory starts with garbage. Set every element to zero, in a loop where the block "
                              "has fewer threads than there are bins, and then call __syncthreads()."
                        : space == Variable::Local ? "A local array starts with garbage. Declare it with = {}."
                                                   : "Scratch memory starts with garbage. Write it before you read it.",
                        0, steps});
    }
}

void Diagnosis::absentLane(const Instruction& shuffle, unsigned thread, unsigned lane) {
    if (isNew(Problem::Barrier, shuffle.line)) {
        m_run.suspicions.push_back(
            {Problem::Barrier, shuffle.line,
             fmt::format(
                 "{} takes a value from lane {}, which does not take part in this shuffle. That value is undefined.",
                 capitalized(threadName(thread, block)), lane),
             "Every lane must run the same shuffle. Move it out of any if, and let lanes without a sample offer zero.",
             0, steps});
    }
}

void Diagnosis::outOfBounds(const Touch& touch, bool isInput) const {
    const auto offset = static_cast<std::int64_t>(touch.offset);
    const std::uint64_t elements = touch.array.bytes / static_cast<std::uint64_t>(elementBytesOf(touch));
    const std::string size =
        touch.array.name.empty() ? " outside its bounds"
        : touch.offset < touch.array.bytes
            ? fmt::format(" as {} bytes, but only {} are left from there", touch.instruction.accessBytes(),
                          touch.array.bytes - touch.offset)
            : fmt::format(", but {} has {} element{}", touch.array.name, elements, elements == 1 ? "" : "s");
    fail({Problem::OutOfBounds, touch.instruction.line, subjectOf(touch) + size + ".",
          offset < 0 ? "The index is negative. A signed char makes bytes above 127 so: use unsigned char."
          : isInput
              ? (touch.array.elementBytes > 1 ? "Compare the index with the length before you read. Check too that the "
                                                "pointer has the type of the histogram line, whose samples n counts."
                                              : "The grid may have more threads than there are samples. Compare the "
                                                "index with the length before you read.")
          : touch.array.dynamic
              ? "An extern __shared__ array has as many bytes as the third figure of the launch line says."
              : "Compare the index with the array's size. A block may have more threads than there are bins."});
}

void Diagnosis::wildAddress(const Instruction& instruction, unsigned thread, bool isShared) const {
    fail({Problem::OutOfBounds, instruction.line,
          fmt::format("{} {} {} far outside every array.", capitalized(threadName(thread, block)), verbOf(instruction),
                      isShared ? "shared memory" : "memory"),
          "Check the index, and that the pointer has a value."});
}

void Diagnosis::misaligned(const Touch& touch) const {
    const unsigned bytes = touch.instruction.accessBytes();
    fail({Problem::Misaligned, touch.instruction.line,
          fmt::format("{} as {} bytes at once. That starts at byte {}, which is no multiple of {}.", subjectOf(touch),
                      bytes, touch.offset, bytes),
          "A card takes an access only at a multiple of its size. Start each thread's share at such a place."});
}

void Diagnosis::readOnly(const Touch& touch) const {
    fail({Problem::OutOfBounds, touch.instruction.line, subjectOf(touch) + ", which may only be read.",
          "Check the order of in and out in the launch line. Keep values of your own in shared memory or in scratch."});
}

void Diagnosis::stuck(const Instruction& waiting, unsigned thread, const Instruction* other,
                      unsigned otherThread) const {
    fail(
        {Problem::Barrier, waiting.line,
         fmt::format("{} waits at {} on line {}, but {} {}. On a card this may hang.",
                     capitalized(threadName(thread, block)), nameOfWait(waiting), waiting.line,
                     threadName(otherThread, {}),
                     other == nullptr ? "has ended without getting there"
                                      : fmt::format("waits at {} on line {}", nameOfWait(*other), other->line)),
         waiting.kind == Instruction::Barrier
             ? "Every thread of the block must reach the same __syncthreads(). Keep it out of any if or loop that only "
               "some enter, and put no return before it."
             : "Every lane in the mask must make the same call with the same mask. Get the mask from __ballot_sync "
               "before the lanes part.",
         other == nullptr ? 0 : other->line});
}

void Diagnosis::notInMask(const Instruction& exchange, unsigned thread, std::uint32_t mask) const {
    fail({Problem::Barrier, exchange.line,
          fmt::format("{} is lane {} of its warp, which its own mask {:#010x} leaves out.",
                      capitalized(threadName(thread, block)), thread % warpLanes, mask),
          "Only the lanes in the mask may make the call. For a whole warp, the mask is 0xffffffff."});
}

void Diagnosis::cannotRun(const Instruction& instruction, unsigned thread) const {
    fail(instruction.kind == Instruction::Trap
             ? Problem{Problem::WrongCounts, instruction.line,
                       capitalized(threadName(thread, block)) + " fails an assert or traps, which ends the kernel."}
             : Problem{Problem::Unsupported, instruction.line,
                       fmt::format("This compiles to '{}', which the emulator lacks. So the kernel is not judged.",
                                   instruction.name)});
}

void Diagnosis::noEnd(std::uint64_t limit, unsigned loopLine, unsigned thread) const {
    const double millions = static_cast<double>(limit) / 1e6;
    fail(loopLine != 0
             ? Problem{Problem::NoEnd, loopLine,
                       fmt::format(
                           "{} is still in this loop when the block is stopped, after {:.1f} million instructions.",
                           capitalized(threadName(thread, block)), millions),
                       "Check that the loop's variable moves towards its end, and by more than zero. A block cannot "
                       "wait for another block."}
             : Problem{Problem::NoEnd, 0,
                       fmt::format("The launches are stopped after {:.1f} million instructions, in block {} of {}.",
                                   millions, block, launch->grid.size()),
                       "Launch no more threads than there is work for."});
}

} // namespace warptally::kernels::ptx

// Runs PTX warp by warp, and tells an observer the same steps as the emulator of the built-in methods does.
#pragma once

#include "kernels/emulator/step.h"
#include "kernels/ptx/problem.h"
#include "kernels/ptx/program.h"

#include <span>

namespace warptally::kernels::ptx {

struct Extent {
    std::array<unsigned, 3> sides = {1, 1, 1};

    std::uint64_t size() const { return std::uint64_t{sides[0]} * sides[1] * sides[2]; }
    /// x runs fastest.
    std::array<unsigned, 3> placeOf(std::uint64_t index) const {
        return {static_cast<unsigned>(index % sides[0]), static_cast<unsigned>(index / sides[0] % sides[1]),
                static_cast<unsigned>(index / sides[0] / sides[1])};
    }
};

struct Argument {
    std::uint64_t bits = 0;
    std::optional<FixedVariable> array = {}; ///< In place of `bits`.
    std::string name = {};                   ///< Of the parameter.
    unsigned elementBytes = 0;               ///< Of what the parameter points to.
};

struct Launch {
    std::string kernel; ///< Its symbol.
    Extent grid = {};
    Extent block = {};
    std::uint64_t sharedBytes = 0; ///< Beyond the static arrays.
    std::vector<Argument> arguments = {};
};

/// The launches of one count. They must be ones that a card takes.
struct Job {
    std::vector<Launch> launches;
    std::uint64_t bins = 0;
    std::uint64_t scratchBytes = 0;
};

struct RunOptions {
    /// In instructions of a warp: for each block, and for the whole job.
    std::uint64_t blockLimit = 0;
    std::uint64_t jobLimit = 0;
    /// A global address is its array's index, shifted by `windowShift`, plus its offset.
    std::function<void(const emulator::Step&, unsigned launch)> observer = {};
    /// Called every few microseconds, and may throw.
    std::function<void()> poll = {};
    const char* fileName = "";
};

struct Run {
    std::vector<std::uint32_t> counts;
    std::vector<Problem> problems; ///< As they were found, each pair of lines once.
    /// Uses of undefined values, which are harmless where the kernel drops them. They matter if the counts are wrong.
    std::vector<Problem> suspicions;
    bool finished = false;          ///< Otherwise the last problem stopped it.
    std::uint64_t instructions = 0; ///< Of warps.
    std::uint64_t accesses = 0;     ///< Of lanes, to any memory.
    std::optional<std::uint32_t> firstScratchWord = {};
};

/// Blocks run one after another, and their warps take turns of random length, the same each time.
Run interpret(const Module& module, const Job& job, std::span<const std::byte> input, const RunOptions& options);

std::uint64_t staticSharedBytes(const Module& module, const Kernel& kernel);

} // namespace warptally::kernels::ptx

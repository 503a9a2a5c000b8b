#include "kernels/ptx/interpreter.h"

#include "kernels/ptx/memory.h"
#include "kernels/ptx/warp.h"

#include <algorithm>
#include <random>

namespace warptally::kernels::ptx {
namespace {

using emulator::forEachLane;
using emulator::Operation;

class Interpreter {
public:
    Interpreter(const Module& module, const Job& job, std::span<const std::byte> input, const RunOptions& options,
                Run& run)
        : m_options(options), m_run(run), m_diagnosis(run), m_memory(module, job, input, m_diagnosis) {}

    void launch(const Launch& launch, const Kernel& kernel, unsigned number) {
        m_kernel = &kernel;
        m_launch = number;
        m_diagnosis.launch = &launch;
        m_memory.startLaunch(launch, kernel);
        m_warps.assign((launch.block.size() + warpLanes - 1) / warpLanes, {});
        for (unsigned index = 0; index < m_warps.size(); ++index) {
            m_warps[index].index = index;
            setUp(m_warps[index], launch);
        }
        for (std::uint64_t block = 0; block < launch.grid.size(); ++block) {
            runBlock(launch, block);
        }
    }

    const Memory& memory() const { return m_memory; }

private:
    void setUp(Warp& warp, const Launch& launch) const {
        std::vector<Row>& registers = warp.registers;
        Row garbage;
        garbage.fill(0xa5a5a5a5a5a5a5a5);
        registers.assign(m_kernel->registers, garbage);
        registers[Zero].fill(0);
        for (const auto& [value, place] : m_kernel->constants) {
            registers[place].fill(value);
        }
        registers[WarpIndex].fill(warp.index);
        registers[DynamicSharedBytes].fill(launch.sharedBytes);
        for (unsigned lane = 0; lane < warpLanes; ++lane) {
            for (unsigned axis = 0; axis < 3; ++axis) {
                registers[ThreadIndex + axis][lane] = launch.block.placeOf(warp.index * warpLanes + lane).at(axis);
                registers[BlockSize + axis][lane] = launch.block.sides.at(axis);
                registers[GridSize + axis][lane] = launch.grid.sides.at(axis);
            }
            const std::uint32_t bit = 1U << lane;
            registers[LaneIndex][lane] = lane;
            registers[LanesEqual][lane] = bit;
            registers[LanesBelow][lane] = bit - 1;
            registers[LanesUpTo][lane] = bit | (bit - 1);
            registers[LanesAbove][lane] = ~(bit | (bit - 1));
            registers[LanesFrom][lane] = ~(bit - 1);
        }
    }

    std::uint32_t lanesOf(const Warp& warp) const {
        const std::uint64_t threads = m_diagnosis.launch->block.size() - warp.index * warpLanes;
        return threads >= warpLanes ? ~0U : (1U << threads) - 1;
    }

    void runBlock(const Launch& launch, std::uint64_t block) {
        m_diagnosis.block = block;
        m_run.instructions += m_memory.startBlock(block) / 4096; // What renewing its memory costs.
        m_blockEnd = m_run.instructions + m_options.blockLimit;
        for (Warp& warp : m_warps) {
            for (unsigned axis = 0; axis < 3; ++axis) {
                warp.registers[BlockIndex + axis].fill(launch.grid.placeOf(block).at(axis));
            }
            warp.alive = lanesOf(warp);
            warp.paths = {{0, warp.alive}};
        }
        std::vector<Warp*> ready;
        do {
            std::ranges::transform(m_warps, std::back_inserter(ready), [](Warp& warp) { return &warp; });
            while (!ready.empty()) {
                const auto chosen = ready.begin() + static_cast<std::ptrdiff_t>(m_random() % ready.size());
                if (!takeTurn(**chosen)) {
                    ready.erase(chosen);
                }
            }
        } while (passBarrier());
    }

    /// Returns whether the warp can go on.
    bool takeTurn(Warp& warp) {
        if (m_options.poll) {
            m_options.poll();
        }
        for (Path& path : warp.paths) {
            path.state = path.state == Path::Spinning ? Path::Running : path.state;
        }
        const std::uint64_t lastStep = m_diagnosis.steps + 1 + m_random() % 8;
        for (int left = 4096; left > 0 && m_diagnosis.steps < lastStep; --left) {
            const std::optional<Path> path = warp.takeNext();
            if (!path) {
                return std::ranges::count(warp.paths, Path::Spinning, &Path::state) != 0;
            }
            if (++m_run.instructions > std::min(m_blockEnd, m_options.jobLimit)) {
                const bool inBlock = m_run.instructions > m_blockEnd;
                const unsigned line = warp.loopLine != 0 ? warp.loopLine : m_kernel->instructions[path->next].line;
                m_diagnosis.noEnd(inBlock ? m_options.blockLimit : m_options.jobLimit, inBlock ? line : 0,
                                  firstThread(warp, path->lanes));
            }
            execute(warp, *path);
        }
        return true;
    }

    static unsigned firstThread(const Warp& warp, std::uint32_t lanes) {
        return warp.index * warpLanes + static_cast<unsigned>(std::countr_zero(lanes));
    }

    void execute(Warp& warp, const Path& path) {
        const Instruction& instruction = m_kernel->instructions[path.next];
        std::uint32_t active = path.lanes;
        if (instruction.guard != Zero) {
            std::uint32_t set = 0;
            for (unsigned lane = 0; lane < warpLanes; ++lane) {
                set |= static_cast<std::uint32_t>(warp.registers[instruction.guard][lane] & 1) << lane;
            }
            active &= instruction.guardValue ? set : ~set;
        }
        const bool goesOn = active == 0 || perform(instruction, warp, path.next, active);
        warp.move(*m_kernel, path.next, path.next + 1, goesOn ? path.lanes : path.lanes & ~active);
        // Lanes that come to an exchange or end may be the last that others wait for.
        while (instruction.kind == Instruction::Exchange || instruction.kind == Instruction::Exit) {
            const Instruction* const call = exchange(*m_kernel, warp, m_diagnosis, m_step);
            if (call == nullptr) {
                break;
            }
            if (call->collective == Collective::Sync) {
                m_memory.races().synchronizeWarp(warp.index, m_step.lanes);
            }
            report(*call, warp, Operation::WarpExchange);
        }
    }

    /// Returns whether the lanes go on to the next instruction.
    bool perform(const Instruction& instruction, Warp& warp, unsigned index, std::uint32_t lanes) {
        switch (instruction.kind) {
        case Instruction::Arithmetic:
            if (instruction.rounding == FE_TONEAREST) {
                instruction.compute(instruction, warp.registers.data(), lanes);
            } else {
                std::fesetround(instruction.rounding);
                instruction.compute(instruction, warp.registers.data(), lanes);
                std::fesetround(FE_TONEAREST);
            }
            return true;
        case Instruction::Load:
        case Instruction::Store:
        case Instruction::Atomic:
            warp.changedMemory |= m_memory.access(index, warp.index, lanes, warp.registers.data(), m_step);
            warp.polled |= instruction.polls;
            m_run.accesses += static_cast<unsigned>(std::popcount(lanes));
            if (m_step.lanes != 0) {
                report(instruction, warp, static_cast<Operation>(instruction.kind - Instruction::Load));
            }
            return true;
        case Instruction::Fence:
            forEachLane(lanes, [&](unsigned lane) {
                m_memory.races().fence(warp.index * warpLanes + lane, instruction.blockWide);
            });
            return true;
        case Instruction::Branch:
            warp.move(*m_kernel, index, instruction.branchTarget, lanes);
            return false;
        case Instruction::Exit:
            warp.alive &= ~lanes;
            return false;
        case Instruction::Barrier:
        case Instruction::Exchange:
            warp.paths.push_back({index, lanes, 0, Path::Waiting});
            return false;
        default:
            m_diagnosis.cannotRun(instruction, firstThread(warp, lanes));
        }
    }

    /// No warp can move. Returns the barrier at which all threads wait, or null where all have ended.
    const Instruction* commonBarrier() const {
        const Instruction* first = nullptr;
        unsigned itsThread = 0;
        for (const Warp& warp : m_warps) {
            for (const Path& path : warp.paths) {
                const Instruction& own = m_kernel->instructions[path.next];
                const unsigned thread = firstThread(warp, path.lanes);
                if (own.kind == Instruction::Exchange) {
                    const auto mask =
                        static_cast<std::uint32_t>(warp.registers[own.members][thread % warpLanes]) & warp.alive;
                    const unsigned other =
                        firstThread(warp, (mask & ~path.lanes) != 0 ? mask & ~path.lanes : std::bit_floor(mask));
                    m_diagnosis.stuck(own, thread, warp.waitOf(*m_kernel, other % warpLanes), other);
                }
                // A compiler may copy a barrier, so it is known by its line.
                if (first != nullptr && own.line != first->line) {
                    m_diagnosis.stuck(*first, itsThread, &own, thread);
                }
                itsThread = first == nullptr ? thread : itsThread;
                first = first == nullptr ? &own : first;
            }
        }
        for (const Warp& warp : m_warps) {
            if (first != nullptr && warp.alive != lanesOf(warp)) {
                m_diagnosis.stuck(*first, itsThread, nullptr, firstThread(warp, lanesOf(warp) & ~warp.alive));
            }
        }
        return first;
    }

    template <class Visit>
    void forEachWaitingLane(Visit visit) {
        for (Warp& warp : m_warps) {
            for (const Path& path : warp.paths) {
                forEachLane(path.lanes,
                            [&](unsigned lane) { visit(m_kernel->instructions[path.next], warp.registers, lane); });
            }
        }
    }

    bool passBarrier() {
        const Instruction* const barrier = commonBarrier();
        if (barrier == nullptr) {
            return false;
        }
        if (barrier->collective != Collective::Sync) {
            std::uint64_t votes = 0;
            forEachWaitingLane([&](const Instruction& own, auto& registers, unsigned lane) {
                votes += registers[own.sources[0]][lane] & 1;
            });
            const bool holds =
                barrier->collective == Collective::Any ? votes != 0 : votes == m_diagnosis.launch->block.size();
            forEachWaitingLane([&](const Instruction& own, auto& registers, unsigned lane) {
                registers[own.targets[0]][lane] = barrier->collective == Collective::Count ? votes : holds;
            });
        }
        m_memory.races().passBarrier();
        for (Warp& warp : m_warps) {
            m_step.lanes = warp.alive;
            report(*barrier, warp, Operation::Barrier);
            warp.release(*m_kernel, warp.alive);
        }
        return true;
    }

    void report(const Instruction& instruction, const Warp& warp, Operation operation) {
        ++m_diagnosis.steps;
        if (m_options.observer) {
            m_step.block = static_cast<unsigned>(m_diagnosis.block);
            m_step.warp = warp.index;
            m_step.site = {m_options.fileName, instruction.line};
            m_step.operation = operation;
            m_step.space = operation >= Operation::WarpExchange ? emulator::Space::None : m_step.space;
            m_options.observer(m_step, m_launch);
        }
    }

    const RunOptions& m_options;
    Run& m_run;
    Diagnosis m_diagnosis;
    Memory m_memory;
    const Kernel* m_kernel = nullptr;
    unsigned m_launch = 0;
    std::uint64_t m_blockEnd = 0;
    std::vector<Warp> m_warps;
    std::minstd_rand m_random;
    emulator::Step m_step;
};

} // namespace

Run interpret(const Module& module, const Job& job, std::span<const std::byte> input, const RunOptions& options) {
    Run run;
    std::optional<Interpreter> interpreter;
    try {
        interpreter.emplace(module, job, input, options, run);
        for (unsigned number = 0; const Launch& launch : job.launches) {
            interpreter->launch(launch, module.kernels.at(launch.kernel), number++);
        }
        run.finished = true;
    } catch (const Fault& fault) {
        run.problems.push_back(fault.problem);
    }
    run.counts.resize(job.bins);
    if (interpreter) {
        run.counts = interpreter->memory().wordsOf(ResultArray, job.bins);
        for (const std::uint32_t word : interpreter->memory().wordsOf(ScratchArray, 1)) {
            run.firstScratchWord = word;
        }
    }
    return run;
}

} // namespace warptally::kernels::ptx

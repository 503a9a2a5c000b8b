#include "kernels/ptx/warp.h"

#include "kernels/ptx/lanewise.h"

#include <algorithm>
#include <utility>

namespace warptally::kernels::ptx {
namespace {

using emulator::forEachLane;

/// The lane that a shuffle takes from. Nothing where that is outside its segment, so that it keeps its own value.
std::optional<unsigned> sourceLane(Collective kind, unsigned lane, std::uint64_t delta, std::uint64_t bounds) {
    const auto own = static_cast<int>(lane);
    const auto by = static_cast<int>(delta & 31);
    const auto segment = static_cast<int>(bounds >> 8 & 31);
    const int limit = (own & segment) | (static_cast<int>(bounds & 31) & ~segment);
    const int source = kind == Collective::Up          ? own - by
                       : kind == Collective::Down      ? own + by
                       : kind == Collective::Butterfly ? own ^ by
                                                       : (own & segment) | (by & ~segment);
    return (kind == Collective::Up ? source >= limit : source <= limit) ? std::optional<unsigned>(source)
                                                                        : std::nullopt;
}

/// The value and the predicate that a lane gets from a call in which it hears from all.
std::pair<std::uint64_t, bool> heardBy(const Instruction& call, unsigned lane, std::uint32_t lanes, const Row& offers) {
    std::uint32_t votes = 0;
    std::uint32_t same = 0;
    std::uint64_t reduced = offers[lane];
    forEachLane(lanes, [&](unsigned other) {
        votes |= static_cast<std::uint32_t>(offers[other] & 1) << other;
        same |= (offers[other] == offers[lane] ? 1U : 0U) << other;
        if (call.collective == Collective::Reduce && other != lane) {
            reduced = combined(call.atomic, call.type, reduced, offers[other], 0);
        }
    });
    switch (call.collective) {
    case Collective::All:
        return {votes == lanes, false};
    case Collective::Any:
        return {votes != 0, false};
    case Collective::Uniform:
        return {votes == 0 || votes == lanes, false};
    case Collective::Ballot:
        return {votes, false};
    case Collective::MatchAny:
        return {same, false};
    case Collective::MatchAll:
        return {same == lanes ? lanes : 0, same == lanes};
    default:
        return {reduced, false};
    }
}

void deliver(const std::array<const Instruction*, warpLanes>& calls, Warp& warp, Diagnosis& diagnosis,
             emulator::Step& step) {
    forEachLane(step.lanes, [&](unsigned lane) {
        step.before[lane] = calls[lane]->type.extended(warp.registers[calls[lane]->sources[0]][lane]);
    });
    forEachLane(step.lanes, [&](unsigned lane) {
        const Instruction& call = *calls[lane];
        std::pair<std::uint64_t, bool> result;
        step.addresses[lane] = warpLanes;
        if (call.collective >= Collective::Up && call.collective <= Collective::Index) {
            const std::optional<unsigned> found = sourceLane(
                call.collective, lane, warp.registers[call.sources[1]][lane], warp.registers[call.sources[2]][lane]);
            const unsigned source = found.value_or(lane);
            const bool takesPart = (step.lanes >> source & 1) != 0;
            if (!takesPart) {
                diagnosis.absentLane(call, warp.index * warpLanes + lane, source);
            }
            result = {takesPart ? step.before[source] : 0xa5a5a5a5, found.has_value()};
            step.addresses[lane] = takesPart ? source : lane;
        } else if (call.collective != Collective::Sync) {
            result = heardBy(call, lane, step.lanes, step.before);
        }
        step.after[lane] = warp.registers[call.targets[0]][lane] = result.first;
        warp.registers[call.targets[1]][lane] = result.second ? 1 : 0;
    });
}

} // namespace

std::optional<Path> Warp::takeNext() {
    const auto first =
        std::ranges::min_element(paths, {}, [](const Path& path) { return std::pair(path.state, path.order); });
    if (first == paths.end() || first->state != Path::Running) {
        return std::nullopt;
    }
    const Path path = std::exchange(*first, paths.back());
    paths.pop_back();
    return path;
}

void Warp::move(const Kernel& kernel, unsigned from, unsigned to, std::uint32_t lanes) {
    if (lanes == 0) {
        return;
    }
    const Instruction& target = kernel.instructions[to];
    Path path{to, lanes, target.order};
    if (target.order <= kernel.instructions[from].order) {
        idleTurns = std::exchange(polled, false) && !changedMemory ? idleTurns + 1 : 0;
        changedMemory = false;
        loopLine = kernel.instructions[from].line;
        path = {to, lanes, target.orderOfNextTurn, idleTurns > 1 ? Path::Spinning : Path::Running};
    }
    for (Path& other : paths) {
        if (other.next == to && other.order == path.order && other.state == path.state) {
            other.lanes |= lanes;
            return;
        }
    }
    paths.push_back(path);
}

void Warp::release(const Kernel& kernel, std::uint32_t lanes) {
    const std::vector<Path> before = paths;
    for (Path& path : paths) {
        path.lanes &= path.state == Path::Waiting ? ~lanes : ~0U;
    }
    std::erase_if(paths, [](const Path& path) { return path.lanes == 0; });
    for (const Path& path : before) {
        move(kernel, path.next, path.next + 1, path.state == Path::Waiting ? path.lanes & lanes : 0);
    }
}

const Instruction* Warp::waitOf(const Kernel& kernel, unsigned lane) const {
    const auto found = std::ranges::find_if(paths, [&](const Path& path) { return (path.lanes >> lane & 1) != 0; });
    return found != paths.end() && found->state == Path::Waiting ? &kernel.instructions[found->next] : nullptr;
}

const Instruction* exchange(const Kernel& kernel, Warp& warp, Diagnosis& diagnosis, emulator::Step& step) {
    std::array<const Instruction*, warpLanes> calls{};
    std::array<std::uint32_t, warpLanes> masks{};
    std::uint32_t waiting = 0;
    for (const Path& path : warp.paths) {
        const Instruction& call = kernel.instructions[path.next];
        forEachLane(path.state == Path::Waiting && call.kind == Instruction::Exchange ? path.lanes : 0,
                    [&](unsigned lane) {
                        calls[lane] = &call;
                        masks[lane] = static_cast<std::uint32_t>(warp.registers[call.members][lane]);
                        waiting |= 1U << lane;
                        if ((masks[lane] >> lane & 1) == 0) {
                            diagnosis.notInMask(call, warp.index * warpLanes + lane, masks[lane]);
                        }
                    });
    }
    // Lanes may meet from different places in the code, and need not wait for those that have ended.
    for (std::uint32_t rest = waiting; rest != 0;) {
        const int first = std::countr_zero(rest);
        std::uint32_t come = 0;
        forEachLane(rest, [&](unsigned lane) {
            come |= (masks[lane] == masks[first] && calls[lane]->collective == calls[first]->collective ? 1U : 0U)
                    << lane;
        });
        if (come == (masks[first] & warp.alive)) {
            step.lanes = come;
            deliver(calls, warp, diagnosis, step);
            warp.release(kernel, come);
            return calls[first];
        }
        rest &= ~come;
    }
    return nullptr;
}

} // namespace warptally::kernels::ptx

// How EmulatedDevice runs a grid: the fibers of a block, and the order in which they take turns.
#include "kernels/emulator/emulated_device.h"
#include "kernels/emulator/lane.h"
#include "kernels/emulator/lane_stack.h"
#include "kernels/runtime/arithmetic.h"

#include <boost/context/fiber.hpp>

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>
#include <random>
#include <tuple>
#include <vector>

namespace warptally::kernels::emulator {

/// How far a lane has come since the last barrier. For each loop that it is in, from the outermost: the loops begun
/// or ended before it at that level, then its turn. Comparing two of these in order tells which lane is behind.
struct LoopProgress {
    std::array<std::uint32_t, 13> path{};
    std::size_t depth = 0;
};

namespace {

using boost::context::fiber;

struct Lane {
    LoopProgress progress;
    Operation operation = Operation::Load;
    Site site;
    const void* address = nullptr;
    unsigned bytes = 0;
    std::uint32_t partners = 0; ///< In an exchange.
    std::uint64_t offer = 0;    ///< In an exchange.
    unsigned source = 0;        ///< In an exchange.
    const Exchange* exchange = nullptr;
    fiber scheduler;
    fiber self;
    LaneStack stack;

    /// Unwinds a thread that has not ended, whose loops still refer to `progress`.
    ~Lane() {
        if (self) {
            stack.visit([this] { self = {}; });
        }
    }

    auto order() const { return std::tie(progress.path, operation, site.line); }

    bool isWith(const Lane& other) const {
        return site.line == other.site.line && operation == other.operation && site.file == other.site.file &&
               bytes == other.bytes && progress.path == other.progress.path;
    }

    void await(Operation next, Site where) {
        operation = next;
        site = where;
        scheduler = std::move(scheduler).resume();
    }
};

thread_local Lane* currentLane = nullptr;
thread_local std::span<std::byte> currentShared;

class Block {
public:
    Block(const BlockNeeds& needs, const std::function<void()>& kernel, const Observer& observer)
        : m_observer(observer), m_shared(needs.sharedBytes, std::byte{0xa5}), // Garbage, as on a card.
          m_running(divideUp(needs.threads, warpLanes)), m_lanes(needs.threads) {
        currentShared = m_shared;
        for (unsigned thread = 0; thread < needs.threads; ++thread) {
            Lane& lane = m_lanes[thread];
            lane.exchange = &m_exchange;
            lane.stack = LaneStack(thread);
            lane.self = fiber(std::allocator_arg, LaneStack(lane.stack), [&, this](fiber&& scheduler) {
                lane.scheduler = std::move(scheduler);
                try {
                    kernel();
                } catch (const std::exception&) {
                    m_failure = std::current_exception();
                }
                return std::move(lane.scheduler);
            });
            m_running[thread / warpLanes] |= 1U << thread % warpLanes;
            resume(thread / warpLanes, thread % warpLanes);
        }
    }

    void run(std::mt19937_64& random) {
        // Long turns let one warp get far ahead, which is what exposes a missing barrier.
        constexpr std::uint64_t longestTurn = 256;
        do {
            std::vector<unsigned> ready(m_running.size());
            std::iota(ready.begin(), ready.end(), 0U);
            while (!ready.empty()) {
                const std::size_t pick = random() % ready.size();
                bool moved = true;
                for (std::uint64_t left = random() % longestTurn + 1; left != 0 && moved; --left) {
                    moved = step(ready[pick]);
                }
                if (!moved) {
                    ready.erase(ready.begin() + static_cast<std::ptrdiff_t>(pick));
                }
            }
        } while (passBarrier());
    }

private:
    Lane& laneOf(unsigned warp, unsigned lane) { return m_lanes[warp * warpLanes + lane]; }

    void resume(unsigned warp, unsigned index) {
        Lane& lane = laneOf(warp, index);
        currentLane = &lane;
        threadIdx.x = warp * warpLanes + index;
        lane.stack.visit([&] { lane.self = std::move(lane.self).resume(); });
        if (!lane.self) {
            m_running[warp] &= ~(1U << index);
        }
        if (m_failure) {
            std::rethrow_exception(m_failure);
        }
    }

    template <class Test>
    std::uint32_t lanesWhere(unsigned warp, std::uint32_t among, Test test) {
        std::uint32_t lanes = 0;
        forEachLane(among, [&](unsigned lane) { lanes |= test(laneOf(warp, lane)) ? 1U << lane : 0; });
        return lanes;
    }

    /// The lanes that go next: those furthest behind, among those that wait for nobody.
    std::uint32_t nextGroup(unsigned warp) {
        const std::uint32_t running = m_running[warp];
        const std::uint32_t exchanging =
            lanesWhere(warp, running, [](const Lane& lane) { return lane.operation == Operation::WarpExchange; });
        const std::uint32_t free = lanesWhere(warp, running, [&](const Lane& lane) {
            return lane.operation == Operation::WarpExchange ? (lane.partners & running & ~exchanging) == 0
                                                             : lane.operation != Operation::Barrier;
        });
        if (free == 0) {
            return 0;
        }
        const Lane* first = &laneOf(warp, static_cast<unsigned>(std::countr_zero(free)));
        const auto withFirst = [&](const Lane& lane) { return lane.isWith(*first); };
        std::uint32_t group = lanesWhere(warp, free, withFirst);
        if (group != free) {
            forEachLane(free & ~group, [&](unsigned lane) {
                first = laneOf(warp, lane).order() < first->order() ? &laneOf(warp, lane) : first;
            });
            group = lanesWhere(warp, free, withFirst);
        }
        return first->operation == Operation::WarpExchange ? first->partners & running : group;
    }

    bool step(unsigned warp) {
        const std::uint32_t group = nextGroup(warp);
        if (group == 0) {
            return false;
        }
        m_exchange.lanes = group;
        forEachLane(group, [&](unsigned lane) { m_exchange.values[lane] = laneOf(warp, lane).offer; });
        advance(warp, group);
        return true;
    }

    /// No warp can move, so all wait at a barrier or have ended. Returns whether any is left.
    bool passBarrier() {
        const Lane* first = nullptr;
        for (Lane& lane : m_lanes) {
            if (!lane.self) {
                continue;
            }
            first = first == nullptr ? &lane : first;
            if (lane.operation != Operation::Barrier || lane.site.line != first->site.line) {
                throw KernelFault(lane.site, "threads wait for each other at different places");
            }
            if (lane.progress.depth == 0) {
                lane.progress.path = {};
            }
        }
        for (unsigned warp = 0; warp < m_running.size(); ++warp) {
            if (m_running[warp] != 0) {
                advance(warp, m_running[warp]);
            }
        }
        return first != nullptr;
    }

    void advance(unsigned warp, std::uint32_t group) {
        if (!m_observer) {
            forEachLane(group, [&](unsigned lane) { resume(warp, lane); });
            return;
        }
        const Lane& first = laneOf(warp, static_cast<unsigned>(std::countr_zero(group)));
        Step step{blockIdx.x, warp, first.site, first.operation, Space::None, group};
        forEachLane(group, [&](unsigned lane) { resumeWatched(step, lane); });
        m_observer(step);
    }

    void resumeWatched(Step& step, unsigned index) {
        const Lane& lane = laneOf(step.warp, index);
        if (step.operation == Operation::WarpExchange) {
            step.addresses[index] = lane.source;
            step.before[index] = lane.offer;
            step.after[index] = lane.source < warpLanes ? m_exchange.values[lane.source] : lane.offer;
        }
        if (step.operation == Operation::WarpExchange || step.operation == Operation::Barrier) {
            resume(step.warp, index);
            return;
        }
        const void* const address = lane.address;
        const auto offset =
            reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(m_shared.data());
        step.space = offset < m_shared.size() ? Space::Shared : Space::Global;
        step.bytes = lane.bytes;
        step.addresses[index] = step.space == Space::Shared ? offset : reinterpret_cast<std::uintptr_t>(address);
        const std::size_t shown = lesser<std::size_t>(step.bytes, sizeof(std::uint64_t));
        std::memcpy(&step.before[index], address, shown);
        resume(step.warp, index);
        std::memcpy(&step.after[index], address, shown);
    }

    const Observer& m_observer;
    std::vector<std::byte> m_shared;
    std::vector<std::uint32_t> m_running; ///< For each warp, a bit for each lane that has not ended.
    Exchange m_exchange;
    std::exception_ptr m_failure;
    std::vector<Lane> m_lanes;
};

} // namespace

void EmulatedDevice::run(const LaunchPlan& plan, const std::function<void()>& kernel) {
    std::mt19937_64 random(m_seed);
    gridDim.x = plan.grid;
    blockDim.x = plan.block.threads;
    for (blockIdx.x = 0; blockIdx.x < plan.grid; ++blockIdx.x) {
        Block(plan.block, kernel, m_observer).run(random);
    }
}

std::span<std::byte> sharedMemory() {
    return currentShared;
}

void awaitAccess(Operation operation, Site site, const void* address, unsigned bytes) {
    currentLane->address = address;
    currentLane->bytes = bytes;
    currentLane->await(operation, site);
}

void awaitBarrier(Site site) {
    currentLane->await(Operation::Barrier, site);
}

const Exchange& awaitExchange(Site site, std::uint32_t lanes, std::uint64_t value, unsigned source) {
    Lane& lane = *currentLane;
    if ((lanes >> threadIdx.x % warpLanes & 1) == 0) {
        throw KernelFault(site, "a lane is missing from its own mask");
    }
    lane.partners = lanes;
    lane.offer = value;
    lane.source = source;
    lane.await(Operation::WarpExchange, site);
    return *lane.exchange;
}

LoopScope::LoopScope() : m_progress(&currentLane->progress), m_level(&m_progress->path[2 * m_progress->depth]) {
    if (2 * m_progress->depth + 2 >= m_progress->path.size()) {
        throw KernelFault(currentLane->site, "loops are nested too deeply for the emulator");
    }
    ++m_level[0];
    ++m_progress->depth;
}

LoopScope::~LoopScope() {
    ++m_level[0];
    m_level[1] = 0;
    m_level[2] = 0;
    --m_progress->depth;
}

} // namespace warptally::kernels::emulator

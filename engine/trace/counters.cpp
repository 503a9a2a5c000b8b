#include "engine/trace/counters.h"

#include "engine/core/errors.h"

#include <bit>

namespace warptally {
namespace {

using kernels::warpLanes;
using kernels::emulator::forEachLane;

/// The different units of `unitBytes` that some lanes of a step touch.
std::vector<std::uintptr_t> unitsOf(const Step& step, std::uint32_t lanes, unsigned unitBytes, unsigned accessBytes) {
    std::vector<std::uintptr_t> units;
    units.reserve(warpLanes);
    forEachLane(lanes, [&](unsigned lane) {
        const std::uintptr_t address = step.addresses[lane];
        for (std::uintptr_t unit = address / unitBytes; unit <= (address + accessBytes - 1) / unitBytes; ++unit) {
            units.push_back(unit);
        }
    });
    std::ranges::sort(units);
    units.erase(std::unique(units.begin(), units.end()), units.end());
    return units;
}

/// A pass serves a word of each bank. Wider accesses go half or a quarter of a warp at a time, which is no conflict.
std::int64_t extraPasses(const Step& step) {
    const unsigned atOnce = std::bit_floor(std::clamp(sharedBanks * bankBytes / step.bytes, 1U, warpLanes));
    std::int64_t extra = 0;
    for (unsigned first = 0; first < warpLanes; first += atOnce) {
        const std::uint32_t lanes = step.lanes & ~0U >> (warpLanes - atOnce) << first;
        extra += lanes == 0 ? 0 : std::ranges::max(bankLoads(step, lanes)) - 1;
    }
    return extra;
}

} // namespace

const std::vector<CounterInfo>& allCounters() {
    static const std::vector<CounterInfo> all{
        {"global_atomics", "global atomics", "Atomics on global memory, one for each lane that makes one.",
         &Counters::globalAtomics},
        {"shared_atomics", "shared atomics", "Atomics on shared memory, one for each lane that makes one.",
         &Counters::sharedAtomics},
        {"collisions", "collisions",
         "Lanes that write where another lane of the step does. Today's cards merge plain increments of a shared word.",
         &Counters::collisions},
        {"bank_conflicts", "bank conflicts", "Extra passes that shared memory takes for different words in one bank.",
         &Counters::bankConflicts},
        {"sectors", "sectors",
         "The 32-byte pieces of global memory that each step touches. A card counts one again for each atomic that "
         "collides.",
         &Counters::sectors},
        {"input_sectors", "input sectors", "Those of the sectors that hold input.", &Counters::inputSectors},
        {"barriers", "barriers", "Barriers, one for each block that passes one.", &Counters::barriers},
        {"lost_updates", "lost updates", "Increments that a store wiped out, and that nobody made again.",
         &Counters::lostUpdates}};
    return all;
}

const CounterInfo& counterNamed(std::string_view id) {
    std::string known;
    for (const CounterInfo& counter : allCounters()) {
        if (counter.id == id) {
            return counter;
        }
        known.append(" ").append(counter.id);
    }
    throw UsageError("there is no counter '" + std::string(id) + "'. The counters are" + known + ".");
}

Counters& Counters::operator+=(const Counters& other) {
    for (const CounterInfo& counter : allCounters()) {
        this->*counter.field += other.*counter.field;
    }
    return *this;
}

std::array<unsigned, sharedBanks> bankLoads(const Step& step, std::uint32_t lanes) {
    std::array<unsigned, sharedBanks> loads{};
    for (const std::uintptr_t word : unitsOf(step, lanes, bankBytes, step.bytes)) {
        ++loads[word % sharedBanks];
    }
    return loads;
}

/// A store that follows a load of the same address wipes out whatever was added in between. It may also bring back what
/// another store wiped out, so a step's figure can be negative.
std::int64_t CostMeter::overwritten(const Step& step) {
    std::int64_t lost = 0;
    forEachLane(step.lanes, [&](unsigned lane) {
        Load& last = m_lastLoads[step.warp * warpLanes + lane];
        if (step.operation == Operation::Store && last.space == step.space && last.address == step.addresses[lane]) {
            lost += static_cast<std::int64_t>(step.before[lane] - last.value);
        }
        last = step.operation == Operation::Load ? Load{step.space, step.addresses[lane], step.before[lane]} : Load{};
    });
    return lost;
}

Counters CostMeter::costOf(const Step& step, bool readsInput) {
    Counters cost;
    if (step.block != m_previous.block) {
        forgetLoads();
    }
    // The warps of a block pass a barrier one after another, from the lowest.
    const bool sameBarrier =
        m_previous.operation == Operation::Barrier && m_previous.block == step.block && m_previous.warp < step.warp;
    cost.barriers = step.operation == Operation::Barrier && !sameBarrier ? 1 : 0;
    m_previous.operation = step.operation;
    m_previous.block = step.block;
    m_previous.warp = step.warp;
    if (step.space == Space::None) {
        return cost;
    }
    const int lanes = std::popcount(step.lanes);
    if (step.operation == Operation::Atomic) {
        (step.space == Space::Shared ? cost.sharedAtomics : cost.globalAtomics) = lanes;
    }
    if (step.operation != Operation::Load) {
        cost.collisions = lanes - std::ssize(unitsOf(step, step.lanes, 1, 1));
    }
    if (step.space == Space::Shared) {
        cost.bankConflicts = extraPasses(step);
    } else {
        cost.sectors = std::ssize(unitsOf(step, step.lanes, sectorBytes, step.bytes));
        cost.inputSectors = readsInput ? cost.sectors : 0;
    }
    cost.lostUpdates = overwritten(step);
    return cost;
}

} // namespace warptally

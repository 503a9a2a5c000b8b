// What a kernel costs, counted from the emulator's steps alone. Nothing here knows one method from another.
#pragma once

#include "kernels/emulator/step.h"

#include <algorithm>
#include <string_view>
#include <vector>

namespace warptally {

using kernels::emulator::Operation;
using kernels::emulator::Site;
using kernels::emulator::Space;
using kernels::emulator::Step;

inline constexpr unsigned sharedBanks = 32;
inline constexpr unsigned bankBytes = 4;
inline constexpr unsigned sectorBytes = 32;

struct Counters {
    std::int64_t globalAtomics = 0;
    std::int64_t sharedAtomics = 0;
    std::int64_t collisions = 0;
    std::int64_t bankConflicts = 0;
    std::int64_t sectors = 0;
    std::int64_t inputSectors = 0;
    std::int64_t barriers = 0;
    std::int64_t lostUpdates = 0;

    Counters& operator+=(const Counters& other);
    bool operator==(const Counters&) const = default;
};

struct CounterInfo {
    std::string_view id; ///< In JSON and in lessons.
    std::string_view name;
    std::string_view meaning;
    std::int64_t Counters::*field;
};

const std::vector<CounterInfo>& allCounters();
/// By its id. Throws UsageError.
const CounterInfo& counterNamed(std::string_view id);

/// The different words that some lanes of a step in shared memory ask of each bank.
std::array<unsigned, sharedBanks> bankLoads(const Step& step, std::uint32_t lanes);

/// Takes the steps of a run in order, and says what each costs.
class CostMeter {
public:
    /// New threads know nothing of what the last ones loaded.
    void forgetLoads() { std::ranges::fill(m_lastLoads, Load{}); }
    /// `readsInput` marks a step whose sectors are the input's.
    Counters costOf(const Step& step, bool readsInput);

private:
    struct Load {
        Space space = Space::None;
        std::uintptr_t address = 0;
        std::uint64_t value = 0;
    };

    std::int64_t overwritten(const Step& step);

    std::vector<Load> m_lastLoads = std::vector<Load>(kernels::maxBlockThreads);
    Step m_previous;
};

} // namespace warptally

#include "engine/learn/narration.h"

#include "engine/core/wording.h"

#include <fmt/format.h>

#include <cmath>
#include <set>

namespace warptally {
namespace {

std::string placeOf(const Trace& trace, const Step& step) {
    if (step.space == Space::Shared) {
        return "shared memory";
    }
    if (trace.readsInput(step)) {
        return "the input";
    }
    return trace.touchesResult(step) ? "the result" : "other global memory";
}

std::string costsOf(const Step& step, const Counters& cost) {
    std::string text;
    if (cost.collisions != 0) {
        text += fmt::format(" {} {}.", cost.collisions, cost.collisions == 1 ? "collides" : "collide");
    }
    if (cost.lostUpdates != 0) {
        text += fmt::format(" {} {}.", counted(std::abs(cost.lostUpdates), "update"),
                            cost.lostUpdates > 0 ? "lost" : "brought back");
    }
    if (step.space == Space::Global) {
        return text + fmt::format(" {}.", counted(cost.sectors, "sector"));
    }
    return text + (cost.bankConflicts == 0 ? " No bank conflict."
                                           : fmt::format(" {}.", counted(cost.bankConflicts, "bank conflict")));
}

} // namespace

std::string narrate(const Trace& trace, std::size_t index) {
    const Step& step = trace.at(index).step;
    const auto lanes = static_cast<unsigned>(std::popcount(step.lanes));
    const std::string subject = counted(lanes, "lane");
    const char* const ending = lanes == 1 ? "s" : "";
    if (step.operation == Operation::Barrier) {
        return "Every warp of the block has reached the barrier, so this one goes on.";
    }
    if (step.operation == Operation::WarpExchange) {
        const bool shuffles = step.addresses[std::countr_zero(step.lanes)] < kernels::warpLanes;
        return fmt::format("{} {}{} {}, without touching memory.", subject, shuffles ? "shuffle" : "compare", ending,
                           shuffles ? "a value" : "notes");
    }
    std::set<std::uintptr_t> addresses;
    kernels::emulator::forEachLane(step.lanes, [&](unsigned lane) { addresses.insert(step.addresses[lane]); });
    const std::string places = counted(addresses.size(), "place") + " in " + placeOf(trace, step);
    const std::string costs = costsOf(step, trace.costOf(index));
    if (step.operation == Operation::Atomic) {
        return fmt::format("{} make{} an atomic on {}.{}", subject, ending, places, costs);
    }
    const bool loads = step.operation == Operation::Load;
    return fmt::format("{} {}{} {}{} {} {}.{}", subject, loads ? "load" : "store", ending, counted(step.bytes, "byte"),
                       lanes == 1 ? "" : " each", loads ? "from" : "to", places, costs);
}

std::string slotName(const TraceInput& input, unsigned slot, bool asLetters) {
    constexpr std::array outside{"below", "above", "NaN", "+∞", "−∞"};
    const unsigned bins = input.bins.size();
    const unsigned bin = slot % (bins + kernels::OutsideSlots);
    const std::string channel =
        input.channels == 1 ? "" : fmt::format("channel {}, ", slot / (bins + kernels::OutsideSlots));
    if (bin >= bins) {
        return channel + outside.at(bin - bins);
    }
    const double low = std::ceil(input.bins.edges()[bin]);
    const double high = std::min<double>(std::ceil(input.bins.edges()[bin + 1]) - 1, 'z');
    if (asLetters && low >= 'a' && low <= high) {
        return low == high ? std::string(1, static_cast<char>(low))
                           : fmt::format("{}–{}", static_cast<char>(low), static_cast<char>(high));
    }
    return fmt::format("{}bin {}", channel, bin);
}

} // namespace warptally

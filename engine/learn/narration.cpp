#include "engine/learn/narration.h"

#include "engine/core/wording.h"
#include "engine/kernel_file/compiled_kernel.h"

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

std::string banksOf(const Step& step, const Counters& cost) {
    if (cost.bankConflicts == 0) {
        return " No bank conflict.";
    }
    const std::string conflicts = counted(cost.bankConflicts, "bank conflict");
    if (step.bytes > bankBytes) {
        return fmt::format(" {}: passes beyond those that such wide accesses always take.", conflicts);
    }
    const std::array<unsigned, sharedBanks> loads = bankLoads(step, step.lanes);
    const auto crowded = std::ranges::count_if(loads, [](unsigned words) { return words > 1; });
    return fmt::format(" {} has {} words: {} passes, so {}.",
                       crowded == 1 ? "One bank" : fmt::format("Of {} crowded banks, the worst", crowded),
                       cost.bankConflicts + 1, cost.bankConflicts + 1, counted(cost.bankConflicts, "conflict"));
}

std::string costsOf(const Step& step, const Counters& cost, const Telling& telling) {
    std::string text;
    if (cost.collisions != 0 && telling.tellsOf("collisions")) {
        text += fmt::format(" {} {}.", cost.collisions, cost.collisions == 1 ? "collides" : "collide");
    }
    if (cost.lostUpdates != 0) {
        text += fmt::format(" {} {}.", counted(std::abs(cost.lostUpdates), "update"),
                            cost.lostUpdates > 0 ? "lost" : "brought back");
    }
    if (step.space == Space::Shared) {
        return text + (telling.tellsOf("bank_conflicts") ? banksOf(step, cost) : "");
    }
    const bool tellsSectors =
        telling.tellsOf("sectors") || (cost.inputSectors != 0 && telling.tellsOf("input_sectors"));
    return text + (tellsSectors ? fmt::format(" {}.", counted(cost.sectors, "sector")) : "");
}

std::string letterOf(std::uint64_t byte) {
    return byte == ' ' ? "␣" : byte > ' ' && byte < 127 ? std::string(1, static_cast<char>(byte)) : "·";
}

/// Nothing where a lane has no value.
template <class Value>
std::optional<LaneValues> valuesOf(const Step& step, const std::string& meaning, Value valueOf) {
    LaneValues values{meaning};
    bool isWhole = true;
    kernels::emulator::forEachLane(step.lanes, [&](unsigned lane) {
        values.texts.at(lane) = valueOf(lane);
        isWhole = isWhole && !values.texts.at(lane).empty();
    });
    return isWhole ? std::optional(values) : std::nullopt;
}

/// A lane holds its sample until a barrier, which comes before any merging.
std::optional<LaneValues> samplesIn(const Trace& trace, std::size_t index, bool asLetters) {
    const std::optional<std::size_t> last = trace.lastRead(index);
    if (!last || trace.at(*last).soFar.barriers != trace.at(index).soFar.barriers) {
        return std::nullopt;
    }
    const Step& read = trace.at(*last).step;
    const SampleType type = trace.input().type;
    const unsigned atOnce = read.bytes / bytesOf(type);
    if (atOnce == 0 || (atOnce > 1 && *last != index)) {
        return std::nullopt;
    }
    const std::string meaning =
        atOnce == 1 ? "the sample that it read" : fmt::format("the first of its {} samples", atOnce);
    return valuesOf(trace.at(index).step, meaning, [&](unsigned lane) {
        return (read.lanes >> lane & 1) == 0 ? ""
               : asLetters                   ? letterOf(read.before[lane] & 255)
                           : readable(valueAt(type, std::as_bytes(std::span(&read.before[lane], 1)).data()), 2);
    });
}

} // namespace

std::size_t openingStep(const Trace& trace, const Opening& opening) {
    if (!opening.line.empty() && trace.own() != nullptr) {
        const std::string& text = trace.own()->file().text;
        const std::string_view before(text.data(), std::min(text.find(opening.line), text.size()));
        const auto line = static_cast<unsigned>(std::ranges::count(before, '\n')) + 1;
        for (std::size_t index = 0; index < trace.size() && before.size() < text.size(); ++index) {
            if (trace.at(index).step.site.line == line) {
                return index;
            }
        }
    }
    return trace.firstCount() - (opening.early && trace.firstCount() != 0 ? 1 : 0);
}

std::string narrate(const Trace& trace, std::size_t index, const Telling& telling) {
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
    const std::string costs = costsOf(step, trace.costOf(index), telling);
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
    if (asLetters && low + 1 == input.bins.edges()[bin + 1] && low >= ' ' && low < 127) {
        return letterOf(static_cast<std::uint64_t>(low));
    }
    const double high = std::min<double>(std::ceil(input.bins.edges()[bin + 1]) - 1, 'z');
    if (asLetters && low >= 'a' && low <= high) {
        return low == high ? letterOf(static_cast<std::uint64_t>(low))
                           : fmt::format("{}–{}", static_cast<char>(low), static_cast<char>(high));
    }
    return fmt::format("{}bin {}", channel, bin);
}

std::uint64_t ownBits(const Step& step, std::uint64_t bits) {
    return step.bytes == 0 || step.bytes >= sizeof bits ? bits : bits & ((std::uint64_t{1} << 8 * step.bytes) - 1);
}

LaneValues laneValuesOf(const Trace& trace, std::size_t index, bool asLetters) {
    const Step& step = trace.at(index).step;
    // A longer one is a word of several counters, which says little.
    const auto small = [&](const char* meaning, const auto& valueOf) {
        return valuesOf(step, meaning, [&](unsigned lane) {
            const std::uint64_t value = step.space == Space::None ? valueOf(lane) : ownBits(step, valueOf(lane));
            return value < 100'000 ? std::to_string(value) : "";
        });
    };
    const std::optional<LaneValues> samples = samplesIn(trace, index, asLetters);
    const auto before = [&](unsigned lane) { return step.before[lane]; };
    std::vector<std::optional<LaneValues>> preferred;
    if (step.operation == Operation::WarpExchange) {
        preferred = {asLetters ? samples : std::nullopt, small("the value that it offers", before)};
    } else if (step.operation == Operation::Load) {
        preferred = {trace.readsInput(step) ? samples : small("the value that it loads", before), samples};
    } else if (step.operation == Operation::Store) {
        preferred = {small("the value that it stores", [&](unsigned lane) { return step.after[lane]; }), samples};
    } else if (step.operation == Operation::Atomic) {
        const auto added =
            small("the amount that it adds", [&](unsigned lane) { return step.after[lane] - step.before[lane]; });
        const bool addsOne = added && std::ranges::all_of(added->texts, [](const std::string& text) {
                                 return text.empty() || text == "1";
                             });
        const auto bins = valuesOf(step, "the bin that it adds one to", [&](unsigned lane) {
            const std::optional<unsigned> slot = trace.slotAt(step, step.addresses[lane]);
            return slot && *slot < trace.input().bins.size() ? std::to_string(*slot) : "";
        });
        preferred = {addsOne ? std::nullopt : added, asLetters ? samples : std::nullopt, addsOne ? bins : std::nullopt,
                     samples, added};
    }
    const auto first = std::ranges::find_if(preferred, [](const auto& values) { return values.has_value(); });
    return first == preferred.end() ? LaneValues{} : first->value();
}

} // namespace warptally

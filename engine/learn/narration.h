// A step of a trace, in words.
#pragma once

#include "engine/learn/lesson.h"
#include "engine/trace/trace.h"

namespace warptally {

/// How steps are told and drawn.
struct Telling {
    bool asLetters = false;                 ///< The samples are the bytes of a phrase.
    std::vector<std::string> counters = {}; ///< The ids of those that the reader knows. With none, all.

    bool tellsOf(std::string_view counter) const {
        return counters.empty() || std::ranges::count(counters, counter) != 0;
    }
};

std::size_t openingStep(const Trace& trace, const Opening& opening);

/// "32 lanes make an atomic on 7 places in shared memory. 25 collide."
std::string narrate(const Trace& trace, std::size_t index, const Telling& telling = {});

/// "a–d" for a phrase, "bin 17", "below"; with the channel's number where there are several.
std::string slotName(const TraceInput& input, unsigned slot, bool asLetters);

/// What tells most about each lane in a step.
struct LaneValues {
    std::string meaning = {}; ///< "the sample that it read". Empty where there are none.
    std::array<std::string, kernels::warpLanes> texts = {};
};

LaneValues laneValuesOf(const Trace& trace, std::size_t index, bool asLetters);

/// One of the values of a step, without the bytes beyond its access.
std::uint64_t ownBits(const Step& step, std::uint64_t bits);

} // namespace warptally

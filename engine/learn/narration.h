// A step of a trace, in words.
#pragma once

#include "engine/trace/trace.h"

namespace warptally {

/// "32 lanes add atomically to 7 counters in shared memory. 25 collide."
std::string narrate(const Trace& trace, std::size_t index);

/// "a–d" for a phrase, "bin 17", "below"; with the channel's number where there are several.
std::string slotName(const TraceInput& input, unsigned slot, bool asLetters);

} // namespace warptally

// Results that `count --format json` wrote, read back.
#pragma once

#include "engine/run/request.h"

namespace warptally {

/// Whether the file begins like one.
bool isSavedResult(const std::string& path);

/// Throws FileError, which names the file and the cause.
Result loadResult(const std::string& path);

// The two halves of that, between which results can be added up.
/// One with a bin for each value has a bin for every value of its type.
Result readResult(const std::string& path);
/// Derives what the counts still tell. An analysis that was saved with them knew more, and stays.
Result withDerived(Result result);

} // namespace warptally

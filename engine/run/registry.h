// Every method, in the order of the ladder.
#pragma once

#include "engine/core/method.h"

namespace warptally {

const std::vector<std::unique_ptr<Method>>& allMethods();

/// Throws UsageError.
const Method& methodNamed(std::string_view id);

} // namespace warptally

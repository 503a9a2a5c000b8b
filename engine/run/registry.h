// Every method, in the order of the ladder.
#pragma once

#include "engine/core/method.h"

namespace warptally {

/// The built-in ones, and then those that were added. They live as long as the process.
std::vector<const Method*> allMethods();

/// Safe from any thread. It takes the place of one of its id that was added before, with which a count that is under
/// way goes on. Throws UsageError for the id of a built-in method.
void addMethod(std::unique_ptr<Method> method);

bool isBuiltInMethod(std::string_view id);

/// Throws UsageError.
const Method& methodNamed(std::string_view id);

} // namespace warptally

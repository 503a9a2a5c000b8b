// Ignored values and masks, against a count of a file that holds only the samples that are kept.
#pragma once

#include "engine/run/session.h"

namespace warptally::tests {

/// Empty where `method` is right in every case that it takes, and takes some. With `onDevice`, it runs on card 0.
std::string leftOutFault(const std::string& method, const CardOpener& openCard, bool onDevice, std::uint64_t pixels);

} // namespace warptally::tests

// Something to look at before a user has a file. The program draws them itself.
#pragma once

#include "engine/dataset/dataset.h"

#include <span>

namespace warptally {

struct BuiltInSample {
    std::string_view id;
    std::string_view title;
    std::string_view description;
};

std::span<const BuiltInSample> builtInSamples();

/// Throws UsageError for an unknown id.
std::unique_ptr<Dataset> openBuiltInSample(std::string_view id);

} // namespace warptally

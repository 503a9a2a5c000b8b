// Passes over data that is on a device already. Each gives nothing where the CPU must do it.
#pragma once

#include "engine/inspect/profile.h"
#include "engine/inspect/value_selection.h"
#include "kernels/runtime/device.h"

namespace warptally {

/// All the pixels of a subset, none of them flagged.
struct OnDevice {
    kernels::Device& device;
    SampleView view;
    bool inRowOrder = true;
};

/// The same as `refineProfiles` gives. Throws DeviceError or Cancelled.
std::optional<std::vector<Profile>> profilesOn(const OnDevice& data, const std::vector<Summary>& summaries,
                                               const std::stop_token& stop);

inline constexpr unsigned matchTilePixels = 2048;

/// How many pixels of each tile match. Throws DeviceError.
std::optional<std::vector<unsigned>> matchesByTileOn(const OnDevice& data, const ValueSelection& selection);

} // namespace warptally

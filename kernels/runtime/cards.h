// The NVIDIA cards of this machine.
#pragma once

#include "kernels/runtime/device.h"

#include <string>

namespace warptally::kernels {

/// Versions as CUDA numbers them: 13000 is 13.0. Zero stands for none.
struct CudaVersions {
    int driver = 0;
    int runtime = 0;
    std::string cub;
};

struct CardList {
    std::vector<DeviceProperties> cards;
    CudaVersions versions;
    std::string whyNone; ///< Cause and remedy, where `cards` is empty.
};

/// Never fails. With a driver, the first call takes a good part of a second.
CardList listCards();

/// Throws DeviceError, with cause and remedy, where there is no such card.
std::unique_ptr<Device> openCard(int index);

std::string versionText(int version);

/// Why these versions cannot use a card, with the remedy; empty where they can.
std::string driverProblem(const CudaVersions& versions);

} // namespace warptally::kernels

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

enum class CardFailure {
    MemoryFull,
    NoCode,      ///< The build has neither machine code nor PTX for the card.
    PtxTooNew,   ///< The driver cannot compile the build's PTX.
    Watchdog,    ///< A kernel was ended for keeping a display waiting.
    ContextLost, ///< Every later call of this process fails too.
    Passing
};

/// The cause and the remedy. `what` is as in "uploading: invalid argument", and `capability` as in 75.
std::string cardProblem(CardFailure failure, const std::string& what, int capability);

} // namespace warptally::kernels

#include "kernels/runtime/cards.h"

#include "kernels/runtime/caller.h"
#include "kernels/runtime/errors.h"
#include "kernels/runtime/loaded_ptx.h"

namespace warptally::kernels {

std::string versionText(int version) {
    return version == 0 ? "none" : std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

std::string driverProblem(const CudaVersions& versions) {
    if (versions.runtime == 0) {
        return "This build has no CUDA support. To count on an NVIDIA card, install the CUDA Toolkit and build again.";
    }
    if (versions.driver == 0) {
        return "No NVIDIA driver was found. If this machine has an NVIDIA card, install its driver.";
    }
    if (versions.driver / 1000 < versions.runtime / 1000) {
        return "The NVIDIA driver is too old: it supports CUDA " + versionText(versions.driver) +
               ", and this build needs " + versionText(versions.runtime) + ". Update the driver.";
    }
    return {};
}

std::string cardProblem(CardFailure failure, const std::string& what, int capability) {
    constexpr int turing = 75;
    switch (failure) {
    case CardFailure::MemoryFull:
        return "The GPU's memory is full. Close other programs that use it, or count on the CPU.";
    case CardFailure::NoCode:
        return capability < turing ? "This GPU is older than Turing (GeForce GTX 16 and RTX 20), which WarpTally "
                                     "needs. Count on the CPU, or on another machine."
                                   : "This build has no code for this GPU. Build again on this machine.";
    case CardFailure::PtxTooNew:
        return "The NVIDIA driver is too old to compile this build's code for this GPU. Update the driver, or build "
               "again on this machine.";
    case CardFailure::Watchdog:
        return "The driver ended a kernel that kept the display waiting. Start the program again to use the GPU, and "
               "give slow methods less data, or use a card that drives no display.";
    case CardFailure::ContextLost:
        return "The GPU failed while " + what + ". Start the program again to use the GPU, or count on the CPU.";
    case CardFailure::Passing:
        break;
    }
    return "The GPU failed while " + what + ". Try again, or count on the CPU.";
}

#ifndef WARPTALLY_HAS_CUDA
CardList listCards() {
    return {{}, {}, driverProblem({})};
}

std::unique_ptr<Device> openCard(int /*index*/) {
    throw NoCard(driverProblem({}));
}

int currentCard() {
    return 0;
}

void useStream(Device& /*card*/, CUstream_st* /*stream*/) {
    throw NoCard(driverProblem({}));
}

std::unique_ptr<LoadedPtx> loadPtx(Device& /*card*/, const std::string& /*text*/) {
    throw NoCard(driverProblem({}));
}
#endif

} // namespace warptally::kernels

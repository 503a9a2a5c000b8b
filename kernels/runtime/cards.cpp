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

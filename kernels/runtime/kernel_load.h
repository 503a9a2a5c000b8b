// Tells another thread that the driver is compiling PTX, which CUDA itself does not.
#pragma once

#include <string>

namespace warptally::kernels {

/// Lives while a kernel is loaded. That is slow only where the build has no machine code for the card, and the driver
/// has none in its cache.
class KernelLoad {
public:
    KernelLoad();
    KernelLoad(const KernelLoad&) = delete;
    KernelLoad& operator=(const KernelLoad&) = delete;
    ~KernelLoad();

    /// Empty unless loading has been under way for a second.
    static std::string notice();
};

} // namespace warptally::kernels

// A kernel file's PTX on a card, where the driver compiles it.
#pragma once

#include "kernels/ptx/interpreter.h"
#include "kernels/runtime/device.h"

namespace warptally::kernels {

/// Every failure is a DeviceError.
class LoadedPtx {
public:
    virtual ~LoadedPtx() = default;
    /// Does what should not be timed, and returns the kernel's registers for each thread.
    virtual unsigned prepare(const ptx::Launch& launch) = 0;
    /// `arrays` are the input, the result and the scratch memory.
    virtual void launch(const ptx::Launch& launch, const std::array<std::byte*, ptx::FixedVariables>& arrays) = 0;
};

/// `card` must come from `openCard`.
std::unique_ptr<LoadedPtx> loadPtx(Device& card, const std::string& text);

} // namespace warptally::kernels

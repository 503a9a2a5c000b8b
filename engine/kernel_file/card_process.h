// A kernel file runs on the card in a process of its own, so that a fault there cannot spoil our CUDA context, and an
// endless run can be killed.
#pragma once

#include "engine/kernel_file/compiled_kernel.h"
#include "engine/process/platform.h"

#include <nlohmann/json_fwd.hpp>

namespace warptally {

class CardProcess {
public:
    struct Answer {
        std::vector<std::uint32_t> counts;
        double seconds = 0; ///< From zeroing the counters to the end of the last launch, after a flush of L2.
    };

    // All of these throw DeviceError, Declined where the card refuses a launch, or Cancelled.
    CardProcess(const CompiledKernel& kernel, kernels::DeviceProperties card, const std::stop_token& stop);
    /// Replaces the samples that it keeps under this number.
    void upload(unsigned slot, std::span<const std::byte> samples);
    Answer run(unsigned slot);

    /// Of the last run.
    const kernels::LaunchPlan& plan() const { return m_plan; }

private:
    nlohmann::json ask(const nlohmann::json& request, std::span<const std::byte> data);

    const CompiledKernel& m_kernel;
    kernels::DeviceProperties m_card;
    platform::ChildProcess m_child;
    std::map<unsigned, std::uint64_t> m_samples;
    kernels::LaunchPlan m_plan;
};

/// Each program that takes kernel files calls this first, and ends if it returns true: it was started as such a
/// process.
bool serveAsCardProcess(int argc, const char* const* argv);

} // namespace warptally

// A kernel file that is ready to run, in the interpreter or on a card.
#pragma once

#include "engine/core/sample_view.h"
#include "engine/kernel_file/compiler.h"
#include "kernels/ptx/interpreter.h"
#include "kernels/runtime/occupancy.h"

namespace warptally {

class CompiledKernel {
public:
    /// Throws Fault, Error or Cancelled.
    CompiledKernel(KernelFile file, const Compiler& compiler, const std::stop_token& stop = {});

    /// With its PTX.
    const KernelFile& file() const { return m_file; }
    /// Empty unless it has exactly one `__shared__` array, and that is not known to have rows.
    std::string sharedArrayName() const;
    /// Whether it has `__device__` variables, which a run may change.
    bool keepsState() const;

    /// Throws Fault where that device would refuse a launch.
    kernels::ptx::Job jobFor(std::uint64_t samples, const kernels::DeviceProperties& device) const;
    /// Of the first launch.
    kernels::LaunchPlan planOf(const kernels::ptx::Job& job, const kernels::DeviceProperties& device) const;

    /// `samples` must lie inside the range. It sets the limits and the file's name in `options` itself. A refused
    /// launch is one of the run's problems.
    kernels::ptx::Run emulate(std::span<const std::byte> samples, const kernels::DeviceProperties& device,
                              kernels::ptx::RunOptions options) const;

private:
    struct Parameter {
        enum Kind { Integer, Float, Other, Pointer };

        Kind kind;
        unsigned bytes; ///< Its own, or those of what it points to.
        std::string name;
    };

    struct LaunchSite {
        Directive line;
        std::string symbol = {};
        std::vector<Parameter> parameters = {};
    };

    void bind(LaunchSite& site, std::size_t number) const;
    kernels::ptx::Launch launchOf(const LaunchSite& site, std::uint64_t samples,
                                  const kernels::DeviceProperties& device) const;

    KernelFile m_file;
    kernels::ptx::Module m_module;
    std::vector<LaunchSite> m_sites;
    std::optional<Directive> m_scratch;
};

/// One channel's samples that a kernel may see.
struct KernelInput {
    std::vector<std::byte> samples;
    std::vector<std::uint64_t> inside;  ///< Their counts, by the CPU.
    std::vector<std::uint64_t> outside; ///< The slots of the others.
};

/// `view` is in host memory, and `bins` has the kernel's edges.
KernelInput kernelInputOf(const SampleView& view, unsigned channel, const BinSpec& bins);

} // namespace warptally

#include "engine/gpu/gpu_methods.h"

#include "engine/core/errors.h"
#include "engine/core/wording.h"
#include "kernels/emulator/emulated_device.h"

#include <fmt/format.h>

namespace warptally {
namespace {

class GpuAccumulator final : public Accumulator {
public:
    GpuAccumulator(const std::string& method, Device& device, BinSpec bins,
                   std::unique_ptr<kernels::Accumulator> accumulator)
        : Accumulator({.method = method, .launch = accumulator->plan()}), m_device(device), m_bins(std::move(bins)),
          m_accumulator(std::move(accumulator)) {
        m_accumulator->reset();
    }

    void reset() override { m_accumulator->reset(); }

    void accumulate(const SampleView& chunk) override {
        if (chunk.onDevice) {
            m_accumulator->add(rowsOf(chunk));
        } else {
            accumulateFromHost(chunk);
        }
    }

    Histogram read() override { return {m_bins, m_accumulator->read()}; }

    kernels::Accumulator& accumulator() const { return *m_accumulator; }

private:
    /// The plain way, for a caller with one buffer. ChunkFeed overlaps the uploads of a file.
    void accumulateFromHost(const SampleView& chunk) {
        constexpr std::uint64_t mostBytes = 64 << 20;
        const std::uint64_t atOnce = std::min(chunk.pixels(), divideUp(mostBytes, chunk.pixelBytes()));
        const kernels::Buffer staging = m_device.allocate(atOnce * chunk.pixelBytes());
        for (std::uint64_t first = 0; first < chunk.pixels(); first += atOnce) {
            SampleView staged{staging.get(), chunk.type, chunk.channels, 0, 1, 0, true};
            chunk.forEachRun(first, atOnce, [&](const SampleView& run) {
                m_device.upload(staging.get() + staged.bytes(), run.data, run.bytes());
                staged.width += run.width;
            });
            m_accumulator->add(rowsOf(staged));
        }
        m_device.finish();
    }

    Device& m_device;
    BinSpec m_bins;
    std::unique_ptr<kernels::Accumulator> m_accumulator;
};

class GpuMethod final : public Method {
public:
    GpuMethod(const MethodInfo& info, std::size_t index) : Method(info, RunsOn::Gpu), m_index(index) {}

private:
    std::unique_ptr<Accumulator> makeAccumulator(const CountSpec& spec, Device* device) const override {
        if (device == nullptr) {
            throw Declined(fmt::format("{} needs an NVIDIA card or the emulator.", id()));
        }
        try {
            return std::make_unique<GpuAccumulator>(
                id(), *device, spec.bins, device->kernels().methods.at(m_index).start(*device, kernelSpecOf(spec)));
        } catch (const Declined& refusal) {
            throw Declined(fmt::format("{} cannot count this: {}.", id(), refusal.what()));
        }
    }

    std::size_t m_index;
};

class GpuSummarizer final : public Summarizer {
public:
    explicit GpuSummarizer(Device& device) : m_device(device) {}

    std::vector<Summary> summarize(const SampleView& run, bool moments) override {
        std::vector<Summary> all(run.channels);
        std::uint64_t offset = 0;
        kernels::forEachPiece(rowsOf(run), kernels::maxLaunchSamples, [&](const kernels::SampleRows& piece) {
            const std::vector<Summary> summaries = summarizePiece(run.type, piece, skippedIn(run), moments);
            for (unsigned channel = 0; channel < run.channels; ++channel) {
                all[channel].append(summaries[channel], offset);
            }
            offset += piece.size() / run.channels;
        });
        return all;
    }

private:
    std::vector<Summary> summarizePiece(SampleType type, const kernels::SampleRows& piece, kernels::Skipped skipped,
                                        bool moments) {
        const kernels::KernelSet& set = m_device.kernels();
        std::vector<Summary> summaries;
        std::vector<kernels::Pivot> pivots;
        for (const kernels::Extremes& extremes :
             set.findExtremes(m_device, piece, encodingOf(type), skipped, m_scratch)) {
            summaries.push_back(summaryOf(type, extremes));
            pivots.push_back(pivotFor(type, extremes));
        }
        if (moments) {
            const auto deviations = set.sumDeviations(m_device, piece, encodingOf(type), skipped, pivots, m_scratch);
            for (unsigned channel = 0; channel < piece.channels; ++channel) {
                setMoments(summaries[channel], type, pivots[channel], deviations[channel]);
            }
        }
        return summaries;
    }

    Device& m_device;
    kernels::Buffer m_scratch;
};

} // namespace

void requireEmulable(std::uint64_t samples) {
    if (samples > kernels::emulator::maxEmulatedSamples) {
        throw Declined(fmt::format("The emulator takes at most {} samples, and this has {}.",
                                   grouped(kernels::emulator::maxEmulatedSamples), grouped(samples)));
    }
}

kernels::Accumulator& kernelAccumulatorOf(Accumulator& accumulator) {
    return dynamic_cast<GpuAccumulator&>(accumulator).accumulator();
}

kernels::CountSpec kernelSpecOf(const CountSpec& spec) {
    return {spec.bins.thresholdsFor(spec.type),
            spec.channels,
            spec.samplesAtOnce,
            spec.settings,
            spec.nothingOutside,
            spec.mayDiffer};
}

kernels::SampleRows rowsOf(const SampleView& onDevice) {
    const unsigned bytes = bytesOf(onDevice.type);
    return {onDevice.data,          bytes, onDevice.channels, onDevice.width * onDevice.channels, onDevice.rows,
            onDevice.stride / bytes};
}

std::vector<std::unique_ptr<Method>> gpuMethods() {
    // Both builds of the kernels list the same methods, and the emulator's is always there.
    std::vector<std::unique_ptr<Method>> methods;
    for (const kernels::KernelMethod& kernel : kernels::emulated::kernelSet().methods) {
        methods.push_back(std::make_unique<GpuMethod>(kernel.info, methods.size()));
    }
    return methods;
}

std::pair<const kernels::KernelMethod*, kernels::Estimate> quickestMethod(const kernels::CountSpec& asked,
                                                                          const Device& device) {
    const kernels::KernelMethod* quickest = nullptr;
    kernels::Estimate least{};
    for (const kernels::KernelMethod& method : device.kernels().methods) {
        const auto estimate = method.estimate != nullptr ? method.estimate(device.properties(), asked) : std::nullopt;
        if (estimate && (quickest == nullptr || estimate->seconds < least.seconds)) {
            quickest = &method;
            least = *estimate;
        }
    }
    if (quickest == nullptr) {
        throw Declined("No method can count this.");
    }
    return {quickest, least};
}

std::unique_ptr<Accumulator> startQuickest(const CountSpec& spec, Device& device) {
    const kernels::CountSpec asked = kernelSpecOf(spec);
    const auto [quickest, least] = quickestMethod(asked, device);
    auto accumulator =
        std::make_unique<GpuAccumulator>(quickest->info.id, device, spec.bins, quickest->start(device, asked));
    accumulator->setReason(least.reason);
    return accumulator;
}

std::unique_ptr<Summarizer> gpuSummarizer(Device& device) {
    return std::make_unique<GpuSummarizer>(device);
}

} // namespace warptally

#include "engine/trace/experiment.h"

#include "engine/core/errors.h"
#include "engine/core/wording.h"
#include "engine/cpu/cpu_methods.h"
#include "engine/gpu/gpu_methods.h"
#include "engine/kernel_file/compiled_kernel.h"
#include "engine/run/registry.h"
#include "kernels/emulator/emulated_device.h"
#include "kernels/runtime/kernel_set.h"

#include <fmt/format.h>

#include <bit>
#include <map>
#include <utility>

namespace warptally {
namespace {

/// Numbers its allocations, and notes which one is downloaded: that is the result.
class TracingDevice final : public kernels::emulator::EmulatedDevice {
public:
    TracingDevice(const StepObserver& observer, const std::stop_token& stop, Outcome& outcome) : m_outcome(outcome) {
        setObserver([&, this](Step step) {
            throwIfStopped(stop);
            bool readsInput = false;
            kernels::emulator::forEachLane(step.space == Space::Global ? step.lanes : 0, [&](unsigned lane) {
                step.addresses[lane] = renumbered(step.addresses[lane]);
                readsInput = step.addresses[lane] >> regionShift == inputRegion && step.operation == Operation::Load;
            });
            const Counters cost = m_meter.costOf(step, readsInput);
            m_outcome.total += cost;
            ++m_outcome.steps;
            observer(step, cost, m_launches - 1);
        });
    }

    void run(const LaunchPlan& plan, const std::function<void()>& kernel) override {
        m_outcome.launch = m_launches++ == 0 ? plan : m_outcome.launch;
        m_meter.forgetLoads();
        EmulatedDevice::run(plan, kernel);
    }

    kernels::Buffer allocate(std::size_t bytes) override {
        kernels::Buffer buffer = EmulatedDevice::allocate(bytes);
        m_regions[reinterpret_cast<std::uintptr_t>(buffer.get())] = m_allocations++;
        return buffer;
    }

    void download(void* target, const void* source, std::size_t bytes) override {
        m_outcome.resultRegion = renumbered(reinterpret_cast<std::uintptr_t>(source)) >> regionShift;
        EmulatedDevice::download(target, source, bytes);
    }

private:
    std::uintptr_t renumbered(std::uintptr_t address) const {
        const auto& [start, number] = *std::prev(m_regions.upper_bound(address));
        return (number << regionShift) + (address - start);
    }

    Outcome& m_outcome;
    CostMeter m_meter;
    std::map<std::uintptr_t, std::uintptr_t> m_regions;
    std::uintptr_t m_allocations = 0;
    unsigned m_launches = 0;
};

void runMethod(const Experiment& experiment, const TraceInput& input, Device& device, Outcome& outcome) {
    const Method& method = methodNamed(experiment.kernel);
    if (method.runsOn() == RunsOn::Cpu) {
        throw Declined(fmt::format("{} runs on the CPU, so it has no kernel to explain.", method.id()));
    }
    const kernels::Buffer uploaded = device.uploaded(input.data);
    SampleView view = input.view();
    view.data = uploaded.get();
    view.onDevice = true;
    const std::unique_ptr<Accumulator> accumulator =
        method.start({view.type, view.channels, input.bins, view.samples(), experiment.settings}, &device);
    accumulator->accumulate(view);
    const Histogram& histogram = outcome.histogram.emplace(accumulator->read());
    outcome.launch = accumulator->plan().launch;
    outcome.picked = accumulator->plan().method;
    std::uint64_t counted = 0;
    for (unsigned channel = 0; channel < view.channels; ++channel) {
        counted += histogram.samples(channel);
    }
    if (counted == view.samples() && outcome.total.lostUpdates != 0) {
        outcome.retried = true;
        outcome.total.lostUpdates = 0;
    }
}

/// Its arrays are numbered as a trace wants them, and the channels are counted as one.
void runKernelFile(const Experiment& experiment, const TraceInput& input, const StepObserver& observer,
                   const std::stop_token& stop, Outcome& outcome) {
    static_assert(regionShift == kernels::ptx::windowShift && inputRegion == kernels::ptx::InputArray);
    const CompiledKernel& kernel = *experiment.own;
    kernel.file().histogram.require(experiment.kernel, {input.type, input.bins});
    DeviceProperties device = kernels::emulator::emulatedProperties();
    device.smCount = input.sms;
    const KernelInput samples =
        kernelInputOf({input.data.data(), input.type, 1, input.view().samples()}, 0, input.bins);
    CostMeter meter;
    const auto watch = [&, last = 0U](const Step& step, unsigned launch) mutable {
        if (launch != std::exchange(last, launch)) {
            meter.forgetLoads();
        }
        const bool readsInput =
            step.space == Space::Global && step.addresses[std::countr_zero(step.lanes)] >> regionShift == inputRegion;
        const Counters cost = meter.costOf(step, readsInput);
        outcome.total += cost;
        ++outcome.steps;
        observer(step, cost, launch);
    };
    const kernels::ptx::Run& run = outcome.run.emplace(
        kernel.emulate(samples.samples, device, {.observer = watch, .poll = [&] { throwIfStopped(stop); }}));
    outcome.resultRegion = kernels::ptx::ResultArray;
    outcome.counterBytes = sizeof(std::uint32_t);
    std::vector<std::uint64_t> slots = samples.outside;
    std::ranges::transform(run.counts, slots, slots.begin(), std::plus());
    outcome.histogram.emplace(input.bins, std::move(slots));
    if (kernel.file().histogram.findsTallest && run.finished && run.firstScratchWord < run.counts.size()) {
        outcome.tallestBin = run.firstScratchWord;
    }
    if (outcome.steps != 0) {
        outcome.launch = kernel.planOf(kernel.jobFor(samples.samples.size() / bytesOf(input.type), device), device);
    }
    outcome.retried = outcome.total.lostUpdates != 0 && std::ranges::equal(run.counts, samples.inside);
    outcome.total.lostUpdates = outcome.retried ? 0 : outcome.total.lostUpdates;
}

void runTallest(const TraceInput& input, Device& device, Outcome& outcome) {
    const Histogram histogram = countOnCpu(input.view(), input.bins);
    outcome.heights.assign(histogram.counts(0).begin(), histogram.counts(0).end());
    const kernels::Buffer counts = device.uploaded(outcome.heights);
    outcome.tallestBin = device.kernels().findTallest(device, counts.get(), input.bins.size()).index;
}

void runGenerate(const TraceInput& input, Device& device, Outcome& outcome) {
    if (!input.recipe) {
        throw Declined("generate makes synthetic data. Pick a distribution as the input.");
    }
    const kernels::Buffer noInput = device.allocate(1);
    const kernels::Buffer target = device.allocate(input.data.size());
    device.kernels().generate(device, *openSynthetic(*input.recipe)->recipe(), 0, input.view().samples(), target.get());
    const std::vector<std::byte> made = device.downloaded<std::byte>(target, input.data.size());
    for (std::size_t i = 0; i < made.size(); ++i) {
        outcome.bytesLikeTheCpus += made[i] == input.data[i] ? 1 : 0;
    }
}

Outcome runExperiment(const Experiment& experiment, const TraceInput& input, const StepObserver& observer,
                      const std::stop_token& stop) {
    Outcome outcome;
    outcome.picked = experiment.kernel;
    if (experiment.own) {
        runKernelFile(experiment, input, observer, stop, outcome);
        return outcome;
    }
    TracingDevice device(observer, stop, outcome);
    device.capSharedMemory(std::size_t{1024} * experiment.sharedKilobytes);
    if (experiment.kernel != tallestKernel && experiment.kernel != generateKernel) {
        runMethod(experiment, input, device, outcome);
    } else if (!experiment.settings.empty()) {
        throw UsageError(Option::Parameter, fmt::format("{} has no parameters.", experiment.kernel));
    } else {
        (experiment.kernel == tallestKernel ? runTallest : runGenerate)(input, device, outcome);
    }
    return outcome;
}

} // namespace

TraceInput traceInputOf(Dataset& dataset, const BinOptions& bins, std::uint64_t first, std::uint64_t count) {
    const DatasetInfo& info = dataset.info();
    requireEmulable(count * info.channelCount());
    TraceInput input{std::vector<std::byte>(count * info.pixelBytes()), info.type, info.channelCount()};
    input.notices = info.notices;
    if (count != 0) {
        dataset.read(first, count, input.data.data());
    }
    input.bins = chooseBinsFor(input.view(), bins);
    return input;
}

std::vector<std::string> traceableKernels() {
    std::vector<std::string> ids;
    for (const kernels::KernelMethod& method : kernels::emulated::kernelSet().methods) {
        if (method.info.id != "cub") {
            ids.push_back(method.info.id);
        }
    }
    ids.insert(ids.end(), {std::string(tallestKernel), std::string(generateKernel)});
    return ids;
}

Explanation explain(const Experiment& experiment, const TraceInput& input, const std::stop_token& stop,
                    const StepObserver& observer) {
    Explanation made;
    std::map<std::pair<std::string_view, unsigned>, std::size_t> places;
    const auto add = [&](const Step& step, const Counters& cost, unsigned launch) {
        const auto [place, isNew] = places.try_emplace({sourceOf(step.site), step.site.line}, made.lines.size());
        LineCost& line = isNew ? made.lines.emplace_back(LineCost{step.site}) : made.lines[place->second];
        ++line.steps;
        line.sharedSteps += step.space == Space::Shared ? 1 : 0;
        line.inputSteps += cost.inputSectors != 0 ? 1 : 0;
        line.cost += cost;
        if (observer) {
            observer(step, cost, launch);
        }
    };
    made.outcome = runExperiment(experiment, input, add, stop);
    for (LineCost& line : made.lines) {
        line.cost.lostUpdates = made.outcome.retried ? 0 : line.cost.lostUpdates;
    }
    return made;
}

std::string_view sourceOf(const Site& site) {
    constexpr std::string_view folder = "kernels/";
    const std::string_view path = site.file;
    const std::size_t at = path.rfind(folder);
    return at == std::string_view::npos ? path : path.substr(at + folder.size());
}

} // namespace warptally

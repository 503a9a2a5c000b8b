#include "engine/kernel_file/kernel_method.h"

#include "engine/core/errors.h"
#include "engine/core/wording.h"
#include "engine/kernel_file/card_process.h"
#include "engine/run/registry.h"
#include "kernels/runtime/sample_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <utility>

namespace warptally {
namespace {

/// The host holds back what lies outside the range, and checks the kernel's counts of the rest.
class KernelFileAccumulator final : public Accumulator {
public:
    KernelFileAccumulator(const std::string& id, std::shared_ptr<const CompiledKernel> kernel, const CountSpec& spec,
                          Device& device)
        : Accumulator({id}), m_kernel(std::move(kernel)), m_spec(spec), m_device(device),
          m_histogram(spec.bins, spec.channels) {
        if (!device.properties().emulated) {
            m_process.emplace(*m_kernel, device.properties(), spec.stop);
        }
    }

    void reset() override { m_histogram = {m_spec.bins, m_spec.channels}; }

    void accumulate(const SampleView& chunk) override {
        const std::uint64_t most = kernels::maxLaunchSamples;
        for (std::uint64_t first = 0; first < chunk.pixels();) {
            const SampleView slice = chunk.slice(first, std::min(most, chunk.pixels() - first));
            load(slice);
            count();
            first += slice.pixels();
        }
        m_timed = {};
    }

    std::optional<OwnTiming> timeItself(const SampleView& data) override {
        if (data.pixels() > kernels::maxLaunchSamples) {
            throw Declined("A kernel file is raced on fewer than 2³¹ samples.");
        }
        if (const std::pair key(data.data, data.pixels()); key != m_timed) {
            load(data);
            m_timed = key;
        }
        reset();
        return OwnTiming{count(), m_bytes};
    }

    Histogram read() override { return m_histogram; }

private:
    void load(SampleView view) {
        std::vector<std::byte> copy;
        if (view.onDevice) {
            copy.resize((view.rows - 1) * view.stride + view.width * view.pixelBytes());
            m_device.download(copy.data(), view.data, copy.size());
            view.data = copy.data();
        }
        m_inputs.clear();
        m_bytes = 0;
        for (unsigned channel = 0; channel < view.channels; ++channel) {
            KernelInput& input = m_inputs.emplace_back(kernelInputOf(view, channel, m_spec.bins));
            m_bytes += input.samples.size();
            if (m_process) {
                m_process->upload(channel, std::exchange(input.samples, {}));
            }
        }
    }

    std::vector<std::uint32_t> emulate(const KernelInput& input) {
        const DeviceProperties& device = m_device.properties();
        const kernels::ptx::Run run =
            m_kernel->emulate(input.samples, device, {.poll = [this] { throwIfStopped(m_spec.stop); }});
        if (!run.problems.empty()) {
            throw Declined(fmt::format("{} fails on this data. {}", plan().method, inOneLine(run.problems[0])));
        }
        if (!input.samples.empty()) {
            setLaunch(m_kernel->planOf(m_kernel->jobFor(input.samples.size() / bytesOf(m_spec.type), device), device));
        }
        return run.counts;
    }

    /// Returns the card's seconds.
    double count() {
        double seconds = 0;
        for (unsigned channel = 0; const KernelInput& input : m_inputs) {
            CardProcess::Answer answer;
            if (m_process) {
                answer = m_process->run(channel);
                setLaunch(m_process->plan());
            } else {
                answer.counts = emulate(input);
            }
            const auto [own, right] = std::ranges::mismatch(answer.counts, input.inside);
            if (own != answer.counts.end() && !m_spec.mayDiffer) {
                throw Declined(fmt::format("{} counts this data wrongly: bin {} has {}, and should have {}.",
                                           plan().method, own - answer.counts.begin(), grouped(*own), grouped(*right)));
            }
            const std::span<std::uint64_t> counters = m_histogram.counters(channel++);
            std::ranges::transform(input.outside, counters, counters.begin(), std::plus());
            std::ranges::transform(answer.counts, counters, counters.begin(), std::plus());
            seconds += answer.seconds;
        }
        return seconds;
    }

    std::shared_ptr<const CompiledKernel> m_kernel;
    CountSpec m_spec;
    Device& m_device;
    Histogram m_histogram;
    std::optional<CardProcess> m_process;
    std::vector<KernelInput> m_inputs; ///< By channel.
    std::uint64_t m_bytes = 0;
    std::pair<const std::byte*, std::uint64_t> m_timed; ///< The data that is loaded, which a race does not change.
};

class KernelFileMethod final : public Method {
public:
    KernelFileMethod(const KernelMethodSource& source, std::optional<Judgement> judgement)
        : Method({source.id, judgement ? "Your own kernel." : "A lesson's kernel.", {}, source.reliable}, RunsOn::Gpu),
          m_source(source), m_judgement(std::move(judgement)) {}

    const KernelMethodSource& source() const { return m_source; }

private:
    std::unique_ptr<Accumulator> makeAccumulator(const CountSpec& spec, Device* device) const override {
        const std::scoped_lock lock(m_mutex);
        if (!m_judgement) {
            m_judgement = judgeKernel(m_source.file, {}, compilerFor(m_source.file), spec.stop);
        }
        for (const Problem& problem : m_judgement->problems) {
            if (info().reliable || (problem.kind != Problem::Race && problem.kind != Problem::WrongCounts)) {
                throw Declined(fmt::format("{} has not passed in the emulator. {}", id(), inOneLine(problem)));
            }
        }
        m_judgement->kernel->file().histogram.require(id(), {spec.type, spec.bins});
        if (device == nullptr) {
            throw Declined(fmt::format("{} needs an NVIDIA card or the emulator.", id()));
        }
        return std::make_unique<KernelFileAccumulator>(id(), m_judgement->kernel, spec, *device);
    }

    KernelMethodSource m_source;
    mutable std::mutex m_mutex;
    mutable std::optional<Judgement> m_judgement;
};

} // namespace

std::string addKernelMethod(const std::string& fileName, const Judgement& judgement) {
    std::string id = printable(std::filesystem::path(fileName).stem().string());
    id += isBuiltInMethod(id) ? ".cu" : "";
    const KernelMethodSource source{id, true, judgement.kernel ? judgement.kernel->file() : KernelFile{}};
    addMethod(std::make_unique<KernelFileMethod>(source, judgement));
    return id;
}

void addLessonMethod(const KernelFile& file, bool reliable) {
    addKernelMethod({file.name, reliable, file});
}

std::optional<KernelMethodSource> kernelSourceOf(const Method& method) {
    const auto* const own = dynamic_cast<const KernelFileMethod*>(&method);
    return own != nullptr ? std::optional(own->source()) : std::nullopt;
}

void addKernelMethod(const KernelMethodSource& source) {
    addMethod(std::make_unique<KernelFileMethod>(source, std::nullopt));
}

} // namespace warptally

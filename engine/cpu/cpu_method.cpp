// CPU: every core counts into tables of its own, which are added up only when the result is read.
#include "engine/core/parallel.h"
#include "engine/cpu/by_value.h"
#include "engine/cpu/cpu_methods.h"
#include "engine/cpu/run_counter.h"

#include <numeric>

namespace warptally {
namespace {

Plan cpuPlan(unsigned threads, Simd simd) {
    Plan plan{.method = "cpu", .cpuThreads = threads};
    plan.launch.detail = nameOf(simd);
    return plan;
}

class CpuAccumulator final : public Accumulator {
public:
    CpuAccumulator(const CountSpec& spec, unsigned threads, Simd simd)
        : Accumulator(cpuPlan(threads, simd)), m_thresholds(spec.bins.thresholdsFor(spec.type)),
          m_counter(runCounterFor(m_thresholds, spec.channels, simd)), m_tables(m_counter.shared ? 1 : workerCount()),
          m_totals(spec.bins, spec.channels) {}

    void reset() override {
        if (m_pending != 0) {
            flush();
        }
        for (unsigned channel = 0; channel < m_totals.channels(); ++channel) {
            std::ranges::fill(m_totals.counters(channel), 0);
        }
    }

    void accumulate(const SampleView& chunk) override {
        // The tables are emptied before they have seen 2^32 pixels between them, so no counter overflows.
        constexpr std::uint64_t mostPending = 0xffffffff;
        for (std::uint64_t done = 0; done < chunk.pixels();) {
            if (m_pending == mostPending) {
                flush();
            }
            const std::uint64_t now = std::min(chunk.pixels() - done, mostPending - m_pending);
            m_pending += now;
            count(chunk, done, now);
            done += now;
        }
    }

    Histogram read() override {
        flush();
        return m_totals;
    }

private:
    std::uint32_t* tablesOf(unsigned worker) {
        std::vector<std::uint32_t>& tables = m_tables[worker];
        tables.resize(m_counter.tables * m_counter.stride);
        return tables.data();
    }

    void count(const SampleView& chunk, std::uint64_t first, std::uint64_t pixels) {
        constexpr std::uint64_t bytesPerTask = 256 << 10;
        const std::uint64_t perTask = divideUp(bytesPerTask, chunk.pixelBytes());
        const std::uint64_t tasks = divideUp(pixels, perTask);
        std::uint32_t* const common = m_counter.shared ? tablesOf(0) : nullptr;
        const auto countTask = [&](std::size_t task, unsigned thread) {
            std::uint32_t* const counters = m_counter.shared ? common : tablesOf(thread);
            chunk.forEachRun(first + task * perTask, std::min(perTask, pixels - task * perTask),
                             [&](const SampleView& run) { m_counter.count(run, counters); });
        };
        if (plan().cpuThreads == workerCount()) {
            parallelFor(tasks, countTask);
            return;
        }
        parallelFor(plan().cpuThreads, [&](std::size_t thread, unsigned /*worker*/) {
            for (std::size_t task = thread; task < tasks; task += plan().cpuThreads) {
                countTask(task, static_cast<unsigned>(thread));
            }
        });
    }

    /// Moves some cells of every table of a channel into `sums`.
    void drain(unsigned channel, std::size_t first, std::span<std::uint64_t> sums) {
        for (std::vector<std::uint32_t>& tables : m_tables) {
            for (std::size_t start = channel * m_counter.stride; start < tables.size();
                 start += m_totals.channels() * m_counter.stride) {
                const std::span cells(&tables[start + first], sums.size());
                if (std::reduce(cells.begin(), cells.end(), 0U, std::bit_or()) != 0) { // Many tables lie unused.
                    std::ranges::transform(sums, cells, sums.begin(), std::plus());
                    std::ranges::fill(cells, 0);
                }
            }
        }
    }

    void flush() {
        constexpr std::size_t cellsPerTask = 4096;
        std::vector<std::uint64_t> byPattern;
        for (unsigned channel = 0; channel < m_totals.channels(); ++channel) {
            byPattern.assign(m_counter.byValue ? m_counter.cells : 0, 0);
            const std::span<std::uint64_t> sums = m_counter.byValue ? byPattern : m_totals.counters(channel);
            parallelPieces(
                sums.size(), plan().cpuThreads == 1 ? sums.size() : cellsPerTask,
                [&](std::uint64_t first, std::uint64_t count) { drain(channel, first, sums.subspan(first, count)); });
            addByValue(m_thresholds, byPattern, m_totals.counters(channel));
        }
        m_pending = 0;
    }

    kernels::Thresholds m_thresholds;
    RunCounter m_counter;
    std::vector<std::vector<std::uint32_t>> m_tables; ///< For each thread; made when it first has work.
    std::uint64_t m_pending = 0;
    Histogram m_totals;
};

class CpuMethod final : public Method {
public:
    CpuMethod()
        : Method({"cpu",
                  "All cores, with vector instructions and several tables a thread.",
                  {{"threads", "The most threads to use", 1, 1024},
                   {"simd", "The widest vectors to use: 0 portable, 1 AVX2, 2 AVX-512", 0, 2}}},
                 RunsOn::Cpu) {}

private:
    std::unique_ptr<Accumulator> makeAccumulator(const CountSpec& spec, Device* /*device*/) const override {
        return std::make_unique<CpuAccumulator>(
            spec, std::min(settingOr(spec.settings, "threads", workerCount()), workerCount()),
            std::min(static_cast<Simd>(settingOr(spec.settings, "simd", 2)), bestSimd()));
    }
};

} // namespace

std::unique_ptr<Method> cpuMethod() {
    return std::make_unique<CpuMethod>();
}

} // namespace warptally

// CPU: every core counts into tables of its own, which are added up only when the result is read.
#include "engine/core/parallel.h"
#include "engine/core/value_table.h"
#include "engine/cpu/by_value.h"
#include "engine/cpu/cpu_methods.h"
#include "engine/cpu/run_counter.h"

#include <cstring>
#include <numeric>

namespace warptally {
namespace {

Simd simdFor(const CountSpec& spec) {
    return std::min(static_cast<Simd>(settingOr(spec.settings, "simd", 2)), bestSimd());
}

Plan cpuPlan(const CountSpec& spec) {
    Plan plan{.method = "cpu",
              .cpuThreads = std::min(settingOr(spec.settings, "threads", workerCount()), workerCount())};
    plan.launch.detail = nameOf(simdFor(spec));
    return plan;
}

bool countsByValue(const CountSpec& spec) {
    return isNarrow(spec.type) && spec.channels <= 4;
}

/// Black borders, masks and padding are counted at the speed of `memcmp`, which gives up at once on other data.
void countAroundEqualPixels(const RunCounter& counter, const SampleView& run, std::uint32_t* counters) {
    const std::uint64_t pixelBytes = run.pixelBytes();
    const std::uint64_t step = std::max<std::uint64_t>(8192 / pixelBytes, 8);
    std::uint64_t done = 0;
    for (std::uint64_t at = 0; at + step <= run.width; at += step) {
        const SampleView block = run.run(at, step);
        if (std::memcmp(block.data, block.data + pixelBytes, block.bytes() - pixelBytes) == 0) {
            if (done < at) {
                counter.count(run.run(done, at - done), counters);
            }
            counter.countEqual(block, counters);
            done = at + step;
        }
    }
    counter.count(run.run(done, run.width - done), counters);
}

class CpuAccumulator final : public Accumulator {
public:
    explicit CpuAccumulator(const CountSpec& spec)
        : Accumulator(cpuPlan(spec)),
          m_binsAreValues(countsByValue(spec) && spec.type == ValueTable::patternType(spec.type) &&
                          spec.bins == ValueTable::patternBins(spec.type)),
          m_thresholds(m_binsAreValues ? kernels::Thresholds{} : spec.bins.thresholdsFor(spec.type)),
          m_counter(countsByValue(spec) ? valueCounter(bytesOf(spec.type), spec.channels, simdFor(spec))
                                        : slotCounter(m_thresholds, spec.channels, simdFor(spec))),
          m_tables(m_counter.shared ? 1 : workerCount()), m_totals(spec.bins, spec.channels) {}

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
                             [&](const SampleView& run) { countAroundEqualPixels(m_counter, run, counters); });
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
            byPattern.assign(m_counter.byValue && !m_binsAreValues ? m_counter.cells : 0, 0);
            const std::span<std::uint64_t> counters = m_totals.counters(channel);
            const std::span<std::uint64_t> sums = m_binsAreValues     ? counters.first(m_counter.cells)
                                                  : m_counter.byValue ? byPattern
                                                                      : counters;
            parallelPieces(
                sums.size(), plan().cpuThreads == 1 ? sums.size() : cellsPerTask,
                [&](std::uint64_t first, std::uint64_t count) { drain(channel, first, sums.subspan(first, count)); });
            if (!byPattern.empty()) {
                addByValue(m_thresholds, byPattern, counters);
            }
        }
        m_pending = 0;
    }

    bool m_binsAreValues; ///< Then it needs no thresholds, which take longer to find than a small picture to count.
    kernels::Thresholds m_thresholds;
    RunCounter m_counter;
    std::vector<std::vector<std::uint32_t>> m_tables; ///< For each thread; made when it first has work.
    std::uint64_t m_pending = 0;
    Histogram m_totals;
};

} // namespace

std::unique_ptr<Method> cpuMethod() {
    return std::make_unique<HostMethod<CpuAccumulator>>(
        MethodInfo{"cpu",
                   "All cores, with vector instructions and several tables a thread.",
                   {{"threads", "The most threads to use", 1, 1024},
                    {"simd", "The widest vectors to use: 0 portable, 1 AVX2, 2 AVX-512", 0, 2}}});
}

BinSpec chooseBinsFor(const SampleView& samples, const BinOptions& options) {
    Summary extremes;
    if (needsExtremes(options, samples.type)) {
        const std::unique_ptr<Summarizer> summarizer = cpuSummarizer();
        samples.forEachRun(0, samples.pixels(),
                           [&](const SampleView& run) { extremes.append(pooled(summarizer->summarize(run, false))); });
    }
    return chooseBins(options, samples.type, extremes);
}

Histogram countOnCpu(const SampleView& samples, const BinSpec& bins) {
    const auto accumulator = cpuMethod()->start({samples.type, samples.channels, bins, samples.samples()}, nullptr);
    accumulator->accumulate(samples);
    return accumulator->read();
}

} // namespace warptally

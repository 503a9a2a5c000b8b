// DeviceHistogram, called by a program with its own CUDA runtime, memory and streams.
#include "tests/support/files.h"
#include "tests/support/suite.h"

#include <cuda_runtime_api.h>
#include <warptally/warptally.h>

#include <semaphore>

namespace warptally::tests {

class StreamTest : public QObject {
    Q_OBJECT

    using Counts = std::vector<std::uint64_t>;
    using Memory = std::unique_ptr<void, decltype(&cudaFree)>;

    struct Case {
        const char* name;
        api::SampleType type;
        unsigned sampleBytes;
        api::Bins bins;
        unsigned channels = 1;
    };

private slots:
    void initTestCase() {
        if (int cards = 0; cudaGetDeviceCount(&cards) != cudaSuccess || cards == 0) {
            QVERIFY(!messageOf<api::DeviceError>([] {
                         return api::DeviceHistogram(api::SampleType::U8, {}, 1);
                     }).isEmpty());
            QSKIP("There is no NVIDIA card.");
        }
        check(cudaStreamCreateWithFlags(&m_stream, cudaStreamNonBlocking));
        m_host = randomBytes(48 << 20);
        m_samples = allocate(m_host.size());
        check(cudaMemcpy(m_samples.get(), m_host.data(), m_host.size(), cudaMemcpyDefault));
        check(cudaDeviceSynchronize());
    }

    void cleanupTestCase() {
        if (m_stream != nullptr) {
            check(cudaStreamDestroy(m_stream));
        }
    }

    void countReplacesAndAddAdds() {
        for (const Case& each : cases()) {
            api::DeviceHistogram histogram(each.type, each.bins, pixelsOf(each), each.channels);
            const Memory memory = dirtyCounters(histogram);
            const api::Counters counters = countersIn(memory, histogram);
            const Counts expected = onHost(all(each, m_host.data()), each.bins, histogram);
            for (cudaStream_t stream : {m_stream, cudaStream_t{}, cudaStreamPerThread}) {
                histogram.count(all(each, m_samples.get()), counters, stream);
                QVERIFY2(fetch(counters, stream) == expected, each.name);
            }
            histogram.add(all(each, m_samples.get()), counters, m_stream);
            QVERIFY2(fetch(counters, m_stream) == times(2, expected), each.name);
            histogram.count({nullptr, each.type, 0, each.channels}, counters, m_stream);
            QVERIFY2(fetch(counters, m_stream) == Counts(histogram.size()), each.name);
        }
    }

    void aRegionMayStartAnywhereAndExceedTheUsualSize() {
        for (const Case& each : cases()) {
            const auto region = [&](const void* base) {
                return api::Samples(static_cast<const std::byte*>(base) + each.sampleBytes, each.type, 333,
                                    each.channels)
                    .inRows(1001, std::uint64_t{1501} * each.sampleBytes);
            };
            api::DeviceHistogram histogram(each.type, each.bins, 1000, each.channels);
            const Memory memory = dirtyCounters(histogram);
            histogram.count(region(m_samples.get()), countersIn(memory, histogram), m_stream);
            QVERIFY2(fetch(countersIn(memory, histogram), m_stream) ==
                         onHost(region(m_host.data()), each.bins, histogram),
                     each.name);
        }
    }

    /// A capture fails at any allocation or wait, and misses any work on another stream.
    void aGraphReplaysTheCalls() {
        for (const Case& each : cases()) {
            api::DeviceHistogram histogram(each.type, each.bins, pixelsOf(each), each.channels);
            const Memory memory = dirtyCounters(histogram);
            const api::Counters counters = countersIn(memory, histogram);
            cudaGraph_t graph = nullptr;
            check(cudaStreamBeginCapture(m_stream, cudaStreamCaptureModeGlobal));
            histogram.count(all(each, m_samples.get()), counters, m_stream);
            histogram.add(all(each, m_samples.get()), counters, m_stream);
            check(cudaStreamEndCapture(m_stream, &graph));
            cudaGraphExec_t replay = nullptr;
            check(cudaGraphInstantiate(&replay, graph, 0));
            const Counts expected = times(2, onHost(all(each, m_host.data()), each.bins, histogram));
            for (int round = 0; round < 3; ++round) {
                check(cudaGraphLaunch(replay, m_stream));
                QVERIFY2(fetch(counters, m_stream) == expected, each.name);
            }
            check(cudaGraphExecDestroy(replay));
            check(cudaGraphDestroy(graph));
        }
    }

    void theFirstCallReturnsWhileTheStreamIsHeldUp() {
        const Case each = cases().front();
        api::DeviceHistogram histogram(each.type, each.bins, pixelsOf(each));
        const Memory memory = dirtyCounters(histogram);
        const auto waitAtGate = [](void* gate) {
            std::ignore = static_cast<std::binary_semaphore*>(gate)->try_acquire_for(std::chrono::seconds(20));
        };
        std::binary_semaphore gate(0);
        const QDeadlineTimer deadline(std::chrono::seconds(10));
        check(cudaLaunchHostFunc(m_stream, waitAtGate, &gate));
        histogram.count(all(each, m_samples.get()), countersIn(memory, histogram), m_stream);
        const bool returnedEarly = !deadline.hasExpired() && cudaStreamQuery(m_stream) == cudaErrorNotReady;
        gate.release();
        QVERIFY(fetch(countersIn(memory, histogram), m_stream) ==
                onHost(all(each, m_host.data()), each.bins, histogram));
        QVERIFY(returnedEarly);
    }

    void aBinHoldsMoreThan32Bits() {
        constexpr std::uint64_t size = (std::uint64_t{1} << 32) + 5;
        void* sevens = nullptr;
        if (cudaMalloc(&sevens, size) != cudaSuccess) {
            QSKIP("The card has less than 4 GiB free.");
        }
        const Memory owner(sevens, &cudaFree);
        api::DeviceHistogram histogram(api::SampleType::U8, {}, size);
        const Memory memory = dirtyCounters(histogram);
        check(cudaMemsetAsync(sevens, 7, size, m_stream));
        histogram.count({sevens, api::SampleType::U8, size}, countersIn(memory, histogram), m_stream);
        QCOMPARE(fetch(countersIn(memory, histogram), m_stream).at(7), size);
    }

    void whatWouldCrashAKernelIsRefused() {
        api::DeviceHistogram histogram(api::SampleType::U16, api::Bins::even(10, 0, 10), 1);
        const Memory memory = dirtyCounters(histogram);
        const auto* bytes = static_cast<const std::uint8_t*>(m_samples.get());
        const auto refusal = [&](const api::Samples& samples, std::size_t counters) {
            return messageOf<api::UsageError>([&] {
                histogram.count(samples, {static_cast<std::uint64_t*>(memory.get()), counters}, m_stream);
            });
        };
        VERIFY_CONTAINS(refusal({bytes, 4}, 15), "made for 1 x u16");
        VERIFY_CONTAINS(refusal({bytes + 1, api::SampleType::U16, 4}, 15), "multiples of 2");
        VERIFY_CONTAINS(refusal({bytes, api::SampleType::U16, 4}, 10), "give 15");
        QCOMPARE(refusal({bytes, api::SampleType::U16, 4}, 15), "");
    }

private:
    /// Between them, these reach each method that `auto` picks.
    static std::vector<Case> cases() {
        using enum api::SampleType;
        return {{"bytes", U8, 1, {}},
                {"colour", U8, 1, {}, 3},
                {"every 16-bit value", U16, 2, api::Bins::even(65536, 0, 65536)},
                {"halves", F16, 2, api::Bins::even(100, -4, 4)},
                {"a million bins", U32, 4, api::Bins::even(1 << 20, 0, 0x1p32)},
                {"floats", F32, 4, api::Bins::even(1000, -1, 1, api::UpperEnd::Open), 2},
                {"given edges", F64, 8, api::Bins::between({-1e200, -1, 0, 1e-9, 1e100})}};
    }

    static void check(cudaError_t status) {
        if (status != cudaSuccess) {
            throw std::runtime_error(cudaGetErrorString(status));
        }
    }

    static Memory allocate(std::size_t bytes) {
        void* memory = nullptr;
        check(cudaMalloc(&memory, bytes));
        return {memory, &cudaFree};
    }

    static Memory dirtyCounters(const api::DeviceHistogram& histogram) {
        Memory memory = allocate(histogram.size() * sizeof(std::uint64_t));
        check(cudaMemset(memory.get(), 0xa5, histogram.size() * sizeof(std::uint64_t)));
        check(cudaDeviceSynchronize());
        return memory;
    }

    static api::Counters countersIn(const Memory& memory, const api::DeviceHistogram& histogram) {
        return {static_cast<std::uint64_t*>(memory.get()), histogram.size()};
    }

    static Counts fetch(const api::Counters& counters, cudaStream_t stream) {
        Counts counts(counters.size);
        check(cudaMemcpyAsync(counts.data(), counters.data, counts.size() * sizeof(std::uint64_t), cudaMemcpyDefault,
                              stream));
        check(cudaStreamSynchronize(stream));
        return counts;
    }

    /// The CPU's counts, where `layout` says that they are.
    static Counts onHost(const api::Samples& samples, const api::Bins& bins, const api::DeviceHistogram& layout) {
        Counts counts(layout.size());
        for (unsigned index = 0; const api::Channel& channel : api::countOnHost(samples, bins).channels) {
            std::copy(channel.counts.begin(), channel.counts.end(), &counts[layout.indexOf(0, index)]);
            counts[layout.indexOf(api::Outside::Below, index)] = channel.below;
            counts[layout.indexOf(api::Outside::Above, index)] = channel.above;
            counts[layout.indexOf(api::Outside::NotANumber, index)] = channel.notANumber;
            counts[layout.indexOf(api::Outside::PlusInfinity, index)] = channel.plusInfinity;
            counts[layout.indexOf(api::Outside::MinusInfinity, index)] = channel.minusInfinity;
            ++index;
        }
        return counts;
    }

    static Counts times(std::uint64_t factor, Counts counts) {
        for (std::uint64_t& count : counts) {
            count *= factor;
        }
        return counts;
    }

    std::uint64_t pixelsOf(const Case& each) const { return m_host.size() / each.sampleBytes / each.channels - 1; }
    api::Samples all(const Case& each, const void* data) const {
        return {data, each.type, pixelsOf(each), each.channels};
    }

    cudaStream_t m_stream = nullptr;
    Bytes m_host;
    Memory m_samples{nullptr, &cudaFree};
};

} // namespace warptally::tests

WARPTALLY_SUITE(stream, StreamTest)
#include "stream_test.moc"

#include "engine/run/registry.h"
#include "kernels/device/block_reduce.cuh"
#include "kernels/runtime/launch.cuh"
#include "kernels/runtime/statistics.h"
#include "tests/support/files.h"
#include "tests/support/suite.h"

namespace warptally::kernels::emulated {
namespace {

__global__ void addWithoutAtomics(Span<unsigned> out) {
    out[0] += 1;
}

__global__ void readNeighbourWarp(Span<unsigned> out, bool withBarrier) {
    const Span<unsigned> board = sharedMemory<unsigned>();
    board[threadIdx.x] = 1;
    if (withBarrier) {
        __syncthreads();
    }
    const unsigned seen = board[(threadIdx.x + warpLanes) % blockDim.x];
    atomicAdd(&out[0], seen == 1 ? 1U : 0U);
}

__global__ void divergeEachTurn(Span<unsigned> out) {
    for (const unsigned turn : upTo(4)) {
        atomicAdd(&out[0], 1U);
        if (threadIdx.x % 4 == turn) {
            atomicAdd(&out[0], 1U);
        }
    }
}

__global__ void overrun(Span<unsigned> out) {
    out[threadIdx.x] = 0;
}

__global__ void waitApart(Span<unsigned> /*out*/) {
    if (warpIndex() == 0) {
        __syncthreads();
        return;
    }
    __syncthreads();
}

__global__ void findTallest(Span<unsigned> out) {
    const Located tallest = blockReduce(Located{threadIdx.x % 7, threadIdx.x}, sharedMemory<Located>(), Highest{});
    const Located last = {threadIdx.x, threadIdx.x};
    __syncthreads();
    const Located highest = blockReduce(last, sharedMemory<Located>(), Highest{});
    if (threadIdx.x == 0) {
        out[0] = static_cast<unsigned>(tallest.index * 10000 + highest.index);
    }
}

} // namespace
} // namespace warptally::kernels::emulated

namespace warptally::tests {

using namespace kernels::emulator;

class EmulatorTest : public QObject {
    Q_OBJECT

private slots:
    void seesEveryAtomic_data() {
        QTest::addColumn<QString>("method");
        QTest::addColumn<int>("globalAtomics");
        QTest::addColumn<int>("sharedAtomics");
        QTest::newRow("global") << "global" << 1024 << 0;
        QTest::newRow("shared") << "shared" << 2 << 1024;
        QTest::newRow("aggregated") << "aggregated" << 32 << 0;
        QTest::newRow("racy") << "racy" << 0 << 0;
        QTest::newRow("trish") << "trish" << 0 << 0;
    }

    void seesEveryAtomic() {
        QFETCH(const QString, method);
        std::map<Space, int> atomics;
        for (const Step& step : trace(method, Bytes(1024, std::byte{'a'}))) {
            atomics[step.space] += step.operation == Operation::Atomic ? std::popcount(step.lanes) : 0;
        }
        QTEST(atomics[Space::Global], "globalAtomics");
        QTEST(atomics[Space::Shared], "sharedAtomics");
    }

    void lanesKeepToTheirOwnBanks() {
        int steps = 0;
        for (const Step& step : trace("lanes", randomBytes(1024))) {
            if (step.operation == Operation::Atomic && step.space == Space::Shared) {
                ++steps;
                QCOMPARE(step.lanes, ~0U);
                QVERIFY(QString(step.site.file).endsWith("methods/lanes.cu"));
                for (unsigned lane = 0; lane < 32; ++lane) {
                    QCOMPARE(step.addresses[lane] / 4 % 32, lane);
                }
            }
        }
        QCOMPARE(steps, 32);
    }

    void lanesInStepLoseUpdates() { QCOMPARE(run(kernels::emulated::addWithoutAtomics, 32), 1U); }

    void aMissingBarrierShows() {
        for (std::uint64_t seed = 0; seed < 8; ++seed) {
            m_device.setSeed(seed);
            QCOMPARE(run(kernels::emulated::readNeighbourWarp, 128, true), 128U);
            QVERIFY(run(kernels::emulated::readNeighbourWarp, 128, false) < 128U);
        }
    }

    void divergedLanesRejoinAtEachTurn() {
        std::vector<int> active;
        m_device.setObserver([&](const Step& step) { active.push_back(std::popcount(step.lanes)); });
        QCOMPARE(run(kernels::emulated::divergeEachTurn, 32), 160U);
        QCOMPARE(active, (std::vector{32, 8, 32, 8, 32, 8, 32, 8}));
    }

    void faultsNameTheirLine() {
        VERIFY_CONTAINS(messageOf<KernelFault>([&] { run(kernels::emulated::overrun, 32); }), "emulator_test.cpp");
        VERIFY_CONTAINS(messageOf<KernelFault>([&] { run(kernels::emulated::waitApart, 64); }), "different places");
    }

    void reductionTakesAnyBlockAndTheLowestIndex() {
        for (const unsigned threads : {1, 5, 31, 32, 33, 100, 1000, 1024}) {
            QCOMPARE(run(kernels::emulated::findTallest, threads), std::min(threads - 1, 6U) * 10000 + threads - 1);
        }
    }

    void cleanup() { m_device.setObserver({}); }

private:
    /// On two blocks: of one warp, where the method lets that be set.
    std::vector<Step> trace(const QString& method, const Bytes& data) {
        std::vector<Step> steps;
        m_device.setObserver([&](const Step& step) { steps.push_back(step); });
        const CountSpec spec{SampleType::U8, 1, BinSpec::even(256, 0, 256), data.size(),
                             method == "trish" ? Settings{{"grid", 2}} : Settings{{"grid", 2}, {"block", 32}}};
        methodNamed(method.toStdString())
            .start(spec, &m_device)
            ->accumulate({data.data(), SampleType::U8, 1, data.size()});
        return steps;
    }

    /// One block, whose result is one counter.
    template <class Kernel, class... More>
    unsigned run(Kernel kernel, unsigned threads, More... more) {
        unsigned result = 0;
        kernels::emulated::launch(m_device, kernel, kernels::planLaunch(m_device.properties(), {threads, 1024}, 1),
                                  {&result, 1}, more...);
        return result;
    }

    EmulatedDevice m_device;
};

} // namespace warptally::tests

WARPTALLY_SUITE(emulator, EmulatorTest)
#include "emulator_test.moc"

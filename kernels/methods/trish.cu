// TRISH: 256 one-byte counters for each thread, and no atomics anywhere. After Brown and Snoeyink, InPar 2012.
//
// Before: per-thread counters stopped at 64 bins, and per-warp ones slowed down on equal samples.
// Now:    shared memory is 64 rows of 64 words, and thread t owns column t: four counters a word, all in its own bank.
//         No two threads ever write one word, so the time does not depend on the data.
// Beaten by: today's shared atomics. 16 KB for 64 threads leaves an SM mostly idle, and each add is a load and a store.
#include "kernels/device/private_counts.cuh"
#include "kernels/runtime/kernel_accumulator.cuh"

namespace warptally::kernels::WARPTALLY_BUILD::methods::trish {
namespace {

constexpr unsigned side = 64; ///< Threads in a block, rows, and words in a row.
constexpr unsigned batch = 4;
constexpr unsigned lowBytes = 0x00ff00ffU;

class Counters {
public:
    __device__ Counters() : m_words(sharedMemory<unsigned>()), m_column(m_words.as<unsigned>(threadIdx.x)) {
        clear(m_words, side * side); // Each thread clears its own column, so no barrier is needed.
    }

    __device__ void add(unsigned bin) const { m_column[bin / 4 * side] += 1U << bin % 4 * 8; }

    /// Works out rows and shifts for two bytes at once, as the 16-bit halves of a word.
    __device__ void addFourBytes(unsigned word) const {
#pragma unroll
        for (const unsigned pair : upTo(2)) {
            const unsigned rows = (word >> 8 * pair & 0x00fc00fcU) << 4;
            const unsigned shifts = (word >> 8 * pair & 0x00030003U) << 3;
            m_column[rows & 0xffffU] += 1U << (shifts & 0xffffU);
            m_column[rows >> 16] += 1U << (shifts >> 16);
        }
    }

    /// The whole block calls this before each round. It flushes first where the round could take a counter past 255.
    __device__ void makeRoom(unsigned samples) {
        if (m_sinceFlush + samples > 255) {
            flush();
        }
        m_sinceFlush += samples;
    }

    /// Thread t sums and clears row t, which holds bins 4t to 4t + 3.
    __device__ void flush() {
        __syncthreads();   // All have counted before any row is summed.
        unsigned even = 0; // Two 16-bit sums each, of at most 64 × 255.
        unsigned odd = 0;
#pragma unroll 8
        for (const unsigned i : upTo(side)) {
            const unsigned at = threadIdx.x * side + (threadIdx.x + i) % side; // Each starts in its own bank.
            const unsigned four = m_words[at];
            m_words[at] = 0;
            even += four & lowBytes;
            odd += four >> 8 & lowBytes;
        }
        m_sums = {m_sums.x + (even & 0xffffU), m_sums.y + (odd & 0xffffU), m_sums.z + (even >> 16),
                  m_sums.w + (odd >> 16)};
        m_sinceFlush = 0;
        __syncthreads(); // All rows are clear before anyone counts again.
    }

    __device__ uint4 sums() const {
        return m_sums;
    }

private:
    Span<unsigned> m_words;
    Span<unsigned> m_column;
    unsigned m_sinceFlush = 0;
    uint4 m_sums = {};
};

/// Each round, a thread loads `k` items, in batches of four, and counts them. An item holds `weight` samples.
template <class Load, class Add>
__device__ __forceinline__ void countRounds(Counters& counters, unsigned items, unsigned k, unsigned weight, Load load,
                                            Add add) {
    for (const unsigned first : Range(blockIdx.x * side * k, items, gridDim.x * side * k)) {
        counters.makeRoom(k * weight);
        const unsigned end = lesser(first + side * k, items);
        unsigned next = first + threadIdx.x;
#pragma unroll 2
        for (const unsigned i : Range(next, end - lesser(end, (batch - 1) * side), batch * side)) {
            const decltype(load(i)) loaded[batch] = {load(i), load(i + side), load(i + 2 * side), load(i + 3 * side)};
#pragma unroll
            for (const unsigned item : upTo(batch)) {
                add(loaded[item]);
            }
            next = i + batch * side;
        }
        for (const unsigned i : Range(next, end, side)) {
            add(load(i));
        }
    }
}

/// A block's partial histogram: 256 bins, then each thread's count of each kind of sample outside them.
constexpr unsigned partialLength = 256 + OutsideSlots * side;

template <class F>
__global__ void __launch_bounds__(side, 1)
    countChannel(Samples in, Bins bins, Span<unsigned> partials, unsigned k, unsigned channel) {
    using Word = typename F::Word;
    Counters counters;
    unsigned outside[OutsideSlots] = {};
    const auto addSample = [&](Word bits) {
        const unsigned slot = bins.cellInChannel<F>(bits);
        if (slot < bins.lookup.bins) {
            counters.add(slot);
            return;
        }
#pragma unroll
        for (const unsigned kind : upTo(OutsideSlots)) {
            outside[kind] += slot == bins.lookup.bins + kind ? 1 : 0;
        }
    };
    if constexpr (F::kind == LookupKind::ByValue && F::channels == 1) {
        countRounds(
            counters, in.vectors() * 4, k, 4, [&](unsigned i) { return in.quarterOfBytes(i); },
            [&](unsigned word) { counters.addFourBytes(word); });
        countRounds(
            counters, in.leftovers(), k, 1, [&](unsigned i) { return in.leftover<Word>(i).bits; }, addSample);
    } else {
        countRounds(
            counters, in.size() / bins.channels, k, 1,
            [&](unsigned i) { return in.sample<Word>(i * bins.channels + channel).bits; }, addSample);
    }
    counters.flush();

    const Span<unsigned> partial = partials.as<unsigned>(std::size_t{blockIdx.x} * partialLength);
    partial.as<uint4>()[threadIdx.x] = counters.sums();
#pragma unroll
    for (const unsigned kind : upTo(OutsideSlots)) {
        partial[256 + kind * side + threadIdx.x] = outside[kind];
    }
}

/// Adds up the rows of partial histograms. Each block takes 64 columns: 64 bins, or all of one kind outside them.
__global__ void __launch_bounds__(maxBlockThreads)
    sumRows(Span<unsigned> partials, unsigned rows, unsigned bins, Counts out) {
    const Span<unsigned> sums = sharedMemory<unsigned>();
    const unsigned column = blockIdx.x * side + threadIdx.x % side;
    unsigned sum = 0;
    for (const unsigned row : Range(threadIdx.x / side, rows, blockDim.x / side)) {
        sum += partials[row * partialLength + column];
    }
    sums[threadIdx.x] = sum;
    __syncthreads(); // Every share is stored before they are added.

    const bool isBin = column < 256;
    if (isBin ? threadIdx.x < side && column < bins : threadIdx.x == 0) {
        Count total = 0;
        for (const unsigned i : Range(threadIdx.x, blockDim.x, isBin ? side : 1)) {
            total += sums[i];
        }
        out[isBin ? column : bins + (column - 256) / side] += total; // No other thread has this counter.
    }
}

KernelAccumulator::Launcher prepare(KernelAccumulator& accumulator) {
    const Bins& bins = accumulator.bins();
    accumulator.requireAtMost(256, "bins", bins.lookup.bins);
    const unsigned k = accumulator.setting("k", 31);
    const auto kernel = accumulator.pick([]<class F>(F) { return &countChannel<F>; });
    const LaunchPlan plan = accumulator.plan(kernel, {.threads = side,
                                                      .sharedBytes = std::size_t{side} * side * sizeof(unsigned),
                                                      .samplesPerThread = std::uint64_t{4} * k * bins.channels,
                                                      .detail = "K = " + std::to_string(k)});
    const Span<unsigned> partials = accumulator.scratch<unsigned>(std::size_t{plan.grid} * partialLength);
    const unsigned sumThreads = plan.grid < 64 ? side : maxBlockThreads;
    LaunchPlan sumPlan = planFor(accumulator.device(), sumRows, {sumThreads, sumThreads * sizeof(unsigned)}, 1);
    sumPlan.grid = static_cast<unsigned>(256 / side + (bins.cellsPerChannel - bins.lookup.bins));
    return [=, &accumulator](const Samples& in) {
        for (unsigned channel = 0; channel < bins.channels; ++channel) {
            launch(accumulator.device(), kernel, plan, in, bins, partials, k, channel);
            launch(accumulator.device(), sumRows, sumPlan, partials, plan.grid, bins.lookup.bins,
                   accumulator.counts().as<Count>(std::size_t{channel} * bins.slotsPerChannel));
        }
    };
}

} // namespace

KernelMethod method() {
    return {{"trish",
             "One-byte counters for each thread, and no atomics. At most 256 bins.",
             {{"k", "Words that a thread takes each round", 1, 63}, gridParameter()}},
            startWith<prepare>};
}

} // namespace warptally::kernels::WARPTALLY_BUILD::methods::trish

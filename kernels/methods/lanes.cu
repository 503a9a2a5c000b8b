// Lanes: a copy of the histogram for each lane, interleaved so that each lane keeps to its own bank.
//
// Before: shared memory has 32 banks, and 32 lanes with random bins put three or four into the busiest one, which
//         serves them in turn.
// Now:    counter `cell * 32 + lane` is in bank `lane` whatever the cell, so every atomic takes one pass, on any data.
// Beaten by: many bins. Copies are halved until they fit, and with one copy this is `shared` again.
#include "kernels/device/private_counts.cuh"
#include "kernels/device/streaming.cuh"
#include "kernels/runtime/kernel_accumulator.cuh"

#include <bit>

namespace warptally::kernels::WARPTALLY_BUILD::methods::lanes {
namespace {

/// The whole block copies a table to `target`, and moves that on. A barrier must follow.
template <class T>
__device__ __forceinline__ Span<const T> stage(const Span<const T>& table, Span<uint4>& target) {
    const Span<const unsigned> words = table.template as<const unsigned>();
    const Span<unsigned> copy = target.as<unsigned>();
#pragma unroll 8
    for (const unsigned i : blockStride(static_cast<unsigned>(words.size))) {
        copy[i] = static_cast<unsigned>(words[i]);
    }
    target = target.as<uint4>((words.size + 3) / 4);
    return {copy.as<const T>().data, table.size};
}

/// `copies` is a power of two. With `Staged`, the lookup's tables are in shared memory too.
template <class F, unsigned Batch = 2, bool Staged = false>
__global__ void __launch_bounds__(maxBlockThreads, 1)
    countLanes(Samples in, Bins bins, Counts out, unsigned copies, LateReset reset) {
    reset.zero(out);
    VectorStream<F, Batch> stream(in, shareInGrid(in)); // The first loads travel while the counters are cleared.
    const Span<unsigned> counters = sharedMemory<unsigned>();
    const unsigned quads = (bins.cells * copies + 3) / 4;
    clear(counters.as<uint4>(), quads);
    if constexpr (Staged) {
        Span<uint4> spare = counters.as<uint4>(4 * quads);
        bins.hints = stage(bins.hints, spare);
        bins.starts = stage(bins.starts, spare);
    }
    __syncthreads(); // Cleared before anyone counts.
    reset.announce();

    // Places are in bytes, which saves a multiplication for each sample.
    stream.forEachPlace(bins, (threadIdx.x & (copies - 1)) * 4, copies * 4,
                        [&](unsigned place) { atomicAdd(&sharedMemory<std::byte>().as<unsigned>(place)[0], 1U); });
    reset.await();
    __syncthreads(); // Complete before it is merged.

    for (const unsigned cell : blockStride(static_cast<unsigned>(roundUp(bins.cells, warpLanes)))) {
        unsigned sum = 0;
#pragma unroll 16
        for (const unsigned copy : upTo(cell < bins.cells ? copies : 0)) {
            // Each thread starts at another copy, or all would read one bank.
            sum += counters[cell * copies + ((cell + copy) & (copies - 1))];
        }
        addNeighboursToResult(out, bins, cell, sum);
    }
}

struct Layout {
    unsigned copies;
    std::size_t stagedBytes; ///< Zero where the tables stay in global memory.
};

Layout layoutFor(const DeviceProperties& device, const Lookup& lookup, std::size_t cells, std::size_t hints) {
    const std::size_t copyBytes = cells * sizeof(unsigned);
    const bool searches = lookup.kind == LookupKind::Search && lookup.encoding.bytes >= 4;
    std::size_t staged =
        searches || lookup.kind == LookupKind::Table ? roundUp(hints * sizeof(unsigned), vectorBytes) : 0;
    staged += searches ? roundUp((lookup.lastBin + 1ULL) * lookup.encoding.bytes, vectorBytes) : 0;
    staged = staged + roundUp(copyBytes, vectorBytes) <= device.sharedPerBlock ? staged : 0;
    // An SM splits one memory between shared counters and its L1 cache, where loads in flight need room too.
    const std::size_t room = lesser(device.sharedPerBlock, device.sharedPerSm * (staged == 0 ? 40 : 51) / 60);
    const std::size_t fitting = (room - lesser(room, staged)) / copyBytes;
    return {std::bit_floor(static_cast<unsigned>(std::clamp<std::size_t>(fitting, 1, warpLanes))), staged};
}

auto kernelFor(const KernelAccumulator& accumulator, bool staged) {
    using enum LookupKind;
    using Bytes = SampleTraits<std::uint8_t, ByValue, 1>;
    if (staged) {
        const unsigned bytes = accumulator.bins().lookup.encoding.bytes;
        return bytes == 2   ? &countLanes<SampleTraits<std::uint16_t, Table>, 2, true>
               : bytes == 4 ? &countLanes<SampleTraits<std::uint32_t, Search>, 2, true>
                            : &countLanes<SampleTraits<std::uint64_t, Search>, 2, true>;
    }
    if (accumulator.fits<Bytes>() && accumulator.samplesAtOnce() > 64 << 20) {
        return &countLanes<Bytes, 3>; // On an H100 this reads 1% faster, but starts later.
    }
    return accumulator.pick<SampleTraits<std::uint8_t, ByValue, 3>, SampleTraits<std::uint8_t, ByValue, 4>,
                            SampleTraits<std::uint16_t, Even>, SampleTraits<std::uint32_t, Even>,
                            SampleTraits<std::uint64_t, Even>, SampleTraits<std::uint32_t, GuessF32>>(
        []<class F>(F) { // Bytes are never looked up.
            return &countLanes<
                std::conditional_t<sizeof(typename F::Word) == 1, SampleTraits<std::uint8_t, ByValue, F::channels>, F>>;
        });
}

KernelAccumulator::Launcher prepare(KernelAccumulator& accumulator) {
    const Bins& bins = accumulator.bins();
    const Layout layout = layoutFor(accumulator.device().properties(), bins.lookup, bins.cells, bins.hints.size);
    const unsigned copies = accumulator.setting("copies", layout.copies);
    const auto kernel = kernelFor(accumulator, layout.stagedBytes != 0);
    const LaunchPlan plan = accumulator.plan(
        kernel,
        {.sharedBytes = roundUp(std::size_t{copies} * bins.cells * sizeof(unsigned), vectorBytes) + layout.stagedBytes,
         .samplesPerThread = 2 * accumulator.samplesPerVector(),
         .gridMultiple =
             bins.channels == 3 && bins.lookup.encoding.bytes > 1 && accumulator.samplesAtOnce() > 1 << 20 ? 3U : 1,
         .detail = copiesText(copies)});
    accumulator.resetInKernel(LateReset::mostSlots);
    return [=, &accumulator](const Samples& in) {
        launch(accumulator.device(), kernel, plan, in, accumulator.bins(), accumulator.counts(), copies,
               accumulator.takeReset());
    };
}

/// Infinite where not even one copy fits.
double secondsWith(const Lookup& lookup, std::size_t hints, const DeviceProperties& device, const CountSpec& spec) {
    const std::uint64_t cells = spec.cells(lookup);
    const Layout layout = layoutFor(device, lookup, cells, hints);
    if (cells * sizeof(unsigned) > device.sharedPerBlock ||
        (lookup.kind == LookupKind::Table && layout.stagedBytes == 0)) {
        return HUGE_VAL;
    }
    SampleWork work = workOf(device, lookup, layout.stagedBytes != 0);
    work.instructions += 4;
    work.passes += layout.copies >= warpLanes / 2 ? 2 : 3.4;
    // Each block merges with an atomic for each cell that it has met.
    const auto merged = static_cast<double>(lesser(cells * device.smCount, spec.samplesAtOnce));
    return 4e-6 + 4.5e-12 * merged + 20e-12 * static_cast<double>(layout.stagedBytes) +
           work.seconds() * static_cast<double>(spec.samplesAtOnce);
}

/// Bytes are counted by value. For 16 bits, a table of every value may be quicker than any arithmetic.
std::pair<LookupKind, double> quickestKind(const DeviceProperties& device, const CountSpec& spec) {
    Lookup other = spec.lookup().lookup;
    other.kind = other.encoding.bytes == 1 ? LookupKind::ByValue : LookupKind::Table;
    other.values = 256;
    const double own = other.encoding.bytes == 1
                           ? HUGE_VAL
                           : secondsWith(spec.lookup().lookup, spec.lookup().hints.size(), device, spec);
    const double others = other.encoding.bytes > 2 ? HUGE_VAL : secondsWith(other, 1 << 15, device, spec);
    return others < own || other.encoding.bytes == 1 ? std::pair(other.kind, others)
                                                     : std::pair(spec.lookup().lookup.kind, own);
}

LookupPlan lookup(const CountSpec& spec, const DeviceProperties& device) {
    const LookupKind kind = quickestKind(device, spec).first;
    return kind == LookupKind::Table     ? planTableLookup(spec.thresholds)
           : kind == LookupKind::ByValue ? planLookup(spec.thresholds, true)
                                         : spec.lookup();
}

std::optional<Estimate> estimate(const DeviceProperties& device, const CountSpec& spec) {
    const double seconds = quickestKind(device, spec).second;
    return std::isinf(seconds) ? std::nullopt : std::optional(Estimate{seconds, "The counters fit in shared memory."});
}

} // namespace

KernelMethod method() {
    return {{"lanes",
             "Interleaved copies in shared memory, so that each lane keeps to its own bank.",
             {{"copies", "Copies of the histogram in a block: a power of two", 1, warpLanes, 1, true},
              gridParameter(),
              blockParameter()}},
            startWith<prepare, lookup>,
            estimate};
}

} // namespace warptally::kernels::WARPTALLY_BUILD::methods::lanes

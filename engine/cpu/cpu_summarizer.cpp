// Summaries on all cores, in blocks that stay in cache between passes. Blocks are merged in order, so results repeat.
#include "engine/core/parallel.h"
#include "engine/cpu/cpu_methods.h"
#include "engine/cpu/simd.h"

namespace warptally {
namespace {

using kernels::Encoding;
using kernels::Extremes;

/// Sample `i` goes to lane `i % lanes`, so each lane has one channel.
std::size_t lanesFor(const SampleView& run) {
    return std::size_t{run.channels} * (run.channels <= 16 ? 256 / bytesOf(run.type) : 1);
}

/// The least distances of keys from three points, for each of some lanes. A key on the wrong side of a point wraps to a
/// huge distance, so NaN and infinities need no branch, and the loop vectorises.
template <class Word>
struct Distances {
    std::vector<Word> aboveFirst;
    std::vector<Word> belowLast;
    std::vector<Word> aboveZero;

    Distances(const SampleView& run, const Encoding encoding, std::size_t lanes)
        : aboveFirst(lanes, ~Word{0}), belowLast(aboveFirst), aboveZero(aboveFirst) {
        const kernels::Skipped skipped = skippedIn(run);
        withSimd(bestSimd(), [&, this] {
            for (std::size_t done = 0; done < run.samples(); done += lanes) {
                const std::byte* const data = run.data + done * sizeof(Word);
                const std::size_t count = std::min(lanes, run.samples() - done);
                skipped.exists
                    ? lower<true>(data, count, encoding, skipped.rank, aboveFirst.data(), belowLast.data(),
                                  aboveZero.data())
                    : lower<false>(data, count, encoding, 0, aboveFirst.data(), belowLast.data(), aboveZero.data());
            }
        });
    }

    template <bool Skips>
    static void lower(const std::byte* __restrict data, std::size_t count, const Encoding encoding, Word skippedKey,
                      Word* __restrict first, Word* __restrict last, Word* __restrict zero) {
        for (std::size_t i = 0; i < count; ++i) {
            const Word key = encoding.rankOf(wordAt<Word>(data, i));
            const auto far = static_cast<Word>(Skips && key == skippedKey ? ~Word{0} : 0);
            first[i] = lesser(first[i], static_cast<Word>((key - static_cast<Word>(encoding.firstFinite)) | far));
            last[i] = lesser(last[i], static_cast<Word>((static_cast<Word>(encoding.lastFinite) - key) | far));
            zero[i] = lesser(zero[i], static_cast<Word>((key - static_cast<Word>(encoding.zeroKey() + 1)) | far));
        }
    }
};

/// The keys of each channel's extremes. Their indexes are zero, which says only that they exist.
template <class Word>
std::vector<Extremes> extremeKeys(const SampleView& run) {
    const Encoding& encoding = encodingOf(run.type);
    const std::size_t lanes = lanesFor(run);
    const Distances<Word> distances(run, encoding, lanes);
    std::vector<Extremes> extremes(run.channels);
    for (std::size_t lane = 0; lane < std::min<std::size_t>(lanes, run.samples()); ++lane) {
        Extremes found;
        // In a lane with nothing to count, both distances are huge, and the least key would be above the greatest.
        if (const std::uint64_t span = encoding.lastFinite - encoding.firstFinite;
            distances.aboveFirst[lane] <= span && distances.belowLast[lane] <= span - distances.aboveFirst[lane]) {
            found.min = {encoding.firstFinite + distances.aboveFirst[lane], 0};
            found.max = {encoding.lastFinite - distances.belowLast[lane], 0};
        }
        if (distances.aboveZero[lane] < encoding.lastFinite - encoding.zeroKey()) {
            found.minPositive = {encoding.zeroKey() + 1 + distances.aboveZero[lane], 0};
        }
        extremes[lane % run.channels] = Extremes::merged(extremes[lane % run.channels], found);
    }
    return extremes;
}

/// kernels::Deviations for each of some lanes, in arrays that vectorise.
template <class Word>
struct LaneDeviations {
    std::vector<std::uint64_t> keys;
    std::vector<double> scaled;
    std::vector<double> scales;
    std::vector<double> counts;
    std::vector<double> sums;
    std::vector<double> squares;

    LaneDeviations(const SampleView& run, const std::vector<kernels::Pivot>& pivots)
        : counts(lanesFor(run)), sums(counts), squares(counts) {
        for (std::size_t lane = 0; lane < counts.size(); ++lane) {
            keys.push_back(pivots[lane % run.channels].key);
            scaled.push_back(pivots[lane % run.channels].scaled);
            scales.push_back(pivots[lane % run.channels].scale);
        }
        const kernels::Skipped skipped = skippedIn(run);
        withSimd(bestSimd(), [&, this] {
            for (std::size_t done = 0; done < run.samples(); done += counts.size()) {
                const std::byte* const data = run.data + done * sizeof(Word);
                const std::size_t size = std::min(counts.size(), run.samples() - done);
                const auto addAll = [&](auto skips, auto isNarrowInteger) {
                    add<skips, isNarrowInteger>(data, size, encodingOf(run.type), skipped.rank, counts.data(),
                                                sums.data(), squares.data());
                };
                const auto addAs = [&](auto skips) {
                    sizeof(Word) > 4 || isFloat(run.type) ? addAll(skips, std::false_type())
                                                          : addAll(skips, std::true_type());
                };
                skipped.exists ? addAs(std::true_type()) : addAs(std::false_type());
            }
        });
    }

    /// A key of up to 32 bits, less 2³¹. AVX2 converts only signed integers of that size.
    static double centered(std::uint64_t key) { return static_cast<std::int32_t>(key ^ 0x8000'0000); }

    template <bool Skips, bool IsNarrowInteger>
    void add(const std::byte* data, std::size_t size, const Encoding encoding, Word skippedKey,
             double* __restrict count, double* __restrict sum, double* __restrict square) const {
        for (std::size_t i = 0; i < size; ++i) {
            const Word bits = wordAt<Word>(data, i);
            const bool finite = static_cast<Word>(encoding.keyOf(bits) - static_cast<Word>(encoding.firstFinite)) <=
                                static_cast<Word>(encoding.lastFinite - encoding.firstFinite);
            const double any = IsNarrowInteger
                                   ? centered(encoding.keyOf(bits)) - centered(keys[i])
                                   : kernels::Pivot{keys[i], scaled[i], scales[i]}.deviationOf(encoding, bits);
            const bool kept = finite & (!Skips || encoding.rankOf(bits) != skippedKey);
            const double deviation = kept ? any : 0;
            count[i] += kept ? 1 : 0;
            sum[i] += deviation;
            square[i] += deviation * deviation;
        }
    }

    kernels::Deviations of(std::size_t channel, std::size_t channels) const {
        kernels::Deviations all;
        for (std::size_t lane = channel; lane < counts.size(); lane += channels) {
            all =
                kernels::Deviations::merged(all, {static_cast<std::uint64_t>(counts[lane]), sums[lane], squares[lane]});
        }
        return all;
    }
};

template <class Word>
std::vector<Summary> summarizeBlock(const SampleView& block, bool moments) {
    std::vector<Summary> summaries;
    std::vector<kernels::Pivot> pivots;
    for (const Extremes& extremes : extremeKeys<Word>(block)) {
        summaries.push_back(summaryOf(block.type, extremes));
        pivots.push_back(pivotFor(block.type, extremes));
    }
    if (moments) {
        const LaneDeviations<Word> deviations(block, pivots);
        for (unsigned channel = 0; channel < block.channels; ++channel) {
            setMoments(summaries[channel], block.type, pivots[channel], deviations.of(channel, block.channels));
        }
    }
    return summaries;
}

/// Gathers each channel's samples that are not flagged.
template <class Word>
std::vector<Summary> summarizeFlagged(const SampleView& block, bool moments) {
    std::vector<Summary> summaries;
    std::vector<Word> kept(block.width);
    for (unsigned channel = 0; channel < block.channels; ++channel) {
        std::uint64_t count = 0;
        for (std::uint64_t sample = channel; sample < block.samples(); sample += block.channels) {
            kept[count] = wordAt<Word>(block.data, sample);
            count += 1 - block.flags[sample];
        }
        summaries.push_back(
            summarizeBlock<Word>({reinterpret_cast<const std::byte*>(kept.data()), block.type, 1, count}, moments)
                .front());
    }
    return summaries;
}

std::uint64_t rankOfValue(SampleType type, Value value) {
    const std::uint64_t zeroKey = encodingOf(type).zeroKey();
    if (!isFloat(type) || value == 0) {
        return static_cast<std::uint64_t>(value + zeroKey);
    }
    return firstKeyFrom(type, static_cast<double>(value)).value_or(zeroKey);
}

/// Moves an extreme's index from the start of its block to the sample itself.
void locate(const SampleView& run, unsigned channel, std::optional<Extreme>& extreme) {
    if (!extreme) {
        return;
    }
    kernels::withWord(bytesOf(run.type), [&]<class Word>(Word) {
        const Encoding encoding = encodingOf(run.type);
        const auto key = static_cast<Word>(rankOfValue(run.type, extreme->value));
        // Stretches that lack the key in every channel are passed over with vector instructions, where channels are
        // few.
        constexpr std::uint64_t stretch = 256;
        for (Word seen = run.channels > 16 ? 1 : 0; seen == 0 && extreme->index + stretch < run.width;
             extreme->index += seen == 0 ? stretch : 0) {
            const SampleView part = run.run(extreme->index, stretch);
            for (std::size_t i = 0; i < part.samples(); ++i) {
                seen |= encoding.rankOf(wordAt<Word>(part.data, i)) == key ? 1 : 0;
            }
        }
        for (std::uint64_t sample = extreme->index * run.channels + channel;
             encoding.rankOf(wordAt<Word>(run.data, sample)) != key || (run.flags != nullptr && run.flags[sample] != 0);
             sample += run.channels) {
            ++extreme->index;
        }
    });
}

class CpuSummarizer final : public Summarizer {
public:
    std::vector<Summary> summarize(const SampleView& run, bool moments) override {
        constexpr std::uint64_t blockBytes = 256 << 10;
        const std::uint64_t blockPixels = divideUp(blockBytes, run.pixelBytes());
        std::vector<std::vector<Summary>> blocks(divideUp(run.width, blockPixels));
        parallelFor(blocks.size(), [&](std::size_t block, unsigned /*worker*/) {
            blocks[block] = kernels::withWord(bytesOf(run.type), [&]<class Word>(Word) {
                return (run.flags != nullptr
                            ? summarizeFlagged<Word>
                            : summarizeBlock<Word>)(run.run(block * blockPixels, blockPixels), moments);
            });
        });
        std::vector<Summary> summaries(run.channels);
        for (unsigned channel = 0; channel < run.channels; ++channel) {
            for (std::size_t block = 0; block < blocks.size(); ++block) {
                summaries[channel].append(blocks[block][channel], block * blockPixels);
            }
            locate(run, channel, summaries[channel].min);
            locate(run, channel, summaries[channel].max);
        }
        return summaries;
    }
};

} // namespace

std::unique_ptr<Summarizer> cpuSummarizer() {
    return std::make_unique<CpuSummarizer>();
}

} // namespace warptally

// Summaries on all cores, in blocks that stay in cache between passes. Blocks are merged in order, so results repeat.
#include "engine/core/parallel.h"
#include "engine/cpu/cpu_methods.h"

#include <cstring>

namespace warptally {
namespace {

using kernels::Encoding;
using kernels::Extremes;

template <class Word>
Word wordAt(const SampleView& run, std::size_t index) {
    Word word;
    std::memcpy(&word, run.data + index * sizeof word, sizeof word);
    return word;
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
        for (std::size_t done = 0; done < run.samples(); done += lanes) {
            lower(run.data + done * sizeof(Word), std::min(lanes, run.samples() - done), encoding, aboveFirst.data(),
                  belowLast.data(), aboveZero.data());
        }
    }

    static void lower(const std::byte* __restrict data, std::size_t count, const Encoding encoding,
                      Word* __restrict first, Word* __restrict last, Word* __restrict zero) {
        for (std::size_t i = 0; i < count; ++i) {
            Word bits;
            std::memcpy(&bits, data + i * sizeof bits, sizeof bits);
            const Word key = encoding.rankOf(bits);
            first[i] = lesser(first[i], static_cast<Word>(key - static_cast<Word>(encoding.firstFinite)));
            last[i] = lesser(last[i], static_cast<Word>(static_cast<Word>(encoding.lastFinite) - key));
            zero[i] = lesser(zero[i], static_cast<Word>(key - static_cast<Word>(encoding.zeroKey() + 1)));
        }
    }
};

/// The keys of each channel's extremes. Their indexes are zero, which says only that they exist.
template <class Word>
std::vector<Extremes> extremeKeys(const SampleView& run) {
    const Encoding& encoding = encodingOf(run.type);
    const std::size_t lanes = run.channels * (run.channels <= 16 ? 256 / sizeof(Word) : 1);
    const Distances<Word> distances(run, encoding, lanes);
    std::vector<Extremes> extremes(run.channels);
    for (std::size_t lane = 0; lane < std::min<std::size_t>(lanes, run.samples()); ++lane) {
        Extremes found;
        if (distances.aboveFirst[lane] <= encoding.lastFinite - encoding.firstFinite) {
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

template <class Word>
std::vector<Summary> summarizeBlock(const SampleView& block, bool moments) {
    const Encoding encoding = encodingOf(block.type);
    std::vector<Summary> summaries;
    for (const Extremes& extremes : extremeKeys<Word>(block)) {
        const std::size_t channel = summaries.size();
        Summary& summary = summaries.emplace_back(summaryOf(block.type, extremes));
        if (moments) {
            const kernels::Pivot pivot = pivotFor(block.type, extremes);
            kernels::Deviations deviations;
            for (std::size_t i = channel, end = block.samples(); i < end; i += block.channels) {
                deviations.add(encoding, pivot, wordAt<Word>(block, i));
            }
            setMoments(summary, block.type, pivot, deviations);
        }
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
        while (encoding.rankOf(wordAt<Word>(run, extreme->index * run.channels + channel)) != key) {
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
                return summarizeBlock<Word>(run.run(block * blockPixels, blockPixels), moments);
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

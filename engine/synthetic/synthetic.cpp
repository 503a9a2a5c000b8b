#include "engine/synthetic/synthetic.h"

#include "engine/core/choice_named.h"
#include "engine/core/parallel.h"
#include "engine/core/wording.h"
#include "kernels/device/synthetic.h"

#include <fmt/format.h>

namespace warptally {
namespace {

class SyntheticDataset final : public Dataset {
public:
    SyntheticDataset(DatasetInfo description, const kernels::Recipe& recipe)
        : Dataset(std::move(description)), m_recipe(recipe) {}

    const kernels::Recipe* recipe() const override { return &m_recipe; }

    void read(std::uint64_t first, std::uint64_t count, std::byte* target) override {
        const std::uint64_t firstSample = first * info().channelCount();
        parallelPieces(count * info().channelCount(), 32 << 10, [&](std::uint64_t start, std::uint64_t size) {
            kernels::withWord(m_recipe.encoding.bytes, [&, recipe = m_recipe]<class Word>(Word word) {
                for (std::uint64_t i = start; i < start + size; ++i) {
                    word = static_cast<Word>(kernels::syntheticSample(recipe, firstSample + i));
                    std::memcpy(target + i * sizeof word, &word, sizeof word);
                }
            });
        });
    }

private:
    kernels::Recipe m_recipe;
};

} // namespace

std::string_view nameOf(Distribution distribution) {
    constexpr std::array names{"uniform", "constant", "normal", "zipf",   "hot90", "runs", "ramp",
                               "image",   "darts",    "sorted", "binary", "flat",  "relu"};
    return names.at(static_cast<std::size_t>(distribution));
}

std::string_view nameOf(Generator generator) {
    return generator == Generator::Threefry2x64 ? "threefry2x64" : "threefry2x32";
}

Distribution distributionNamed(std::string_view name) {
    return choiceNamed(allDistributions, name, Option::Distribution, [](Distribution each) { return nameOf(each); });
}

Generator generatorNamed(std::string_view name) {
    return choiceNamed(std::array{Generator::Threefry2x64, Generator::Threefry2x32}, name, Option::Generator,
                       [](Generator each) { return nameOf(each); });
}

std::uint64_t largestAlphabet(SampleType type) {
    const kernels::Encoding& encoding = encodingOf(type);
    if (encoding.isFloat()) {
        return std::uint64_t{2} << encoding.mantissaBits;
    }
    return type == SampleType::U64 ? encoding.lastFinite : encoding.lastFinite - encoding.zeroKey() + 1;
}

Interval rangeOf(const Synthetic& synthetic) {
    if (synthetic.alphabet != 0) {
        return {0, static_cast<double>(synthetic.alphabet)};
    }
    if (isFloat(synthetic.type)) {
        return {0, synthetic.distribution == Distribution::Darts ? 2.0 : 1.0};
    }
    return {static_cast<double>(valueOfKey(synthetic.type, 0)),
            static_cast<double>(valueOfKey(synthetic.type, encodingOf(synthetic.type).lastFinite) + 1)};
}

BinOptions naturalBins(const Synthetic& synthetic) {
    return {synthetic.alphabet != 0 && synthetic.alphabet <= maxBins ? synthetic.alphabet : 256, rangeOf(synthetic)};
}

std::unique_ptr<Dataset> openSynthetic(const Synthetic& synthetic) {
    constexpr std::uint64_t mostSamples = std::uint64_t{1} << 50;
    if (synthetic.alphabet > largestAlphabet(synthetic.type)) {
        throw UsageError(Option::Alphabet,
                         fmt::format("{} holds at most {} symbols exactly. Use a wider type.", nameOf(synthetic.type),
                                     grouped(largestAlphabet(synthetic.type))));
    }
    if (synthetic.samples > mostSamples) {
        throw UsageError(Option::Samples, fmt::format("there can be at most {}.", grouped(mostSamples)));
    }
    if (synthetic.channels < 1 || synthetic.channels > 4) {
        throw UsageError(Option::ChannelCount, "synthetic data has from 1 to 4.");
    }
    DatasetInfo info{fmt::format("{} {}", nameOf(synthetic.distribution), nameOf(synthetic.type)),
                     "synthetic",
                     synthetic.type,
                     {ChannelRole::Unnamed},
                     synthetic.samples / synthetic.channels};
    if (synthetic.channels > 1) {
        info.channels = colorChannels(synthetic.channels);
    } else if (synthetic.distribution == Distribution::Image && synthetic.samples % kernels::syntheticImageWidth == 0) {
        info.width = kernels::syntheticImageWidth;
        info.height = synthetic.samples / info.width;
        info.content = Content::Picture;
    }
    addPixelAxes(info);
    return std::make_unique<SyntheticDataset>(
        std::move(info), kernels::Recipe{synthetic.distribution, synthetic.generator, encodingOf(synthetic.type),
                                         synthetic.alphabet, synthetic.seed, synthetic.channels,
                                         ~std::uint64_t{0} / std::max<std::uint64_t>(synthetic.samples, 1)});
}

} // namespace warptally

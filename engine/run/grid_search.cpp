#include "engine/run/grid_search.h"

#include "engine/core/errors.h"
#include "engine/dataset/read_cache.h"

#include <cmath>

namespace warptally {
namespace {

/// Adds the samples that count from `places` places, until there are enough. Of equal neighbours it takes one.
void gather(Dataset& dataset, std::optional<unsigned> channel, std::uint64_t places, std::vector<double>& samples,
            const std::stop_token& stop) {
    const DatasetInfo& info = dataset.info();
    const std::uint64_t each = divideUp(4096, info.channelCount());
    // A reader that can only go forward would decode all that lies between the places.
    const bool jumps = dataset.readsAnywhere() || dataset.granule() > 1;
    const std::uint64_t stride = jumps ? std::max(info.pixels / places, each) : each;
    ReadBuffer buffer(dataset, each);
    for (std::uint64_t place = 0; place < places && place * stride < info.pixels && samples.size() < 65'536; ++place) {
        throwIfStopped(stop);
        const SampleView run = buffer.read(place * stride, std::min(each, info.pixels - place * stride));
        kernels::withWord(bytesOf(run.type), [&]<class Word>(Word) {
            const std::uint64_t step = channel ? run.channels : 1;
            for (std::uint64_t i = channel.value_or(0); i < run.samples(); i += step) {
                if (i >= step && run.flags == nullptr &&
                    wordAt<Word>(run.data, i) == wordAt<Word>(run.data, i - step)) {
                    continue;
                }
                const auto value = static_cast<double>(valueAt(run.type, run.data + i * sizeof(Word)));
                if (std::isfinite(value) && !run.isLeftOut<Word>(i, encodingOf(run.type))) {
                    samples.push_back(value);
                }
            }
        });
    }
}

} // namespace

ValueGrid findGrid(Dataset& dataset, std::optional<unsigned> channel, const std::stop_token& stop) {
    const SampleType type = dataset.info().type;
    if (bytesOf(type) == 1) {
        return {.step = 1};
    }
    std::vector<double> samples;
    gather(dataset, channel, 1, samples, stop);
    if (const std::optional<ValueGrid> grid = finestGridOf(samples, type)) {
        return *grid;
    }
    samples.clear();
    gather(dataset, channel, 16, samples, stop);
    if (std::ranges::adjacent_find(samples, std::not_equal_to()) == samples.end()) { // Most of it is background.
        gather(dataset, channel, 1024, samples, stop);
    }
    return gridOf(std::move(samples), type);
}

} // namespace warptally

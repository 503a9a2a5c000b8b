#include "engine/run/grid_search.h"

#include "engine/core/errors.h"
#include "engine/dataset/read_cache.h"

#include <cmath>

namespace warptally {

ValueGrid findGrid(Dataset& dataset, std::optional<unsigned> channel, const std::stop_token& stop) {
    const DatasetInfo& info = dataset.info();
    if (bytesOf(info.type) == 1) {
        return {.step = 1};
    }
    constexpr std::uint64_t places = 16;
    const std::uint64_t each = divideUp(4096, info.channelCount());
    // A reader that can only go forward would decode all that lies between the places.
    const bool jumps = dataset.readsAnywhere() || dataset.granule() > 1;
    const std::uint64_t stride = jumps ? std::max(info.pixels / places, each) : each;
    ReadBuffer buffer(dataset, each);
    std::vector<double> samples;
    for (std::uint64_t place = 0; place < places && place * stride < info.pixels; ++place) {
        throwIfStopped(stop);
        const SampleView run = buffer.read(place * stride, std::min(each, info.pixels - place * stride));
        kernels::withWord(bytesOf(run.type), [&]<class Word>(Word) {
            for (std::uint64_t i = channel.value_or(0); i < run.samples(); i += channel ? run.channels : 1) {
                const auto value = static_cast<double>(valueAt(run.type, run.data + i * sizeof(Word)));
                if (std::isfinite(value) && !run.isLeftOut<Word>(i, encodingOf(run.type))) {
                    samples.push_back(value);
                }
            }
        });
        if (const std::optional<ValueGrid> grid = place == 0 ? finestGridOf(samples, info.type) : std::nullopt) {
            return *grid;
        }
    }
    return gridOf(std::move(samples), info.type);
}

} // namespace warptally

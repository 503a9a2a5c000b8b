#include "engine/inspect/thumbnail.h"

#include "engine/core/errors.h"
#include "engine/dataset/read_cache.h"

#include <cmath>

namespace warptally {

Thumbnail readThumbnail(const std::shared_ptr<Dataset>& page, const Grid& grid, const std::vector<unsigned>& channels,
                        const Subset& subset, const std::stop_token& stop) {
    // With luma the preview still shows the colours, but the luma decides which pixels are left out.
    const std::shared_ptr<Dataset> shown =
        openSubset(page, {grid.area, false, subset.luma ? Ignored{} : subset.ignored});
    const std::shared_ptr<Dataset> luma = subset.luma ? openSubset(page, {grid.area, true, subset.ignored}) : shown;
    const SampleType type = page->info().type;
    const unsigned bytes = bytesOf(type);
    const auto isLeftOut = [](const SampleView& pixel, unsigned channel) {
        return pixel.leftOut.any() && kernels::withWord(bytesOf(pixel.type), [&]<class Word>(Word) {
                   return pixel.isLeftOut<Word>(channel, encodingOf(pixel.type));
               });
    };
    Thumbnail thumbnail{grid, channels, 0, {}};
    thumbnail.samples.reserve(grid.columns() * grid.rows() * channels.size());
    const std::uint64_t cached = std::min(grid.area.width, divideUp(4 * mebibyte, page->info().pixelBytes()));
    ReadCache cache(*shown, cached);
    ReadCache lumaCache(*luma, cached);
    bool needsOrigin = bytes > 2 && type != SampleType::F32;
    for (std::uint64_t y = 0; y < grid.area.height; y += grid.step) {
        throwIfStopped(stop);
        for (std::uint64_t x = 0; x < grid.area.width; x += grid.step) {
            const SampleView pixel = cache.run(y * grid.area.width + x, 1);
            const bool lacksLuma =
                subset.luma && luma->info().leftOut.any() && isLeftOut(lumaCache.run(y * grid.area.width + x, 1), 0);
            bool lacksAll = true;
            for (const unsigned channel : channels) {
                const bool lacks = lacksLuma || isLeftOut(pixel, channel);
                const Value sample = lacks ? NAN : valueAt(type, pixel.data + channel * bytes);
                if (needsOrigin && std::abs(sample) < 1e20) { // Beyond that it is a mark for "no data".
                    thumbnail.origin = static_cast<double>(sample);
                    needsOrigin = false;
                }
                thumbnail.samples.push_back(static_cast<float>(sample - thumbnail.origin));
                lacksAll =
                    lacksAll &&
                    (lacks || (channels.size() == 4 && page->info().channels[channel].role == ChannelRole::Alpha));
            }
            thumbnail.leftOut.push_back(lacksAll ? 1 : 0);
            thumbnail.anyLeftOut |= lacksAll;
        }
    }
    return thumbnail;
}

} // namespace warptally

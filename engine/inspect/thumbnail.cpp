#include "engine/inspect/thumbnail.h"

#include "engine/core/errors.h"
#include "engine/dataset/read_cache.h"

#include <cmath>

namespace warptally {

Thumbnail readThumbnail(const std::shared_ptr<Dataset>& page, const Grid& grid, const std::vector<unsigned>& channels,
                        const std::stop_token& stop) {
    const std::shared_ptr<Dataset> dataset = openSubset(page, {grid.area});
    const SampleType type = page->info().type;
    const unsigned bytes = bytesOf(type);
    Thumbnail thumbnail{grid, channels, 0, {}};
    thumbnail.samples.reserve(grid.columns() * grid.rows() * channels.size());
    ReadCache cache(*dataset, std::min(grid.area.width, divideUp(4 * mebibyte, page->info().pixelBytes())));
    for (std::uint64_t y = 0; y < grid.area.height; y += grid.step) {
        throwIfStopped(stop);
        const std::uint64_t row = y * grid.area.width;
        for (std::uint64_t x = 0; x < grid.area.width; x += grid.step) {
            const std::byte* const pixel = cache.run(row + x, 1).data;
            if (thumbnail.samples.empty() && bytes > 2 && type != SampleType::F32) {
                const auto sample = static_cast<double>(valueAt(type, pixel + channels.front() * bytes));
                thumbnail.origin = std::abs(sample) < 1e20 ? sample : 0; // Beyond that it is a mark for "no data".
            }
            for (const unsigned channel : channels) {
                thumbnail.samples.push_back(
                    static_cast<float>(valueAt(type, pixel + channel * bytes) - thumbnail.origin));
            }
        }
    }
    return thumbnail;
}

} // namespace warptally

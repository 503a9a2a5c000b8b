#include "engine/inspect/tile.h"

#include "engine/core/errors.h"
#include "engine/data/band.h"

#include <cmath>

namespace warptally {

Tile readTile(const WholeData& data, const Grid& grid, const std::vector<unsigned>& channels,
              const std::stop_token& stop) {
    const std::shared_ptr<Dataset> dataset = data.open({grid.area}, stop);
    const SampleType type = data.info().type;
    const unsigned bytes = bytesOf(type);
    Tile tile{grid, channels, 0, {}};
    tile.samples.reserve(grid.columns() * grid.rows() * channels.size());
    Band band(*dataset, std::min(grid.area.width, divideUp(4 * mebibyte, data.info().pixelBytes())));
    for (std::uint64_t y = 0; y < grid.area.height; y += grid.step) {
        throwIfStopped(stop);
        const std::uint64_t row = (grid.page * grid.area.height + y) * grid.area.width;
        for (std::uint64_t x = 0; x < grid.area.width; x += grid.step) {
            const std::byte* const pixel = band.run(row + x, 1).data;
            if (tile.samples.empty() && bytes > 2 && type != SampleType::F32) {
                const auto sample = static_cast<double>(valueAt(type, pixel + channels.front() * bytes));
                tile.origin = std::abs(sample) < 1e20 ? sample : 0; // Beyond that it is a mark for "no data".
            }
            for (const unsigned channel : channels) {
                tile.samples.push_back(static_cast<float>(valueAt(type, pixel + channel * bytes) - tile.origin));
            }
        }
    }
    return tile;
}

} // namespace warptally

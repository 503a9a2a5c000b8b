#include "engine/inspect/tile.h"

#include <cmath>

namespace warptally {

Tile readTile(const WholeData& data, const Grid& grid, const std::vector<unsigned>& channels,
              const std::stop_token& stop) {
    const std::shared_ptr<Dataset> dataset = data.open({grid.area}, stop);
    const SampleType type = data.info().type;
    const unsigned bytes = bytesOf(type);
    Tile tile{grid, channels, 0, {}};
    tile.samples.reserve(grid.columns() * grid.rows() * channels.size());
    const auto take = [&](const SampleView& run, std::uint64_t /*first*/) {
        if (tile.samples.empty() && bytes > 2 && type != SampleType::F32) {
            const auto sample = static_cast<double>(valueAt(type, run.data + channels.front() * bytes));
            tile.origin = std::abs(sample) < 1e20 ? sample : 0; // Beyond that it is a mark for "no data".
        }
        for (std::uint64_t x = 0; x < run.width; x += grid.step) {
            for (const unsigned channel : channels) {
                tile.samples.push_back(
                    static_cast<float>(valueAt(type, run.data + (x * run.channels + channel) * bytes) - tile.origin));
            }
        }
    };
    for (std::uint64_t y = 0; y < grid.area.height; y += grid.step) {
        const std::uint64_t row = (grid.page * grid.area.height + y) * grid.area.width;
        forEachRun(*dataset, row, row + grid.area.width, stop, take, grid.step);
    }
    return tile;
}

} // namespace warptally

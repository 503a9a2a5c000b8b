// The pixels of a selection, counted by tile. The host then reads only tiles that have any, to list the first.
#include "kernels/device/block_scan.cuh"
#include "kernels/passes/passes.cuh"
#include "kernels/runtime/launch.cuh"

namespace warptally::kernels::WARPTALLY_BUILD {
namespace {

/// A warp takes a tile.
template <class Word>
__global__ void countTileMatches(Span<const Word> in, unsigned channels, Encoding encoding,
                                 Span<const WantedKeys> wanted, unsigned tilePixels, Span<unsigned> tiles) {
    for (const unsigned tile :
         Range(threadInGrid() / warpLanes, static_cast<unsigned>(tiles.size), threadsInGrid() / warpLanes)) {
        const std::size_t first = std::size_t{tile} * tilePixels;
        unsigned found = 0;
        for (const unsigned pixel :
             Range(laneIndex(), static_cast<unsigned>(lesser<std::size_t>(in.size / channels - first, tilePixels)),
                   warpLanes)) {
            bool matches = false;
            for (const unsigned i : upTo(static_cast<unsigned>(wanted.size))) {
                const WantedKeys keys = wanted[i];
                const Word key = encoding.keyOf<Word>(in[(first + pixel) * channels + keys.channel]);
                matches |= key >= keys.first && key <= keys.last;
            }
            found += matches ? 1 : 0;
        }
        found = sumUpToLane(found);
        if (laneIndex() == warpLanes - 1) {
            tiles[tile] = found;
        }
    }
}

} // namespace

std::vector<unsigned> countMatches(Device& device, const SampleRows& samples, const Encoding& encoding,
                                   const std::vector<WantedKeys>& wanted, unsigned tilePixels) {
    const std::size_t tiles = divideUp(samples.rowLength / samples.channels, tilePixels);
    const Buffer keys = device.uploaded(wanted);
    const Buffer counts = device.allocate(tiles * sizeof(unsigned));
    withWord(encoding.bytes, [&]<class Word>(Word) {
        const LaunchPlan plan = planFor(device, countTileMatches<Word>, {256}, divideUp(tiles, 256 / warpLanes));
        launch(device, countTileMatches<Word>, plan, spanOf<const Word>(samples.data, samples.rowLength),
               samples.channels, encoding, spanOf<const WantedKeys>(keys.get(), wanted.size()), tilePixels,
               spanOf<unsigned>(counts.get(), tiles));
    });
    return device.downloaded<unsigned>(counts, tiles);
}

} // namespace warptally::kernels::WARPTALLY_BUILD

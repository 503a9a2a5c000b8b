#include "engine/inspect/matches.h"

#include "engine/core/clock.h"
#include "engine/core/errors.h"
#include "engine/dataset/read_cache.h"
#include "engine/inspect/on_device.h"

#include <numeric>

namespace warptally {
namespace {

/// The first hit from `from` on, or `end`.
std::uint64_t nextHit(const std::vector<std::uint8_t>& hits, std::uint64_t from, std::uint64_t end) {
    const void* const found = from < end ? std::memchr(&hits[from], 1, end - from) : nullptr;
    return found == nullptr ? end : static_cast<const std::uint8_t*>(found) - hits.data();
}

void addMatches(Matches& matches, const std::vector<std::uint8_t>& hits, std::uint64_t first, const DatasetInfo& info,
                const Subset& subset) {
    const std::uint64_t pagePixels = subset.roi.value_or(frameOf(info)).pixels();
    const std::uint64_t end = hits.size();
    for (std::uint64_t at = nextHit(hits, 0, end); at < end && matches.first.size() < mostListedMatches;
         at = nextHit(hits, at + 1, end)) {
        matches.first.push_back(placeOf(info, subset, first + at));
    }
    for (std::uint64_t at = nextHit(hits, 0, end); at < end;) {
        const std::uint64_t page = placeOf(info, subset, first + at).page;
        const std::uint64_t pageEnd = info.isColumnMajor() ? at + 1 : std::min((page + 1) * pagePixels - first, end);
        const std::uint64_t count = std::accumulate(hits.data() + at, hits.data() + pageEnd, std::uint64_t{0});
        matches.byPage[page] += count;
        matches.pixels += count;
        at = nextHit(hits, pageEnd, end);
    }
}

} // namespace

std::vector<Matches> findMatches(const std::shared_ptr<Dataset>& whole, const Subset& subset,
                                 const std::vector<ValueSelection>& selections,
                                 const Progress<std::vector<Matches>>& progress) {
    const std::shared_ptr<Dataset> dataset = openSubset(whole, subset);
    std::vector<Matches> all(selections.size());
    std::vector<std::uint8_t> hits;
    Throttle throttle;
    forEachRun(*dataset, 0, dataset->info().pixels, progress.stop, [&](const SampleView& run, std::uint64_t first) {
        for (std::size_t which = 0; which < selections.size(); ++which) {
            findHits(run, selections[which], hits);
            addMatches(all[which], hits, first, whole->info(), subset);
        }
        if (progress.onPartial && throttle.isDue()) {
            progress.onPartial(all);
        }
    });
    return all;
}

Matches matchesInTiles(const std::shared_ptr<Dataset>& whole, const Subset& subset, const ValueSelection& selection,
                       std::span<const unsigned> tiles, const std::stop_token& stop) {
    const std::shared_ptr<Dataset> dataset = openSubset(whole, subset);
    const DatasetInfo& info = whole->info();
    ReadCache cache(*dataset, matchTilePixels);
    Matches matches;
    std::vector<std::uint8_t> hits;
    for (std::uint64_t tile = 0; tile < tiles.size(); ++tile) {
        if (tiles[tile] == 0) {
            continue;
        }
        const std::uint64_t end = std::min((tile + 1) * matchTilePixels, dataset->info().pixels);
        std::uint64_t first = tile * matchTilePixels;
        const std::uint64_t page = placeOf(info, subset, first).page;
        if (matches.first.size() == mostListedMatches && !info.isColumnMajor() &&
            placeOf(info, subset, end - 1).page == page) {
            matches.byPage[page] += tiles[tile];
            matches.pixels += tiles[tile];
            continue;
        }
        for (; first < end; first += hits.size()) {
            throwIfStopped(stop);
            findHits(cache.run(first, end - first), selection, hits);
            addMatches(matches, hits, first, info, subset);
        }
    }
    return matches;
}

Marks markMatches(const std::shared_ptr<Dataset>& page, const Subset& subset, const ValueSelection& selection,
                  const Grid& grid, const std::stop_token& stop) {
    Marks marks{grid, std::vector<std::uint8_t>(grid.columns() * grid.rows())};
    const PixelRegion region = grid.area.within(subset.roi.value_or(grid.area));
    if (region.pixels() == 0) {
        return marks;
    }
    const std::shared_ptr<Dataset> dataset = openSubset(page, {region, subset.luma, subset.ignored});
    std::vector<std::uint8_t> hits;
    const auto mark = [&](const SampleView& run, std::uint64_t first) {
        findHits(run, selection, hits);
        for (std::uint64_t at = nextHit(hits, 0, run.width); at < run.width;) {
            const Place place = placeOf(page->info(), {region}, first + at);
            const std::uint64_t x = place.x - grid.area.x;
            marks.cells[(place.y - grid.area.y) / grid.step * grid.columns() + x / grid.step] = 1;
            const std::uint64_t restOfCell = std::min(grid.step - x % grid.step, region.x + region.width - place.x);
            at = nextHit(hits, at + restOfCell, run.width);
        }
    };
    forEachRun(*dataset, 0, region.pixels(), stop, mark);
    return marks;
}

Matches matchesOf(const HitSource& source, const DatasetInfo& whole, const Subset& subset) {
    Matches matches;
    source([&](const auto& hits, std::uint64_t first) { addMatches(matches, hits, first, whole, subset); });
    return matches;
}

Marks marksOf(const HitSource& source, const DatasetInfo& whole, const Subset& subset, const Grid& grid) {
    Marks marks{grid, std::vector<std::uint8_t>(grid.columns() * grid.rows())};
    source([&](const std::vector<std::uint8_t>& hits, std::uint64_t first) {
        for (std::uint64_t at = nextHit(hits, 0, hits.size()); at < hits.size();
             at = nextHit(hits, at + 1, hits.size())) {
            const Place place = placeOf(whole, subset, first + at);
            const std::uint64_t x = place.x - grid.area.x;
            const std::uint64_t y = place.y - grid.area.y;
            if (place.page == grid.page && x < grid.area.width && y < grid.area.height) {
                marks.cells[y / grid.step * grid.columns() + x / grid.step] = 1;
            }
        }
    });
    return marks;
}

} // namespace warptally

#include "engine/dataset/subset.h"

#include "engine/core/errors.h"
#include "engine/core/parallel.h"
#include "engine/dataset/leaving_out.h"
#include "engine/dataset/luma.h"
#include "engine/dataset/read_cache.h"

#include <fmt/format.h>

namespace warptally {
namespace {

Place placeInRows(const PixelRegion& region, std::uint64_t index) {
    const std::uint64_t row = index / region.width;
    return {row / region.height, region.x + index % region.width, region.y + row % region.height};
}

class CroppedDataset final : public Dataset {
public:
    CroppedDataset(DatasetInfo description, std::shared_ptr<Dataset> picture, PixelRegion region, PixelRegion frame)
        : Dataset(std::move(description)), m_picture(std::move(picture)), m_region(region), m_frame(frame),
          m_cache(*m_picture, divideUp(4 * mebibyte, info().pixelBytes())) {}

    bool readsAnywhere() const override { return m_picture->readsAnywhere(); }

    void read(std::uint64_t first, std::uint64_t count, std::byte* target) override {
        if (!readsAnywhere()) {
            copyRuns(&m_cache, first, count, target);
            return;
        }
        // Short rows are read many at a time, with what lies between them: a call for each would cost more.
        const std::uint64_t pixelBytes = info().pixelBytes();
        const std::uint64_t piecePixels = divideUp(256 << 10, pixelBytes);
        const bool batched = m_picture->memory() == nullptr && m_frame.width * pixelBytes < 4096;
        parallelPieces(count, piecePixels, [&](std::uint64_t start, std::uint64_t size) {
            ReadCache cache(*m_picture,
                            std::min(piecePixels, indexOf(first + start + size - 1) + 1 - indexOf(first + start)));
            copyRuns(batched ? &cache : nullptr, first + start, size, target + start * pixelBytes);
        });
    }

private:
    /// Where a pixel of the region is in the picture.
    std::uint64_t indexOf(std::uint64_t pixel) const {
        const Place place = placeInRows(m_region, pixel);
        return (place.page * m_frame.height + place.y) * m_frame.width + place.x;
    }

    /// Through `cache`, unless that is null.
    void copyRuns(ReadCache* cache, std::uint64_t first, std::uint64_t count, std::byte* target) const {
        for (const std::uint64_t end = first + count; first < end;) {
            std::uint64_t run = std::min(end - first, m_region.width - first % m_region.width);
            if (cache == nullptr) {
                m_picture->read(indexOf(first), run, target);
            } else {
                const SampleView held = cache->run(indexOf(first), run);
                std::copy_n(held.data, held.bytes(), target);
                run = held.width;
            }
            first += run;
            target += run * info().pixelBytes();
        }
    }

    std::shared_ptr<Dataset> m_picture;
    PixelRegion m_region;
    PixelRegion m_frame;
    ReadCache m_cache;
};

std::shared_ptr<Dataset> cropped(std::shared_ptr<Dataset> whole, PixelRegion region) {
    DatasetInfo info = whole->info();
    const PixelRegion frame = frameOf(info);
    if (region.width == 0 || region.height == 0) {
        throw UsageError(Option::Region, "the width and the height must be at least 1.");
    }
    if (info.height == 0 && (region.y != 0 || region.height != 1)) {
        throw UsageError(Option::Region, info.path + " is not a picture of one size, so it has one row: X,0,W,1.",
                         info.content == Content::Bytes ? std::vector<Remedy>{{Option::Width}} : std::vector<Remedy>());
    }
    if (region.x >= frame.width || region.width > frame.width - region.x || region.y >= frame.height ||
        region.height > frame.height - region.y) {
        throw UsageError(Option::Region,
                         fmt::format("{},{},{},{} does not lie within {}, which is {} × {}.", region.x, region.y,
                                     region.width, region.height, info.path, frame.width, frame.height));
    }
    if (region == frame) {
        return whole;
    }
    info.pixels = info.pixels / frame.pixels() * region.pixels();
    if (info.height != 0) {
        info.width = region.width;
        info.height = region.height;
    }
    if (info.isColumnMajor()) { // As it is stored, it is one picture with a row for each x.
        const PixelRegion stored{region.y * info.pages, region.x, region.height * info.pages, region.width};
        return std::make_shared<CroppedDataset>(info, std::move(whole), stored,
                                                PixelRegion{0, 0, frame.height * info.pages, frame.width});
    }
    return std::make_shared<CroppedDataset>(std::move(info), std::move(whole), region, frame);
}

} // namespace

PixelRegion PixelRegion::within(const PixelRegion& other) const {
    const std::uint64_t left = std::max(x, other.x);
    const std::uint64_t top = std::max(y, other.y);
    return {left, top, std::max(std::min(x + width, other.x + other.width), left) - left,
            std::max(std::min(y + height, other.y + other.height), top) - top};
}

PixelRegion frameOf(const DatasetInfo& info) {
    return info.height != 0 ? PixelRegion{0, 0, info.width, info.height} : PixelRegion{0, 0, info.pixels, 1};
}

Place placeOf(const DatasetInfo& info, const Subset& subset, std::uint64_t index) {
    const PixelRegion region = subset.roi.value_or(frameOf(info));
    if (!info.isColumnMajor()) {
        return placeInRows(region, index);
    }
    const Axes axes = pageAxesOf(info.axes);
    std::vector<std::uint64_t> indexes = indexesOf({axes.rbegin(), axes.rend()}, index % info.pages);
    std::ranges::reverse(indexes);
    return {numberAt(axes, indexes), region.x + index / info.pages / region.height,
            region.y + index / info.pages % region.height};
}

std::shared_ptr<Dataset> openSubset(std::shared_ptr<Dataset> whole, const Subset& subset) {
    std::vector<std::shared_ptr<Dataset>> masks = whole->masks();
    const std::shared_ptr<Dataset> stored = subset.roi ? cropped(std::move(whole), *subset.roi) : std::move(whole);
    for (std::shared_ptr<Dataset>& mask : masks) {
        mask = subset.roi ? cropped(mask, *subset.roi) : mask;
    }
    return leavingOut(subset.luma ? lumaOf(stored) : stored, stored, std::move(masks), subset.ignored);
}

std::shared_ptr<Dataset> openSubsetInAnyOrder(const std::shared_ptr<Dataset>& whole, const Subset& subset) {
    const std::shared_ptr<Dataset> reordered = subset.roi || !whole->masks().empty() ? nullptr : whole->byTiles();
    return openSubset(reordered ? reordered : whole, subset);
}

} // namespace warptally

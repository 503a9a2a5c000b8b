#include "engine/data/crop.h"

#include "engine/core/errors.h"
#include "engine/core/host_buffer.h"
#include "engine/core/parallel.h"

#include <fmt/format.h>

namespace warptally {
namespace {

class CroppedDataset final : public Dataset {
public:
    CroppedDataset(DatasetInfo description, std::unique_ptr<Dataset> picture, PixelRegion region)
        : Dataset(std::move(description)), m_picture(std::move(picture)), m_region(region) {}

    bool readsAnywhere() const override { return m_picture->readsAnywhere(); }

    void read(std::uint64_t first, std::uint64_t count, std::byte* target) override {
        const std::uint64_t pixelBytes = info().pixelBytes();
        const auto readPiece = [&](std::uint64_t start, std::uint64_t size) {
            for (std::uint64_t at = start; at < start + size;) {
                const std::uint64_t run = std::min(start + size - at, m_region.width - (first + at) % m_region.width);
                if (readsAnywhere()) {
                    m_picture->read(placeOf(first + at), run, target + at * pixelBytes);
                } else {
                    readThroughBand(placeOf(first + at), run, target + at * pixelBytes);
                }
                at += run;
            }
        };
        readsAnywhere() ? parallelPieces(count, divideUp(256 << 10, pixelBytes), readPiece) : readPiece(0, count);
    }

private:
    /// Where a pixel of the region is in the picture.
    std::uint64_t placeOf(std::uint64_t pixel) const {
        const DatasetInfo& whole = m_picture->info();
        const std::uint64_t row = pixel / m_region.width;
        return (row / m_region.height * whole.height + m_region.y + row % m_region.height) * whole.width + m_region.x +
               pixel % m_region.width;
    }

    /// A compressed picture is decoded a band at a time, which serves many rows of the region.
    void readThroughBand(std::uint64_t first, std::uint64_t count, std::byte* target) {
        const std::uint64_t pixelBytes = info().pixelBytes();
        const std::uint64_t granule = m_picture->granule();
        const std::uint64_t bandPixels = roundUp(divideUp(4 << 20, pixelBytes), granule);
        if (m_band.get() == nullptr) {
            m_band = HostBuffer(bandPixels * pixelBytes);
        }
        while (count != 0) {
            if (first < m_bandStart || first >= m_bandEnd) {
                m_bandEnd = 0; // The read may fail.
                m_bandStart = first / granule * granule;
                const std::uint64_t size = std::min(bandPixels, m_picture->info().pixels - m_bandStart);
                m_picture->read(m_bandStart, size, m_band.get());
                m_bandEnd = m_bandStart + size;
            }
            const std::uint64_t run = std::min(count, m_bandEnd - first);
            target = std::copy_n(m_band.get() + (first - m_bandStart) * pixelBytes, run * pixelBytes, target);
            first += run;
            count -= run;
        }
    }

    std::unique_ptr<Dataset> m_picture;
    PixelRegion m_region;
    HostBuffer m_band;
    std::uint64_t m_bandStart = 0;
    std::uint64_t m_bandEnd = 0;
};

} // namespace

std::unique_ptr<Dataset> cropped(std::unique_ptr<Dataset> picture, PixelRegion region) {
    DatasetInfo info = picture->info();
    if (info.width == 0 || info.height == 0) {
        throw UsageError(fmt::format("--roi: {} is not a picture of one size. Leave it out{}.", info.path,
                                     info.format == "raw" ? ", or give the --width of a row" : ""));
    }
    if (region.width == 0 || region.height == 0) {
        throw UsageError("--roi: the width and the height must be at least 1.");
    }
    if (region.x >= info.width || region.width > info.width - region.x || region.y >= info.height ||
        region.height > info.height - region.y) {
        throw UsageError(fmt::format("--roi {},{},{},{}: it does not lie within {}, which is {} × {}.", region.x,
                                     region.y, region.width, region.height, info.path, info.width, info.height));
    }
    info.pixels = info.pixels / (info.width * info.height) * region.width * region.height;
    info.width = region.width;
    info.height = region.height;
    return std::make_unique<CroppedDataset>(std::move(info), std::move(picture), region);
}

} // namespace warptally

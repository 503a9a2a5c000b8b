// The texts in a TIFF's tags: OME, ImageJ, tifffile, Leica and GDAL. The planes that they give must exist.
#include "engine/formats/tiff/axes.h"
#include "engine/formats/tiff/gdal.h"
#include "engine/formats/tiff/imagej.h"
#include "engine/formats/tiff/leica.h"
#include "tests/fuzz/input.h"

#include <cstdlib>

namespace warptally {

void fuzz(const std::string& path, std::string_view content) {
    const std::uint64_t directories = 1 + content.size() % 6;
    const unsigned channels = content.size() % 5 == 0 ? 3 : 1;
    DatasetInfo info = pictureInfo(path, "tiff", allSampleTypes[content.size() % 7], numberedChannels(channels), 2, 1);
    declareGdalNoData(content, info);
    declareGdalScales(content, info);
    declareImageJCalibration(content, info);
    leicaRoles(content, directories);
    const TiffAxes axes = tiffAxesOf(InputFile(path, {}), {content, directories, channels, info.pixels});
    for (const std::vector<TiffAxes::Plane>& page : axes.pages) {
        const auto exists = [&](const TiffAxes::Plane& plane) {
            return plane.index < std::max(directories, axes.unlistedPlanes) && plane.name < axes.names.size();
        };
        if (page.empty() || !std::ranges::all_of(page, exists)) {
            std::abort();
        }
    }
}

} // namespace warptally

// The part of a dataset that is counted.
#pragma once

#include "engine/dataset/dataset.h"

namespace warptally {

/// A rectangle of pixels, from the top left. Data that is no picture is one row.
struct PixelRegion {
    std::uint64_t x = 0;
    std::uint64_t y = 0;
    std::uint64_t width = 0;
    std::uint64_t height = 0;

    std::uint64_t pixels() const { return width * height; }
    /// It may have no pixels.
    PixelRegion within(const PixelRegion& other) const;

    bool operator==(const PixelRegion&) const = default;
};

/// What a user leaves out, besides what the file does.
struct Ignored {
    std::vector<ValueRange> values = {}; ///< As they are counted: after any scale, and of luma where that is.
    bool transparent = false;

    bool operator==(const Ignored&) const = default;
};

struct Subset {
    std::optional<PixelRegion> roi = {}; ///< The same on each page.
    bool luma = false;                   ///< One channel, derived from red, green and blue.
    Ignored ignored = {};

    bool operator==(const Subset&) const = default;
};

struct Place {
    std::uint64_t page = 0; ///< Among those that are counted.
    std::uint64_t x = 0;
    std::uint64_t y = 0;

    bool operator==(const Place&) const = default;
};

/// All of one page.
PixelRegion frameOf(const DatasetInfo& info);
/// Where pixel `index` of the subset is in the whole.
Place placeOf(const DatasetInfo& info, const Subset& subset, std::uint64_t index);

/// Without what the file marks as no data, too. Throws UsageError unless the region lies within the data, and it has
/// the colours that luma needs.
std::shared_ptr<Dataset> openSubset(std::shared_ptr<Dataset> whole, const Subset& subset);
/// The same for a pass to which the order of the pixels does not matter, or which follows their `tileOrder`.
std::shared_ptr<Dataset> openSubsetInAnyOrder(const std::shared_ptr<Dataset>& whole, const Subset& subset);

} // namespace warptally

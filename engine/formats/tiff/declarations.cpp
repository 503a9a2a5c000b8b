#include "engine/formats/tiff/declarations.h"

#include "engine/core/wording.h"
#include "engine/formats/tiff/gdal.h"
#include "engine/formats/tiff/imagej.h"
#include "engine/formats/tiff/tags.h"

#include <tiff.h>

#include <algorithm>

namespace warptally {
namespace {

std::optional<std::string> wholeTextOf(const TiffTags& tags, std::uint16_t number) {
    const std::optional<TiffTag> tag = tags.find(number);
    if (tag && tags.isCutShort(*tag)) {
        refuseCutShort(tags.file(), "TIFF");
    }
    return tag ? std::optional(tags.text(number)) : std::nullopt;
}

std::optional<Declared> gelDeclarationOf(TiffTags& tags) {
    constexpr std::uint64_t squareRoots = 2;
    constexpr std::uint64_t linear = 128;
    const std::uint64_t encoding = tags.value(private_tag::gelEncoding);
    if (encoding != squareRoots && encoding != linear) {
        return std::nullopt;
    }
    double factor = 1;
    if (const std::optional<TiffTag> scale = tags.find(private_tag::gelScale)) {
        const std::uint64_t divisor =
            scale->type == TIFF_RATIONAL && scale->count != 0 ? tags.numberAt(scale->valuesOffset + 4, 4) : 0;
        if (divisor == 0) {
            refuseDamaged(tags.file(), "TIFF", "the scale of its gel is not a fraction");
        }
        factor = static_cast<double>(tags.numberAt(scale->valuesOffset, 4)) / static_cast<double>(divisor);
    }
    Declared gel{.unit = printable(trimmed(wholeTextOf(tags, private_tag::gelUnit).value_or("")))};
    if (encoding == squareRoots || factor != 1) {
        gel.scales = {encoding == squareRoots ? Polynomial{0, 0, factor} : Polynomial{0, factor}};
        gel.scaledByDefault = true;
    }
    return gel;
}

/// Any other description may be long, and is not read.
std::optional<std::string> imageJDescriptionOf(const TiffTags& tags) {
    const TiffTag tag = tags.find(TIFFTAG_IMAGEDESCRIPTION).value_or(TiffTag{});
    return isImageJDescription(bytesAt(tags.file(), tag.valuesOffset, std::min<std::uint64_t>(tag.bytes(), 8)))
               ? wholeTextOf(tags, tag.number)
               : std::nullopt;
}

TiffDeclarations ownDeclarationsOf(const InputFile& file, const TiffDirectory& directory) {
    TiffTags tags(file, directory.offset);
    return {{tags.value(TIFFTAG_SAMPLESPERPIXEL, 1), tags.value(TIFFTAG_BITSPERSAMPLE, 1),
             tags.value(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT)},
            wholeTextOf(tags, private_tag::gdalNoData),
            wholeTextOf(tags, private_tag::gdalMetadata),
            std::nullopt,
            gelDeclarationOf(tags)};
}

void inheritDeclarations(TiffDeclarations& heir, const TiffDeclarations& from) {
    if (heir.samples == from.samples) {
        heir.noData = heir.noData ? heir.noData : from.noData;
        heir.gdalMetadata = heir.gdalMetadata ? heir.gdalMetadata : from.gdalMetadata;
        heir.imageJ = from.imageJ;
        heir.gel = heir.gel ? heir.gel : from.gel;
    }
}

} // namespace

TiffDeclarations firstTiffDeclarations(const InputFile& file, const std::vector<TiffDirectory>& directories) {
    TiffDeclarations first = ownDeclarationsOf(file, directories[0]);
    first.imageJ = imageJDescriptionOf(TiffTags(file, directories[0].offset));
    // A gel may have its tags in a second directory.
    if (!first.gel && directories.size() > 1) {
        TiffTags second(file, directories[1].offset);
        first.gel = gelDeclarationOf(second);
    }
    return first;
}

TiffDeclarations tiffDeclarationsOf(const InputFile& file, const std::vector<TiffDirectory>& directories,
                                    std::uint64_t directory, const TiffDeclarations& first) {
    if (directories[directory].mask) {
        return {};
    }
    if (directory == 0) {
        return first;
    }
    TiffDeclarations found = ownDeclarationsOf(file, directories[directory]);
    if (const std::uint64_t original = directories[directory].original; original != directory && original != 0) {
        inheritDeclarations(found, ownDeclarationsOf(file, directories[original]));
    }
    inheritDeclarations(found, first);
    return found;
}

void declare(const TiffDeclarations& declarations, DatasetInfo& info) {
    if (declarations.gel) {
        info.declared = *declarations.gel;
    } else if (declarations.imageJ) {
        declareImageJCalibration(*declarations.imageJ, info);
    }
    if (declarations.gdalMetadata && info.declared == Declared{}) {
        declareGdalScales(*declarations.gdalMetadata, info);
    }
    if (declarations.noData) {
        declareGdalNoData(*declarations.noData, info);
    }
}

void withdrawDeclarations(DatasetInfo& info) {
    if (!info.declared.noData.empty()) {
        info.notices.emplace_back("Its index for no data is counted as the colour that the palette gives it. Count the "
                                  "indexes to leave it out.");
    }
    info.declared = {};
}

void declareAsPlanesDo(DatasetInfo& page, const std::vector<std::unique_ptr<Dataset>>& planes) {
    const Declared& first = planes.front()->info().declared;
    page.declared = first;
    if (first.scales.size() <= 1 &&
        std::ranges::all_of(planes, [&](const auto& plane) { return plane->info().declared == first; })) {
        return;
    }
    page.declared.scales.clear();
    bool scaled = false;
    bool sameNoData = true;
    for (const std::unique_ptr<Dataset>& plane : planes) {
        const Declared& own = plane->info().declared;
        for (std::size_t channel = 0; channel < plane->info().channelCount(); ++channel) {
            page.declared.scales.push_back(own.scales.empty() ? Polynomial{0, 1}
                                                              : own.scales[channel % own.scales.size()]);
        }
        scaled = scaled || !own.scales.empty();
        sameNoData = sameNoData && own.noData == first.noData;
        page.declared.scaledByDefault = page.declared.scaledByDefault || own.scaledByDefault;
        if (own.unit != first.unit) {
            page.declared.unit.clear();
        }
    }
    if (!scaled) {
        page.declared.scales.clear();
    }
    if (!sameNoData) {
        page.declared.noData.clear();
        page.notices.emplace_back("Its channels have different values for no data, so those mark no samples.");
    }
}

} // namespace warptally

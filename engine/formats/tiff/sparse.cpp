#include "engine/formats/tiff/sparse.h"

#include "engine/core/number_text.h"
#include "engine/core/wording.h"
#include "engine/formats/tiff/chain.h"
#include "engine/formats/tiff/gdal.h"
#include "engine/io/file_bytes.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace warptally {
namespace {

std::optional<std::uint64_t> floatNoDataBits(double value, SampleType type) {
    if (type == SampleType::F64) {
        return std::bit_cast<std::uint64_t>(value);
    }
    if (type == SampleType::F32) {
        const auto narrow = static_cast<float>(value);
        return std::isinf(narrow) == std::isinf(value) ? std::optional(std::bit_cast<std::uint32_t>(narrow))
                                                       : std::nullopt;
    }
    for (std::uint32_t bits = 0; bits <= 0xffff; ++bits) {
        const Value own = valueAt(type, reinterpret_cast<const std::byte*>(&bits));
        if (own == value || (std::isnan(own) && std::isnan(value))) {
            return bits;
        }
    }
    return std::nullopt;
}

/// Nothing where no sample can have this value.
std::optional<std::uint64_t> noDataBits(std::string_view text, const DatasetInfo& info) {
    const std::optional<double> real = numberSpelt<double>(text);
    if (!real || isFloat(info.type)) {
        return real ? floatNoDataBits(*real, info.type) : std::nullopt;
    }
    Value value = *real;
    if (const auto positive = numberSpelt<std::uint64_t>(text)) {
        value = *positive;
    } else if (const auto negative = numberSpelt<std::int64_t>(text)) {
        value = *negative;
    }
    const bool hasSign = isSigned(info.type);
    const Value end = std::ldexp(Value{1}, static_cast<int>(info.bitsPerSample()) - (hasSign ? 1 : 0));
    if (value != std::floor(value) || value >= end || value < (hasSign ? -end : 0)) {
        return std::nullopt;
    }
    return value < 0 ? 0 - static_cast<std::uint64_t>(-value) : static_cast<std::uint64_t>(value);
}

void requireMeantSparse(const TiffHandle& tiff, const InputFile& file, const TiffLayout& layout) {
    // libtiff makes up zeros for what a list lacks.
    const auto listsAll = [&](std::uint16_t ofTiles, std::uint16_t ofStrips) {
        return std::ranges::any_of(std::array{ofTiles, ofStrips}, [&](std::uint16_t tag) {
            return TiffTags(file, tiff.directory()).countOf(tag) >= layout.absent.size();
        });
    };
    if (!listsAll(TIFFTAG_TILEOFFSETS, TIFFTAG_STRIPOFFSETS) ||
        !listsAll(TIFFTAG_TILEBYTECOUNTS, TIFFTAG_STRIPBYTECOUNTS)) {
        refuseDamaged(file, "TIFF", "it does not list all its strips or tiles");
    }
    // A writer that is interrupted leaves its lists as zeros, with the samples behind them.
    constexpr std::uint64_t mostPadding = 16;
    std::uint64_t end = endOfOnlyDirectory(file, tiff.directory()).value_or(file.size());
    for (std::uint32_t piece = 0; piece < layout.absent.size(); ++piece) {
        end = std::max(end, TIFFGetStrileOffset(tiff.get(), piece) + TIFFGetStrileByteCount(tiff.get(), piece));
    }
    if (end + mostPadding < file.size()) {
        refuseDamaged(file, "TIFF", "it ends with data of no strip or tile, so it may never have been finished");
    }
}

} // namespace

void fillAbsentPieces(const TiffHandle& tiff, const InputFile& file, const std::optional<std::string>& noData,
                      TiffLayout& layout) {
    requirePlausible(file.path(), cappedProduct(layout.info.pixels, layout.info.pixelBytes()), file.size());
    requireMeantSparse(tiff, file, layout);
    const std::string text = noData ? gdalNoDataOf(*noData).value_or(noData->substr(0, 40)) : "0";
    const std::optional<std::uint64_t> bits = noDataBits(text, layout.info);
    if (!bits) {
        refuseFeature(file, "TIFF", fmt::format("absent tiles with a GDAL_NODATA of '{}' that no sample can be", text));
    }
    layout.absentBits = *bits;
    layout.info.notices.emplace_back(
        fmt::format("This TIFF is sparse. The {} that it leaves out {}.", layout.tiled ? "tiles" : "strips",
                    noData ? fmt::format("stand for {}, its value for no data", printable(text)) : "are counted as 0"));
}

} // namespace warptally

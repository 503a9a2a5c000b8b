#include "engine/formats/tiff/chain.h"

#include "engine/formats/tiff/tags.h"

#include <tiff.h>

#include <algorithm>
#include <array>
#include <bit>
#include <set>
#include <unordered_map>

namespace warptally {
namespace {

TiffDirectory outlineOf(TiffTags& tags) {
    const std::uint64_t type = tags.value(TIFFTAG_SUBFILETYPE);
    return {tags.directory(), static_cast<std::uint32_t>(tags.value(TIFFTAG_IMAGEWIDTH)),
            static_cast<std::uint32_t>(tags.value(TIFFTAG_IMAGELENGTH)),
            (type & FILETYPE_REDUCEDIMAGE) != 0 || tags.value(TIFFTAG_OSUBFILETYPE) == OFILETYPE_REDUCEDIMAGE,
            (type & FILETYPE_MASK) != 0};
}

/// From the tag with the lengths of strips or tiles. A long list is not worth reading.
bool mayBeSparse(TiffTags& tags, const TiffTag& lengths) {
    constexpr std::uint64_t most = 4096;
    const std::string_view list = tags.bytes(lengths, most);
    for (std::size_t at = 0; at < list.size(); at += lengths.valueBytes) {
        if (littleAt(list, at, lengths.valueBytes) == 0) {
            return true;
        }
    }
    return lengths.count > most;
}

std::string kindKeyOf(TiffTags& tags) {
    constexpr std::array<std::uint16_t, 10> compared{TIFFTAG_IMAGEWIDTH,   TIFFTAG_IMAGELENGTH, TIFFTAG_BITSPERSAMPLE,
                                                     TIFFTAG_COMPRESSION,  TIFFTAG_PHOTOMETRIC, TIFFTAG_SAMPLESPERPIXEL,
                                                     TIFFTAG_PLANARCONFIG, TIFFTAG_COLORMAP,    TIFFTAG_EXTRASAMPLES,
                                                     TIFFTAG_SAMPLEFORMAT};
    constexpr std::array<std::uint16_t, 4> neverShared{TIFFTAG_SUBIFD, private_tag::gdalMetadata,
                                                       private_tag::gdalNoData, private_tag::gelEncoding};
    std::string key;
    for (std::size_t index = 0; index < tags.size(); ++index) {
        const TiffTag tag = tags.at(index);
        const bool listsLengths = tag.number == TIFFTAG_STRIPBYTECOUNTS || tag.number == TIFFTAG_TILEBYTECOUNTS;
        if (std::ranges::count(neverShared, tag.number) != 0 || (listsLengths && mayBeSparse(tags, tag))) {
            return std::to_string(tags.directory());
        }
        if (std::ranges::count(compared, tag.number) != 0) {
            // Only that there is a colour map bears on the channels. Of the others, libtiff wants the same value for
            // every channel, or looks only at the first.
            const std::array<std::uint64_t, 3> facts{tag.number, tag.count,
                                                     tag.number == TIFFTAG_COLORMAP ? 0 : tags.value(tag)};
            key.append(reinterpret_cast<const char*>(facts.data()), sizeof facts);
        }
    }
    return key;
}

} // namespace

std::vector<TiffDirectory> tiffDirectories(const InputFile& file, bool withKinds, const std::stop_token& stop) {
    TiffTags tags(file);
    std::vector<TiffDirectory> directories;
    std::unordered_map<std::string, std::uint32_t> kinds;
    for (std::uint64_t offset = tags.first(); offset != 0; offset = tags.next()) {
        throwIfStopped(stop);
        // A loop of any length comes back to this directory once the power of two exceeds that length.
        if (!directories.empty() && offset == directories[std::bit_floor(directories.size()) - 1].offset) {
            refuseDamaged(file, "TIFF", "its directories form a loop");
        }
        tags.moveTo(offset);
        // Some writers end a file of one page without the zero that ends the chain.
        if (!directories.empty() && tags.end() > file.size()) {
            refuseCutShort(file, "TIFF");
        }
        TiffDirectory directory = outlineOf(tags);
        directory.original =
            directory.isDerived() && !directories.empty() ? directories.back().original : directories.size();
        if (withKinds) {
            directory.kind = kinds.try_emplace(kindKeyOf(tags), static_cast<std::uint32_t>(kinds.size())).first->second;
        }
        directories.push_back(directory);
    }
    if (directories.empty()) {
        refuseDamaged(file, "TIFF", "it has no directory, so it may never have been finished");
    }
    // Zeiss and Hamamatsu let their offsets wrap round, so that later pages would get the samples of earlier ones.
    if (!tags.isBigTiff() && file.size() > std::uint64_t{1} << 32 && directories.size() > 1) {
        refuseFeature(file, "TIFF", "pages past the 4 GiB that its offsets reach");
    }
    return directories;
}

bool areAllDerived(const InputFile& file, std::span<const std::uint64_t> directories) {
    try {
        TiffTags tags(file);
        std::set<std::uint64_t> seen;
        for (std::uint64_t offset : directories) {
            for (; offset != 0 && seen.insert(offset).second; offset = tags.next()) {
                tags.moveTo(offset);
                if (!outlineOf(tags).isDerived()) {
                    return false;
                }
            }
        }
        return true;
    } catch (const DecodeError&) {
        return false; // The page that names them may still be whole.
    }
}

std::optional<std::uint64_t> endOfOnlyDirectory(const InputFile& file, std::uint64_t directory) {
    TiffTags tags(file, directory);
    if (directory != tags.first() || tags.next() != 0) {
        return std::nullopt;
    }
    std::uint64_t end = tags.end();
    for (std::size_t index = 0; index < tags.size(); ++index) {
        const TiffTag tag = tags.at(index);
        if (tag.number == TIFFTAG_SUBIFD || tag.number == TIFFTAG_EXIFIFD || tag.number == TIFFTAG_GPSIFD) {
            return std::nullopt;
        }
        requireBytes(file, "TIFF", tag.valuesOffset, tag.bytes());
        end = std::max(end, tag.valuesOffset + tag.bytes());
    }
    return end;
}

} // namespace warptally

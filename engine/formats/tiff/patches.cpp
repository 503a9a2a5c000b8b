#include "engine/formats/tiff/patches.h"

#include <tiff.h>

#include <algorithm>
#include <cstring>

namespace warptally {
namespace {

/// LSM stores the depths of two channels behind an offset, though they would fit in its place.
void mendLsmDepths(TiffTags& tags, std::vector<TiffPatch>& patches) {
    const TiffTag depths = tags.find(TIFFTAG_BITSPERSAMPLE).value_or(TiffTag{});
    if (depths.count != 2 || depths.valueBytes != 2) {
        return;
    }
    const std::uint64_t first = tags.value(depths);
    if (first > 64 || first != tags.numberAt(depths.valuesOffset + 2, 2)) {
        const std::uint64_t both = tags.numberAt(tags.numberAt(depths.valuesOffset, 4), 4);
        patches.push_back({depths.valuesOffset, tags.encoded(both, 4)});
    }
}

/// LSM gives the length of each strip as it is before compression. The decoder stops when the strip is full, so any
/// length will do that is long enough and lies in the file. LZW takes at most 12 bits for a byte.
void mendLsmLengths(TiffTags& tags, std::vector<TiffPatch>& patches) {
    const TiffTag offsets = tags.find(TIFFTAG_STRIPOFFSETS).value_or(TiffTag{});
    const TiffTag lengths = tags.find(TIFFTAG_STRIPBYTECOUNTS).value_or(TiffTag{});
    if (tags.value(TIFFTAG_COMPRESSION) != COMPRESSION_LZW || offsets.valueBytes != 4 || lengths.valueBytes != 4 ||
        offsets.count != lengths.count || lengths.count > 0xffff) {
        return;
    }
    const std::uint64_t size = std::min<std::uint64_t>(tags.file().size(), 0xffffffff);
    TiffPatch patch{lengths.valuesOffset, {}};
    for (std::uint64_t strip = 0; strip < lengths.count; ++strip) {
        const std::uint64_t offset = tags.numberAt(offsets.valuesOffset + 4 * strip, 4);
        const std::uint64_t given = tags.numberAt(lengths.valuesOffset + 4 * strip, 4);
        patch.bytes += tags.encoded(given != 0 && offset < size ? std::min(2 * given + 4, size - offset) : given, 4);
    }
    patches.push_back(std::move(patch));
}

} // namespace

std::vector<TiffPatch> tiffPatchesFor(TiffTags& tags) {
    const unsigned wordBytes = tags.isBigTiff() ? 8 : 4;
    std::vector<TiffPatch> patches{{wordBytes, tags.encoded(tags.directory(), wordBytes)}};
    const bool mayNeedMending =
        tags.countOf(TIFFTAG_BITSPERSAMPLE) == 2 || tags.value(TIFFTAG_COMPRESSION) == COMPRESSION_LZW;
    if (mayNeedMending && !tags.isBigTiff() && TiffTags(tags.file(), tags.first()).find(private_tag::lsmInfo)) {
        mendLsmDepths(tags, patches);
        mendLsmLengths(tags, patches);
    }
    return patches;
}

void applyPatches(const std::vector<TiffPatch>& patches, std::uint64_t offset, std::span<std::byte> bytes) {
    for (const TiffPatch& patch : patches) {
        const std::uint64_t from = std::max(offset, patch.offset);
        const std::uint64_t to = std::min(offset + bytes.size(), patch.offset + patch.bytes.size());
        if (from < to) {
            std::memcpy(&bytes[from - offset], &patch.bytes[from - patch.offset], to - from);
        }
    }
}

} // namespace warptally

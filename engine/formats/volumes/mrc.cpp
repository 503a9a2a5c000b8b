// MRC and CCP4 maps: a header of 1,024 bytes, an extended one, and then sections of rows.
#include "engine/formats/arrays/stored_arrays.h"
#include "engine/formats/format.h"
#include "engine/formats/leftover.h"
#include "engine/formats/volumes/fixed_header.h"

namespace warptally {
namespace {

constexpr std::string_view mrc = "MRC";
constexpr std::uint64_t mrcHeaderBytes = 1024;

/// Its stamp of the byte order is often wrong. In the other order, the mode or the numbers of the axes are far too
/// large.
FixedHeader mrcHeaderOf(std::string_view head) {
    FixedHeader header{std::string(head)};
    const std::uint32_t small = header.at<std::uint32_t>(12) | header.at<std::uint32_t>(64);
    header.bigEndian = small != 0 ? small > 0xffff : hasAt(head, 212, "\x11");
    return header;
}

void setMrcMode(StoredArray& array, const InputFile& file, const FixedHeader& header) {
    using enum SampleType;
    const auto mode = header.at<std::uint32_t>(12);
    constexpr std::uint32_t imodStamp = 1146047817;
    if (mode == 0 && header.at<std::uint32_t>(152) == imodStamp && header.at<std::uint32_t>(156) % 2 == 0) {
        array.setType(U8);
        array.notices.emplace_back("IMOD has marked the bytes of this file as unsigned, so they are read as that.");
        return;
    }
    for (const auto& [number, type] : {std::pair(0U, I8), {1, I16}, {2, F32}, {6, U16}, {12, F16}, {16, U8}}) {
        if (mode == number) {
            array.setType(type);
            array.entry.axes.insert(array.entry.axes.end(), mode == 16 ? 1 : 0, colorAxis());
            return;
        }
    }
    refuseFeature(file, mrc,
                  mode == 3 || mode == 4 ? "complex samples"
                  : mode == 101          ? "4-bit samples"
                                         : "the mode " + std::to_string(mode));
}

Container openMrc(const InputFile& file, const FileSource& /*source*/, const std::stop_token& /*stop*/) {
    requireBytes(file, mrc, 0, mrcHeaderBytes);
    const FixedHeader header = mrcHeaderOf(bytesAt(file, 0, mrcHeaderBytes));
    StoredArray array{.offset = mrcHeaderBytes + header.at<std::uint32_t>(92), .bigEndian = header.bigEndian};
    for (const std::size_t axis : {2, 1, 0}) {
        const auto length = header.at<std::int32_t>(4 * axis);
        const auto along = header.at<std::uint32_t>(64 + 4 * axis);
        if (length < 1) {
            refuseDamaged(file, mrc, "the length of an axis is not a count");
        }
        array.entry.axes.insert(
            array.entry.axes.end(), axis == 2 && length == 1 ? 0 : 1,
            namedAxis(static_cast<std::uint64_t>(length), {"xyz"[along - 1 < 3 ? along - 1 : axis]}));
    }
    setMrcMode(array, file, header);
    Container container = containerOfArrays(file, mrc, "mrc", {array});
    if (const std::uint64_t leftover = file.size() - array.offset - array.storage().spannedBytes(); leftover != 0) {
        container.notices.emplace_back(leftoverNotice("the samples", leftover));
    }
    return container;
}

/// Files from before the year 2000, and from some cameras, lack the word MAP.
bool beginsLikeMrc(std::string_view head, std::string_view suffix) {
    const FixedHeader header = mrcHeaderOf(head);
    const bool isNamed = suffix == ".mrc" || suffix == ".mrcs" || suffix == ".ccp4";
    return head.size() > 216 && header.at<std::uint32_t>(12) <= 101 && (hasAt(head, 208, "MAP") || isNamed);
}

} // namespace

Format mrcFormat() {
    return {.name = mrc,
            .content = Content::Array,
            .open = openMrc,
            .suffixes = {".mrc", ".mrcs", ".ccp4"},
            .mimeTypes = {"application/x-mrc"},
            .claims = beginsLikeMrc,
            .sharedSuffixes = {".map", ".rec", ".st"},
            .yieldsToRawOptions = true};
}

} // namespace warptally

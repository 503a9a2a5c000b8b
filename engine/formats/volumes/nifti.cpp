// NIfTI 1 and 2: one file, or a header with its samples in an .img beside it. The slowest axis comes first, so that a
// page is a slice.
#include "engine/formats/arrays/stored_arrays.h"
#include "engine/formats/format.h"
#include "engine/formats/volumes/fixed_header.h"
#include "engine/io/linked_files.h"
#include "engine/io/unpacked_copy.h"

#include <cmath>

namespace warptally {
namespace {

constexpr std::string_view nifti = "NIfTI";

/// Such as "n+1", or "ni2" for a header of its own.
std::string_view niftiMagicOf(std::string_view head) {
    using namespace std::string_view_literals;
    for (const std::string_view magic : {"n+1\0"sv, "ni1\0"sv, "n+2\0"sv, "ni2\0"sv}) {
        const std::uint64_t size = magic[2] == '1' ? 348 : 540;
        if (hasAt(head, magic[2] == '1' ? 344 : 4, magic) &&
            (littleAt(head, 0, 4) == size || bigAt(head, 0, 4) == size)) {
            return magic;
        }
    }
    return {};
}

void setNiftiType(StoredArray& array, const InputFile& file, int code) {
    using enum SampleType;
    constexpr int rgb = 128;
    constexpr int rgba = 2304;
    if (code == rgb || code == rgba) {
        const std::size_t colors = code == rgb ? 3 : 4;
        array.entry.axes.push_back({colors, Axis::Channel, "colour", namesOf(colorChannels(colors))});
        array.setType(U8);
        array.declared.scales.clear(); // The standard says so.
        return;
    }
    for (const auto& [number, type] : {std::pair(2, U8),
                                       {4, I16},
                                       {8, I32},
                                       {16, F32},
                                       {64, F64},
                                       {256, I8},
                                       {512, U16},
                                       {768, U32},
                                       {1024, I64},
                                       {1280, U64}}) {
        if (code == number) {
            array.setType(type);
            return;
        }
    }
    refuseFeature(file, nifti,
                  code == 32 || code == 1792 || code == 2048 ? "complex samples"
                                                             : "the data type " + std::to_string(code));
}

InputFile imageBeside(const InputFile& header, const std::stop_token& stop) {
    std::filesystem::path name = std::filesystem::path(header.path()).filename();
    name = name.extension() == ".gz" ? name.stem() : name;
    name.replace_extension(name.extension() == ".HDR" ? ".IMG" : ".img");
    const LinkedFiles folder(header.path());
    const std::optional<std::filesystem::path> packed =
        folder.locate(name) ? std::nullopt : folder.locate(name.string() + ".gz");
    return packed ? unpackedCopy({*packed, stop}, compressionNamed("gzip"), stop)
                  : InputFile(folder.require(name), stop);
}

Container openNifti(const InputFile& file, const FileSource& /*source*/, const std::stop_token& stop) {
    FixedHeader header{bytesAt(file, 0, 540)};
    const std::string_view magic = niftiMagicOf(header.bytes);
    const bool isVersion1 = magic.at(2) == '1';
    const bool isPair = magic[1] == 'i';
    const std::uint64_t headerBytes = isVersion1 ? 348 : 540;
    requireBytes(file, nifti, 0, headerBytes);
    header.bigEndian = header.bytes[0] == 0;
    const auto dimension = [&](std::size_t i) -> std::int64_t {
        return isVersion1 ? header.at<std::int16_t>(40 + 2 * i) : header.at<std::int64_t>(16 + 8 * i);
    };
    const double offset = isVersion1 ? header.at<float>(108) : static_cast<double>(header.at<std::int64_t>(168));
    StoredArray array{.bigEndian = header.bigEndian};
    bool isValid = dimension(0) >= 1 && dimension(0) <= 7 && offset < 0x1p53 &&
                   (offset == 0 || offset >= (isPair ? 0 : static_cast<double>(headerBytes)));
    for (std::size_t axis = isValid ? static_cast<std::size_t>(dimension(0)) : 0; axis != 0; --axis) {
        isValid &= dimension(axis) > 0;
        array.entry.axes.push_back(namedAxis(static_cast<std::uint64_t>(dimension(axis)), {"xyztuvw"[axis - 1]}));
    }
    if (!isValid) {
        refuseDamaged(file, nifti, "its dimensions or the offset of its samples make no sense");
    }
    array.offset = offset == 0 && !isPair ? headerBytes + 4 : static_cast<std::uint64_t>(offset);
    const Polynomial scale = isVersion1 ? Polynomial{header.at<float>(116), header.at<float>(112)}
                                        : Polynomial{header.at<double>(184), header.at<double>(176)};
    if (std::isfinite(scale[1]) && scale[1] != 0 && scale != Polynomial{0, 1}) { // A slope of 0 or NaN means none.
        if (!std::isfinite(scale[0])) {
            refuseDamaged(file, nifti, "its scale has a slope and no intercept");
        }
        array.declared = {.scales = {scale}, .scaledByDefault = true};
    }
    setNiftiType(array, file, header.at<std::int16_t>(isVersion1 ? 70 : 12));
    Container container = containerOfArrays(isPair ? imageBeside(file, stop) : file, nifti, "nifti", {array});
    container.finish = [path = file.path()](DatasetInfo& info) { info.path = path; };
    return container;
}

} // namespace

Format niftiFormat() {
    return {.name = nifti,
            .content = Content::Array,
            .open = openNifti,
            .suffixes = {".nii"},
            .mimeTypes = {"application/x-nifti"},
            .claims = [](std::string_view head, std::string_view) { return !niftiMagicOf(head).empty(); },
            .sharedSuffixes = {".hdr"},
            .yieldsToRawOptions = true};
}

} // namespace warptally

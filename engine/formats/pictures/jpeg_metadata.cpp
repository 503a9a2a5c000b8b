#include "engine/formats/pictures/jpeg_metadata.h"

#include "engine/io/file_bytes.h"

namespace warptally {

std::optional<std::uint64_t> picturesInIndex(std::string_view segment) {
    constexpr std::uint64_t listTag = 0xb002;
    constexpr std::uint64_t pictureBytes = 16;
    constexpr std::uint64_t thumbnailClass = 1;
    if (!segment.starts_with(std::string_view("MPF\0", 4))) {
        return std::nullopt;
    }
    const std::string_view index = segment.substr(4); // Laid out as a TIFF is.
    const auto numberAt = index.starts_with('M') ? bigAt : littleAt;
    const std::uint64_t directory = numberAt(index, 4, 4);
    for (std::uint64_t entry = 0; entry < numberAt(index, directory, 2); ++entry) {
        const std::uint64_t at = directory + 2 + 12 * entry;
        const std::uint64_t bytes = numberAt(index, at + 4, 4);
        const std::uint64_t list = numberAt(index, at + 8, 4);
        if (numberAt(index, at, 2) == listTag && list + bytes <= index.size()) {
            std::uint64_t pictures = 1;
            for (std::uint64_t picture = 1; picture < bytes / pictureBytes; ++picture) {
                pictures += (numberAt(index, list + picture * pictureBytes, 4) >> 16 & 0xff) != thumbnailClass ? 1 : 0;
            }
            return pictures;
        }
    }
    return std::nullopt;
}

std::optional<unsigned> orientationInExif(std::string_view segment) {
    constexpr std::uint64_t orientationTag = 274;
    const std::string_view exif = segment.starts_with(std::string_view("Exif\0\0", 6)) ? segment.substr(6) : "";
    const auto numberAt = exif.starts_with('M') ? bigAt : littleAt;
    const std::uint64_t directory = numberAt(exif, 4, 4);
    for (std::uint64_t entry = 0; entry < numberAt(exif, directory, 2); ++entry) {
        if (const std::uint64_t at = directory + 2 + 12 * entry; numberAt(exif, at, 2) == orientationTag) {
            return numberAt(exif, at + 8, 2);
        }
    }
    return std::nullopt;
}

bool jpegFollows(const InputFile& file, std::uint64_t offset) {
    const std::string rest = bytesAt(file, offset, 4096);
    const std::size_t marker = rest.find_first_not_of(std::string_view("\0\xff\r\n", 4));
    return marker != std::string::npos && marker != 0 && hasAt(rest, marker - 1, "\xff\xd8\xff");
}

} // namespace warptally

#include "engine/formats/other_formats.h"

#include "engine/io/file_bytes.h"

#include <array>

namespace warptally {

using namespace std::string_view_literals;

std::string_view otherFormatOf(std::string_view head) {
    struct Signature {
        std::size_t offset;
        std::string_view bytes;
        std::string_view format;
    };
    static constexpr auto signatures = std::to_array<Signature>({
        {4, "ftyp", "an MP4 or QuickTime file"},
        {0, "8BPS\0"sv, "a Photoshop picture"},
        {0, "\16\3\23\1", "an HDF4 file"},
        {0, "PAR1\x15", "a Parquet table"},
        {8, ".FIT", "a Garmin FIT file"},
        {0, "%PDF-", "a PDF document"},
        {0, "OggS\0"sv, "an Ogg file"},
        {0, "\177ELF", "an ELF program"},
        {0, "PK\3\4", "a ZIP archive"},
        {0, "PK\5\6", "a ZIP archive"},
        {0, "\x1f\x8b\10", "a gzip archive"},
        {4, "1AY&SY", "a bzip2 archive"},
        {0, "\3757zXZ\0"sv, "an xz archive"},
        {0, "\x28\xb5\x2f\xfd", "a Zstandard archive"},
        {0, "7z\xbc\xaf\x27\x1c", "a 7-Zip archive"},
        {0, "Rar!\x1a\7", "a RAR archive"},
        {257, "ustar\0"sv, "a tar archive"},
        {257, "ustar  \0"sv, "a tar archive"},
    });
    for (const Signature& signature : signatures) {
        if (hasAt(head, signature.offset, signature.bytes)) {
            return signature.format;
        }
    }
    return {};
}

std::string countedAsBytesNotice(std::string_view otherFormat) {
    return otherFormat.empty()
               ? "Its format is not recognised, so its bytes are counted."
               : "This is " + std::string(otherFormat) + ", which is not decoded, so its bytes are counted.";
}

} // namespace warptally

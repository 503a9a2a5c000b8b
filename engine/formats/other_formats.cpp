#include "engine/formats/other_formats.h"

#include "engine/io/file_bytes.h"

#include <algorithm>
#include <array>

namespace warptally {

using namespace std::string_view_literals;

bool isTiffLikeCameraRaw(std::string_view head, std::string_view extension) {
    constexpr std::array extensions{".3fr"sv, ".arw"sv, ".cr2"sv, ".dcr"sv, ".dng"sv, ".erf"sv, ".iiq"sv, ".kdc"sv,
                                    ".mef"sv, ".mos"sv, ".nef"sv, ".nrw"sv, ".pef"sv, ".sr2"sv, ".srf"sv, ".srw"sv};
    return (head.starts_with("II*\0"sv) || head.starts_with("MM\0*"sv)) &&
           (hasAt(head, 8, "CR\2\0"sv) || std::ranges::count(extensions, extension) != 0);
}

std::string_view otherFormatOf(std::string_view head) {
    struct Signature {
        std::size_t offset;
        std::string_view bytes;
        std::string_view format;
    };
    static constexpr auto signatures = std::to_array<Signature>({
        {128, "DICM", "a DICOM file"},
        {0, "FUJIFILMCCD-RAW", cameraRawFormat},
        {0, "IIRO\10\0"sv, cameraRawFormat},
        {0, "IIRS\10\0"sv, cameraRawFormat},
        {0, "MMOR\0"sv, cameraRawFormat},
        {0, "IIU\0"sv, cameraRawFormat},
        {0, "\0MRM"sv, cameraRawFormat},
        {6, "HEAPCCDR", cameraRawFormat},
        {4, "ftypcrx ", cameraRawFormat},
        {4, "ftyphei", "a HEIC picture"},
        {4, "ftyphev", "a HEIC picture"},
        {4, "ftypmif1", "a HEIC or HEIF picture"},
        {4, "ftypmsf1", "a HEIC or HEIF picture"},
        {4, "ftypavi", "an AVIF picture"},
        {4, "ftyp", "an MP4 or QuickTime file"},
        {0, "\0\0\0\14jP  "sv, "a JPEG 2000 picture"},
        {0, "\0\0\0\14JXL "sv, "a JPEG XL picture"},
        {0, "8BPS\0"sv, "a Photoshop picture"},
        {0, "\x89HDF\r\n", "an HDF5 file"},
        {0, "GGUF\3\0"sv, "a GGUF model"},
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

// The formats that a decoder's program reads. Only what recognises them is here.
#include "engine/core/wording.h"
#include "engine/decoders/client.h"
#include "engine/formats/format.h"
#include "engine/io/file_bytes.h"

namespace warptally {
namespace {

using namespace std::string_view_literals;

constexpr DecoderProgram fitsDecoder{"fits", "FITS", "CFITSIO"};
constexpr DecoderProgram hdf5Decoder{"hdf5", "HDF5", "libhdf5"};
constexpr DecoderProgram zarrDecoder{"zarr", "Zarr", "libblosc"};
constexpr DecoderProgram dicomDecoder{"dicom", "DICOM", "GDCM"};
constexpr DecoderProgram rawDecoder{"raw", cameraRawName, "LibRaw"};
constexpr DecoderProgram heifDecoder{"heif", "HEIF or AVIF", "libheif"};
constexpr DecoderProgram jpegXlDecoder{"jxl", "JPEG XL", "libjxl"};
constexpr DecoderProgram jpeg2000Decoder{"jp2", "JPEG 2000", "OpenJPEG"};

template <const DecoderProgram& Program>
Container openDecoded(const InputFile& file, const FileSource& source, const std::stop_token& stop) {
    Container container = openWithDecoder(Program, file, source, stop);
    container.hasPaths = &Program == &hdf5Decoder || &Program == &zarrDecoder;
    return container;
}

template <const DecoderProgram& Program>
Format decodedFormat(Format format) {
    format.name = Program.format;
    format.open = format.open != nullptr ? format.open : openDecoded<Program>;
    format.yieldsToRawOptions = &Program != &fitsDecoder;
    format.hasOwnProcess = true;
    return format;
}

/// Its signature may follow a block of the user's, such as MATLAB writes.
bool beginsLikeHdf5(std::string_view head, std::string_view /*suffix*/) {
    return std::ranges::any_of(std::array{0U, 512U, 1024U, 2048U},
                               [&](std::size_t offset) { return hasAt(head, offset, "\x89HDF\r\n\x1a\n"); });
}

bool isZarrStore(const std::filesystem::path& folder) {
    std::error_code unreadable;
    return std::ranges::any_of(std::array{"zarr.json", ".zarray", ".zgroup"},
                               [&](const char* name) { return std::filesystem::exists(folder / name, unreadable); });
}

/// A file dialog can only pick a store by a file of its metadata.
Container openZarr(const InputFile& file, const FileSource& source, const std::stop_token& stop) {
    const std::string store =
        file.handle().size() ? std::filesystem::absolute(file.path()).parent_path().string() : file.path();
    return isZarrStore(store) ? openDecoded<zarrDecoder>(InputFile::ofFolder(store), source, stop)
                              : throw OtherFormat("a copy of a Zarr store's metadata");
}

bool beginsLikeZarr(std::string_view head, std::string_view suffix) {
    return suffix == ".zarray" || suffix == ".zgroup" ||
           (suffix == ".json" && head.find("\"zarr_format\"") != std::string_view::npos);
}

/// Old files have no preamble, and begin with an element of group 2 or 8.
bool beginsLikeDicom(std::string_view head, std::string_view suffix) {
    return hasAt(head, 128, "DICM") ||
           (suffix == ".dcm" && (head.starts_with("\2\0"sv) || head.starts_with("\10\0"sv)));
}

/// A series has few files of other kinds, so the first ones tell.
bool isDicomSeries(const std::filesystem::path& folder) {
    std::error_code unreadable;
    int untried = 100;
    for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(folder, unreadable)) {
        std::string head;
        if (hasContent(entry.path()) && !attempt([&] {
                head = bytesAt({entry.path(), std::stop_token()}, 0, 132);
            }) &&
            beginsLikeDicom(head, lowerCase(entry.path().extension()))) {
            return true;
        }
        if (--untried == 0) {
            break;
        }
    }
    return false;
}

constexpr std::array tiffLikeRawSuffixes{".dng"sv, ".cr2"sv, ".nef"sv, ".arw"sv, ".pef"sv, ".3fr"sv,
                                         ".dcr"sv, ".erf"sv, ".iiq"sv, ".kdc"sv, ".mef"sv, ".mos"sv,
                                         ".nrw"sv, ".sr2"sv, ".srf"sv, ".srw"sv};

/// Many cameras write a TIFF whose first page is a thumbnail. Counting that would pass for counting the photograph.
bool beginsLikeCameraRaw(std::string_view head, std::string_view suffix) {
    const bool isTiff = head.starts_with("II*\0"sv) || head.starts_with("MM\0*"sv);
    return hasAt(head, 6, "HEAPCCDR") || hasAt(head, 4, "ftypcrx ") ||
           (isTiff && (hasAt(head, 8, "CR\2\0"sv) || std::ranges::count(tiffLikeRawSuffixes, suffix) != 0));
}

bool beginsLikeHeif(std::string_view head, std::string_view /*suffix*/) {
    return std::ranges::any_of(std::array{"ftyphei", "ftyphev", "ftypmif", "ftypmsf", "ftypavi"},
                               [&](const char* brand) { return hasAt(head, 4, brand); });
}

} // namespace

Format fitsFormat() {
    return decodedFormat<fitsDecoder>({.content = Content::Picture,
                                       .suffixes = {".fits", ".fit", ".fts"},
                                       .mimeTypes = {"image/fits", "application/fits"},
                                       .signatures = {"SIMPLE  ="},
                                       .sharedSuffixes = {".fz"}});
}

Format hdf5Format() {
    return decodedFormat<hdf5Decoder>({.content = Content::Array,
                                       .suffixes = {".h5", ".hdf5", ".he5", ".nc4"},
                                       .mimeTypes = {"application/x-hdf", "application/x-hdf5"},
                                       .claims = beginsLikeHdf5,
                                       .sharedSuffixes = {".hdf", ".nxs", ".h5ad"},
                                       .entryNoun = "array"});
}

Format zarrFormat() {
    return decodedFormat<zarrDecoder>({.content = Content::Array,
                                       .open = openZarr,
                                       .mimeTypes = {"application/x-zarr"},
                                       .claims = beginsLikeZarr,
                                       .sharedSuffixes = {".zarr", "zarr.json", ".zarray", ".zgroup"},
                                       .entryNoun = "array",
                                       .claimsFolder = isZarrStore});
}

Format dicomFormat() {
    return decodedFormat<dicomDecoder>({.content = Content::Array,
                                        .suffixes = {".dcm"},
                                        .mimeTypes = {"application/dicom"},
                                        .claims = beginsLikeDicom,
                                        .sharedSuffixes = {".ima"},
                                        .entryNoun = "volume",
                                        .claimsFolder = isDicomSeries});
}

Format cameraRawFormat() {
    Format format{.content = Content::Picture,
                  .suffixes = {".dng", ".cr3", ".raf", ".orf", ".rw2"},
                  .mimeTypes = {"image/x-adobe-dng", "image/x-canon-cr2", "image/x-canon-cr3", "image/x-nikon-nef",
                                "image/x-sony-arw", "image/x-fuji-raf", "image/x-olympus-orf", "image/x-panasonic-rw2",
                                "image/x-pentax-pef"},
                  .signatures = {"FUJIFILMCCD-RAW", "IIRO\10\0"sv, "IIRS\10\0"sv, "MMOR\0"sv, "IIU\0"sv, "\0MRM"sv},
                  .claims = beginsLikeCameraRaw,
                  .sharedSuffixes = {tiffLikeRawSuffixes.begin() + 1, tiffLikeRawSuffixes.end()}};
    return decodedFormat<rawDecoder>(std::move(format));
}

Format heifFormat() {
    return decodedFormat<heifDecoder>({.content = Content::Picture,
                                       .suffixes = {".heic", ".heif", ".hif", ".avif"},
                                       .mimeTypes = {"image/heif", "image/heic", "image/avif"},
                                       .claims = beginsLikeHeif});
}

Format jpegXlFormat() {
    return decodedFormat<jpegXlDecoder>({.content = Content::Picture,
                                         .suffixes = {".jxl"},
                                         .mimeTypes = {"image/jxl"},
                                         .signatures = {"\0\0\0\14JXL "sv},
                                         // Any file may begin with the two bytes of a bare stream.
                                         .claims = [](std::string_view head, std::string_view suffix) {
                                             return suffix == ".jxl" && head.starts_with("\xff\x0a");
                                         }});
}

Format jpeg2000Format() {
    return decodedFormat<jpeg2000Decoder>({.content = Content::Picture,
                                           .suffixes = {".jp2", ".j2k", ".j2c", ".jpf", ".jpx"},
                                           .mimeTypes = {"image/jp2", "image/jpx", "image/x-jp2-codestream"},
                                           .signatures = {"\0\0\0\14jP  "sv, "\xff\x4f\xff\x51"}});
}

} // namespace warptally

#include "engine/formats/tiff/codec_headers.h"

#include <webp/decode.h>

namespace warptally {

void requireWebpWidth(const InputFile& file, std::uint64_t offset, std::uint64_t width) {
    const std::string head = bytesAt(file, offset, 64);
    int given = 0;
    if (WebPGetInfo(reinterpret_cast<const std::uint8_t*>(head.data()), head.size(), &given, nullptr) == 0 ||
        static_cast<std::uint64_t>(given) != width) {
        refuseDamaged(file, "TIFF", "a strip holds no WebP picture of its own width");
    }
}

void requireJbigFits(const TiffHandle& tiff, const InputFile& file, const TiffLayout& layout, std::uint32_t piece) {
    constexpr std::size_t headerBytes = 20;
    constexpr std::uint64_t mayEndEarly = 0x20;
    const std::uint64_t bytes = TIFFGetStrileByteCount(tiff.get(), piece);
    requireDecodable(file.path(), bytes, 1);
    std::string data = bytesAt(file, TIFFGetStrileOffset(tiff.get(), piece), bytes);
    if (tiff.field<std::uint16_t>(TIFFTAG_FILLORDER, FILLORDER_MSB2LSB) == FILLORDER_MSB2LSB) {
        TIFFReverseBits(reinterpret_cast<std::uint8_t*>(data.data()), std::ssize(data));
    }
    // A fax does not know its height until a marker at its end gives it.
    const std::size_t marker =
        (bigAt(data, 19, 1) & mayEndEarly) != 0 ? data.find("\xff\5", headerBytes) : std::string::npos;
    const std::uint64_t height = bigAt(data, marker != std::string::npos ? marker + 2 : 8, 4);
    if (bigAt(data, 2, 1) != 1 || divideUp(bigAt(data, 4, 4), 8) != layout.pieceRowBytes() ||
        height > layout.pieceHeight) {
        refuseDamaged(file, "TIFF", "a strip holds no JBIG picture of its own size");
    }
}

} // namespace warptally

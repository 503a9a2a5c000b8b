#include "engine/data/fits_tiles.h"

#include "engine/core/wording.h"
#include "kernels/runtime/arithmetic.h"

#include <algorithm>
#include <vector>

namespace warptally {
namespace {

/// Walks the codes of one tile without decoding them.
bool riceCodesFit(std::span<const unsigned char> codes, std::uint64_t pixels, std::uint64_t blockPixels,
                  std::uint64_t pixelBytes) {
    const unsigned headBits = pixelBytes == 1 ? 3 : pixelBytes == 2 ? 4 : 5;
    const unsigned verbatim = pixelBytes == 1 ? 7 : pixelBytes == 2 ? 15 : 26;
    const std::uint64_t end = 8 * codes.size();
    std::uint64_t at = 8 * pixelBytes;
    const auto takeBit = [&] {
        const std::uint64_t bit = at++;
        return bit >= end ? 1U : codes[bit / 8] >> (7 - bit % 8) & 1U;
    };
    for (std::uint64_t done = 0; done < pixels && at <= end; done += blockPixels) {
        const std::uint64_t count = std::min(blockPixels, pixels - done);
        unsigned head = 0;
        for (unsigned i = 0; i < headBits; ++i) {
            head = head << 1 | takeBit();
        }
        if (head > verbatim) {
            return false;
        }
        at += head == verbatim ? 8 * pixelBytes * count : 0;
        for (std::uint64_t i = 0; head != 0 && head != verbatim && i < count && at <= end; ++i) {
            while (takeBit() == 0) {
            }
            at += head - 1;
        }
    }
    return at <= end;
}

void requireSoundRice(FitsHandle& fits, const std::stop_token& stop) {
    const auto positive = [&](const std::string& keyword, std::uint64_t fallback) {
        return static_cast<std::uint64_t>(std::clamp(fits.number(keyword.c_str()).value_or(fallback), 1.0L, 0x1p62L));
    };
    std::uint64_t blockPixels = 32;
    std::uint64_t pixelBytes = 4;
    for (const std::string place : {"1", "2"}) {
        const std::string name = lowerCase(fits.text(("ZNAME" + place).c_str()).value_or(""));
        blockPixels = name == "blocksize" ? positive("ZVAL" + place, blockPixels) : blockPixels;
        pixelBytes = name == "bytepix" ? positive("ZVAL" + place, pixelBytes) : pixelBytes;
    }
    std::vector<std::pair<std::uint64_t, std::uint64_t>> axes; // The length of the image, and of a tile.
    for (std::uint64_t axis = 1; axis <= std::min<std::uint64_t>(positive("ZNAXIS", 1), MAX_COMPRESS_DIM); ++axis) {
        const std::uint64_t length = positive("ZNAXIS" + std::to_string(axis), 1);
        axes.emplace_back(length, positive("ZTILE" + std::to_string(axis), axis == 1 ? length : 1));
    }
    std::string columnName = "COMPRESSED_DATA";
    int column = 0;
    fits.call(ffgcno, CASEINSEN, columnName.data(), &column);
    std::vector<unsigned char> codes;
    for (std::uint64_t tile = 0, tiles = positive("NAXIS2", 1); tile < tiles; ++tile) {
        throwIfStopped(stop);
        std::uint64_t pixels = 1;
        std::uint64_t rest = tile;
        for (const auto& [length, ofTile] : axes) {
            pixels = cappedProduct(pixels, std::min(ofTile, length - rest % divideUp(length, ofTile) * ofTile));
            rest /= divideUp(length, ofTile);
        }
        const auto row = static_cast<LONGLONG>(tile) + 1;
        LONGLONG bytes = 0;
        LONGLONG offset = 0;
        fits.call(ffgdesll, column, row, &bytes, &offset);
        requireBytes(*fits.file(), "FITS", static_cast<std::uint64_t>(offset), static_cast<std::uint64_t>(bytes));
        if (bytes == 0) { // The tile is in another column, in another codec.
            continue;
        }
        codes.resize(static_cast<std::size_t>(bytes));
        fits.call(ffgcv, TBYTE, column, row, 1, bytes, nullptr, codes.data(), nullptr);
        if (!riceCodesFit(codes, pixels, blockPixels, pixelBytes)) {
            refuseDamaged(*fits.file(), "FITS", "the Rice codes of a tile make no sense");
        }
    }
}

} // namespace

void requireSoundTiles(FitsHandle& fits, const std::stop_token& stop) {
    if (fits.text("ZCMPTYPE").value_or("").starts_with("RICE")) {
        requireSoundRice(fits, stop);
    }
    int ofData = 0;
    int ofUnit = 0; // Editing a header spoils this one, and no sample.
    fits.call(ffvcks, &ofData, &ofUnit);
    if (ofData < 0) {
        refuseDamaged(*fits.file(), "FITS", "its compressed data does not match its DATASUM");
    }
}

} // namespace warptally

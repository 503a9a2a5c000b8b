// What a TIFF page holds, from its tags.
#pragma once

#include "engine/dataset/dataset.h"
#include "engine/formats/tiff/handle.h"

namespace warptally {

/// A page is a grid of pieces: tiles, or strips as wide as the page. A planar page has such a grid for each channel.
struct TiffLayout {
    DatasetInfo info;
    unsigned bits = 0;
    bool planar = false;
    bool tiled = false;
    bool palette = false;
    bool signedChroma = false; ///< CIELAB, whose a and b are signed though its type is not.
    std::uint64_t pieceWidth = 0;
    std::uint64_t pieceHeight = 0;
    unsigned chromaAcross = 1; ///< The pixels that share a Cb and a Cr.
    unsigned chromaDown = 1;
    std::vector<bool> absent;     ///< For each piece, whether the file leaves it out. Empty where it has them all.
    std::uint64_t absentBits = 0; ///< Of each sample of such a piece.

    bool isSparse() const { return !absent.empty(); }
    bool isAbsent(std::uint64_t piece) const { return isSparse() && absent[piece]; }
    bool subsampled() const { return chromaAcross * chromaDown != 1; }
    /// Strips this large are decoded a row at a time, and never held whole.
    bool readByRows() const { return !tiled && !subsampled() && pieceRowBytes() * pieceHeight * planes() > 16 << 20; }
    unsigned planes() const { return planar ? info.channelCount() : 1; }
    unsigned channelsInPiece() const { return planar ? 1 : info.channelCount(); }
    std::uint64_t piecesAcross() const { return divideUp(info.width, pieceWidth); }
    std::uint64_t piecesDown() const { return divideUp(info.height, pieceHeight); }
    std::uint64_t pieceRowBytes() const { return divideUp(pieceWidth * channelsInPiece() * bits, 8); }
};

/// Of the handle's directory, whose absent pieces stand for `noData`. Throws DecodeError for one that is cut short, or
/// that cannot be counted as stored.
TiffLayout tiffLayoutOf(const TiffHandle& tiff, const InputFile& file, const std::optional<std::string>& noData);

} // namespace warptally

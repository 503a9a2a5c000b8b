#pragma once

#include "engine/formats/tiff/layout.h"
#include "engine/formats/tiff/strip_stream.h"

namespace warptally {

/// The rows of one plane of a TIFF whose strips are too large to hold. Rows that are asked for in order are decoded
/// once.
class TiffRows {
public:
    TiffRows(SharedFile file, std::uint64_t directory, const TiffLayout& layout, unsigned plane);

    /// As libtiff would give it. It is valid until the next call.
    const std::byte* row(std::uint64_t y);

private:
    void startStrip(std::uint64_t band);
    void decodeNext();
    void undoFloatPredictor();

    SharedFile m_file;
    std::uint64_t m_directory;
    const TiffLayout& m_layout;
    unsigned m_plane;
    std::unique_ptr<TiffHandle> m_tiff;
    std::unique_ptr<StripStream> m_stream; ///< Null where libtiff decodes.
    std::uint16_t m_predictor = PREDICTOR_NONE;
    std::vector<std::byte> m_row;
    std::optional<std::uint64_t> m_band; ///< The number of the open strip among those of its plane.
    std::uint64_t m_next = 0;            ///< The row that is decoded next.
};

} // namespace warptally

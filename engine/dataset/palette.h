#pragma once

#include "engine/dataset/dataset.h"

namespace warptally {

struct Palette {
    SampleType type = SampleType::U8; ///< U8 or U16.
    unsigned channels = 3;            ///< R, G, B, and with four A.
    std::vector<std::uint16_t> colors;
};

/// The colours that one channel of u8 or u16 indexes stands for. An index past the palette is a DecodeError when read.
std::unique_ptr<Dataset> withPalette(std::unique_ptr<Dataset> indexes, Palette palette);

} // namespace warptally

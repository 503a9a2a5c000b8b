// Which of a TIFF's planes are channels of one page, as ImageJ, OME, tifffile and MetaMorph describe them.
#pragma once

#include "engine/dataset/entry.h"
#include "engine/io/input_file.h"

#include <map>
#include <vector>

namespace warptally {

struct TiffAxes {
    struct Plane {
        std::uint64_t index = 0;
        std::size_t name = 0; ///< Its place in `names`.
    };

    std::vector<std::vector<Plane>> pages; ///< Each with its channels. None where every directory is a page.
    std::vector<std::string> names;        ///< An empty one leaves the plane its own.
    Axes ofPages;                          ///< Depth, time and any others that are longer than 1.
    /// All the planes, where they follow the first one's samples and have no directories. Otherwise zero.
    std::uint64_t unlistedPlanes = 0;
    /// Why the channels cannot be told from the other axes, where that is so.
    std::string doubt;
    std::vector<std::uint64_t> sidePages = {};        ///< Those that are named as labels or overviews, in order.
    std::map<std::size_t, std::uint32_t> colors = {}; ///< By their places in `names`, as 0xRRGGBB.
};

inline Axis::Role roleOfLetter(char letter) {
    return letter == 'Z' ? Axis::Depth : letter == 'T' ? Axis::Time : Axis::Other;
}

struct TiffFacts {
    std::string_view description; ///< Of the first directory, like what follows.
    std::uint64_t directories = 0;
    unsigned samplesPerPixel = 1;
    std::uint64_t pixels = 0;
    bool compressed = false;
    std::uint64_t metaMorphPlanes = 0; ///< As an STK file's own tag gives them.
};

/// Throws DecodeError where the description promises planes that the file lacks.
TiffAxes tiffAxesOf(const InputFile& file, const TiffFacts& facts);

} // namespace warptally

#pragma once

#include "tests/support/opening.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <ImfTiledOutputFile.h>

namespace warptally::tests {

/// Three channels, which DWA compresses in its three ways: R and A of halves, and id, which is the pixel's number
/// divided by 9. Tiles have a side of 48.
inline std::string exrWith(int codec, bool tiled, int width, int height) {
    const std::string path = fileWith("made.exr", "").path;
    Imf::Header header(width, height);
    header.compression() = static_cast<Imf::Compression>(codec);
    std::vector<std::uint16_t> halves;
    std::vector<std::uint32_t> ids;
    for (int pixel = 0; pixel < width * height; ++pixel) {
        halves.push_back(static_cast<std::uint16_t>(0x3800 + pixel / 9 % 256));
        ids.push_back(static_cast<std::uint32_t>(pixel / 9));
    }
    Imf::FrameBuffer frame;
    const auto add = [&](const char* name, Imf::PixelType type, const void* samples) {
        header.channels().insert(name, Imf::Channel(type));
        frame.insert(name, Imf::Slice::Make(type, samples, header.dataWindow()));
    };
    add("R", Imf::HALF, halves.data());
    add("A", Imf::HALF, halves.data());
    add("id", Imf::UINT, ids.data());
    if (tiled) {
        header.setTileDescription(Imf::TileDescription(48, 48));
        Imf::TiledOutputFile output(path.c_str(), header);
        output.setFrameBuffer(frame);
        output.writeTiles(0, output.numXTiles() - 1, 0, output.numYTiles() - 1);
    } else {
        Imf::OutputFile output(path.c_str(), header);
        output.setFrameBuffer(frame);
        output.writePixels(height);
    }
    return textOf(path);
}

} // namespace warptally::tests

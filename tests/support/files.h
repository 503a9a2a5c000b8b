// Tests make their own files.
#pragma once

#include "engine/run/source.h"

#include <QTemporaryDir>

#include <cstring>
#include <span>

namespace warptally::tests {

using Bytes = std::vector<std::byte>;

template <class T>
Bytes bytesFrom(const std::vector<T>& values) {
    const std::span<const std::byte> bytes = std::as_bytes(std::span(values));
    return {bytes.begin(), bytes.end()};
}

Bytes randomBytes(std::size_t count, std::uint64_t seed = 1);
Bytes readAll(Dataset& dataset);
/// Whether runs of any length, in any order, agree with the whole, while another thread does the same with a dataset
/// of its own.
bool readsInAnyOrder(const Source& source);
Bytes contentOf(const std::string& path);

class Folder {
public:
    std::string path(const std::string& name) const { return m_folder.path().toStdString() + "/" + name; }
    std::string write(const std::string& name, const Bytes& content) const;
    std::string writeText(const std::string& name, std::string_view text) const;
    /// Zeros that take no room on disk, and so can be more than any test has time to count.
    std::string writeSparse(const std::string& name, std::uint64_t size) const;

private:
    QTemporaryDir m_folder;
};

struct PngPicture {
    unsigned width = 0;
    unsigned height = 0;
    int depth = 8;
    int colorType = 0;
    std::vector<std::uint16_t> samples;
    bool interlaced = false;
    std::vector<std::array<std::uint8_t, 3>> palette = {};
    std::vector<std::uint8_t> alphas = {};
    std::optional<std::uint16_t> colorKey = {}; ///< In every channel.
    std::uint8_t significantBits = 0;
};

struct TiffPicture {
    unsigned width = 0;
    unsigned height = 0;
    SampleType type = SampleType::U8;
    unsigned channels = 1;
    Bytes samples; ///< Interleaved.
    int compression = 1;
    bool tiled = false;
    bool planar = false;
    bool bigEndian = false;
    unsigned packedBits = 0; ///< Then `samples` has the packed rows.
};

void writePng(const std::string& path, const PngPicture& picture);
void writeJpeg(const std::string& path, unsigned width, unsigned height, const Bytes& rgb, bool progressive = false);
void writeTiff(const std::string& path, const std::vector<TiffPicture>& pages);

} // namespace warptally::tests

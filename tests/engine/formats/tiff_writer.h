// Writes TIFFs byte by byte, with tags and data that libtiff would not write.
#pragma once

#include "tests/support/opening.h"

#include <tiffio.h>

#include <map>

namespace warptally::tests {

struct TagValue {
    TagValue(int number) : TagValue(TIFF_LONG, 1, packed({number}, 4)) {}
    TagValue(const std::string& text) : TagValue(TIFF_ASCII, std::ssize(text) + 1, text + '\0') {}
    TagValue(const char* text) : TagValue(std::string(text)) {}
    TagValue(int ofType, std::int64_t values, std::string content)
        : type(ofType), count(values), bytes(std::move(content)) {}

    int type;
    std::int64_t count;
    std::string bytes; ///< They go behind an offset where there are more than four.
};

using Tags = std::map<int, TagValue>;

/// Of grey bytes, unless its tags say otherwise.
struct TiffPage {
    int width = 1;
    int height = 1;
    std::vector<std::string> pieces; ///< Its strips, or its tiles where it has a tile's width.
    Tags tags = {};
};

inline TiffPage flatPage(int width, int height, char value, Tags tags = {}) {
    return {width, height, {std::string(static_cast<std::size_t>(width) * height, value)}, std::move(tags)};
}

/// Each page has its data, then its directory, and last the values of its tags in their order.
inline std::string tiffContent(const std::vector<TiffPage>& pages) {
    std::string content = "II" + packed({42, 0, 0}, 2);
    std::size_t link = 4;
    for (auto [width, height, pieces, tags] : pages) {
        TagValue offsets(TIFF_LONG, std::ssize(pieces), "");
        TagValue lengths = offsets;
        for (const std::string& piece : pieces) {
            offsets.bytes += packed({std::ssize(content)}, 4);
            lengths.bytes += packed({std::ssize(piece)}, 4);
            content += piece;
        }
        const bool tiled = tags.contains(TIFFTAG_TILEWIDTH);
        tags.insert({{TIFFTAG_IMAGEWIDTH, width},
                     {TIFFTAG_IMAGELENGTH, height},
                     {TIFFTAG_BITSPERSAMPLE, 8},
                     {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK},
                     {tiled ? TIFFTAG_TILEOFFSETS : TIFFTAG_STRIPOFFSETS, offsets},
                     {tiled ? TIFFTAG_TILEBYTECOUNTS : TIFFTAG_STRIPBYTECOUNTS, lengths}});
        content.replace(link, 4, packed({std::ssize(content)}, 4));
        content += packed({std::ssize(tags)}, 2);
        link = content.size() + 12 * tags.size();
        std::string values(4, '\0');
        for (const auto& [tag, value] : tags) {
            const bool apart = value.bytes.size() > 4;
            content += packed({tag, value.type}, 2) + packed({value.count}, 4);
            content += apart ? packed({static_cast<std::int64_t>(link + values.size())}, 4)
                             : value.bytes + std::string(4 - value.bytes.size(), '\0');
            values += apart ? value.bytes : "";
        }
        content += values;
    }
    return content;
}

inline FileSource tiffWith(const std::vector<TiffPage>& pages, const Selection& selection = {}) {
    return fileWith("a.tif", tiffContent(pages), {.path = {}, .selection = selection});
}

inline FileSource allPagesWith(const std::vector<TiffPage>& pages) {
    return tiffWith(pages, {.allPages = true});
}

/// Of noise.
inline std::string jpegOf(unsigned width, unsigned height) {
    const std::string path = fileWith("made.jpg", "").path;
    writeJpeg(path, width, height, randomBytes(std::size_t{3} * width * height));
    return textOf(path);
}

/// For strips or tiles from `jpegOf`.
inline Tags jpegTags(Tags tags = {}) {
    tags.insert({{TIFFTAG_COMPRESSION, COMPRESSION_JPEG},
                 {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_YCBCR},
                 {TIFFTAG_SAMPLESPERPIXEL, 3}});
    return tags;
}

} // namespace warptally::tests

// A file, and how to read it.
#pragma once

#include "engine/dataset/glimpses.h"
#include "engine/dataset/subset.h"

namespace warptally {

struct RawOptions {
    bool forced = false; ///< Count the bytes even of a format that is recognised. A type implies it.
    std::optional<SampleType> type = {};
    bool bigEndian = false;
    std::uint64_t offset = 0;
    std::optional<std::uint64_t> length = {};
    unsigned channels = 1;                    ///< Also picks an axis of an array, by its length.
    std::optional<std::uint64_t> width = {};  ///< Pixels in a row, which makes the data a picture.
    std::optional<std::uint64_t> stride = {}; ///< Bytes from row to row.

    bool operator==(const RawOptions&) const = default;
};

enum class PaletteUse { AsFormatSuggests, Index, Color };

enum class DecimalMark { AsTableSuggests, Point, Comma };

enum class ValueKind { AsFormatSuggests, Stored, Physical };

/// Which part of a container is counted.
struct Selection {
    std::optional<std::string> entry = {};        ///< A column may also be given by its number, from 1.
    std::optional<std::int64_t> channelAxis = {}; ///< Of an array: from 0, or negative from the end.
    std::optional<std::uint64_t> page = {};       ///< With none, an array is counted whole, and of a stack the first.
    bool allPages = false;                        ///< Then `page` is ignored.
    bool asOneRow = false; ///< An array that is counted whole gets no pages, so a region is a run.

    bool operator==(const Selection&) const = default;
};

struct FileSource {
    std::string path; ///< "-" is standard input. It may be a folder.
    RawOptions raw = {};
    Selection selection = {};
    PaletteUse palette = PaletteUse::AsFormatSuggests;
    bool asTable = false; ///< Any text is taken for a table, and other formats are refused.
    DecimalMark decimal = DecimalMark::AsTableSuggests;
    TableLines lines = {};
    bool skipRowNumbers = false; ///< A table's default column is never one that only numbers its rows.
    ValueKind values = ValueKind::AsFormatSuggests;
    bool keepsNoData = false;             ///< Also counts what the file marks as no data.
    std::optional<std::string> mask = {}; ///< The path of a picture or array. Pixels where it is 0 are left out.
    Subset subset = {};
    Glimpses glimpses = {};
    std::vector<std::string> otherPaths = {}; ///< Read in the same way, and counted together with `path`.

    /// One of its files alone.
    FileSource only(const std::string& file) const {
        FileSource one = *this;
        one.path = file;
        one.otherPaths = {};
        one.glimpses = {};
        return one;
    }

    bool operator==(const FileSource&) const = default;
};

} // namespace warptally

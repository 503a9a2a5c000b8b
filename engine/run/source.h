// What to open, and how to read it.
#pragma once

#include "engine/dataset/subset.h"
#include "engine/synthetic/synthetic.h"

#include <optional>
#include <stop_token>
#include <variant>

namespace warptally {

struct RawOptions {
    bool forced = false; ///< Count the bytes even of a format that is recognised. A type implies it.
    std::optional<SampleType> type = {};
    bool bigEndian = false;
    std::uint64_t offset = 0;
    std::optional<std::uint64_t> length = {};
    unsigned channels = 1;                    ///< Also splits a tensor.
    std::optional<std::uint64_t> width = {};  ///< Pixels in a row, which makes the data a picture.
    std::optional<std::uint64_t> stride = {}; ///< Bytes from row to row.

    bool operator==(const RawOptions&) const = default;
};

enum class PaletteUse { AsFormatSuggests, Index, Color };

enum class DecimalMark { AsTableSuggests, Point, Comma };

struct FileSource {
    std::string path; ///< "-" is standard input.
    RawOptions raw = {};
    PaletteUse palette = PaletteUse::AsFormatSuggests;
    std::uint64_t page = 0;
    bool allPages = false; ///< Then `page` is ignored.
    std::optional<std::string> tensor = {};
    std::optional<std::string> column = {}; ///< A name, or a number from 1.
    Subset subset = {};
    DecimalMark decimal = DecimalMark::AsTableSuggests;

    bool operator==(const FileSource&) const = default;
};

/// One of `builtInSamples()`.
struct SampleSource {
    std::string id;
    Subset subset = {};

    bool operator==(const SampleSource&) const = default;
};

using Source = std::variant<FileSource, SampleSource, Synthetic>;

/// Synthetic data has none.
Subset subsetOf(const Source& source);
Source withSubset(Source source, const Subset& subset);

/// Throws FileError, UsageError or Cancelled.
std::shared_ptr<Dataset> openSource(const Source& source, const std::stop_token& stop = {});

} // namespace warptally

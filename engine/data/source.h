// What to open, and how to read it.
#pragma once

#include "engine/data/dataset.h"
#include "engine/data/synthetic.h"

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
    unsigned channels = 1;

    bool operator==(const RawOptions&) const = default;
};

enum class PaletteUse { AsFormatSuggests, Index, Color };

struct FileSource {
    std::string path; ///< "-" is standard input.
    RawOptions raw = {};
    PaletteUse palette = PaletteUse::AsFormatSuggests;
    std::uint64_t page = 0;

    bool operator==(const FileSource&) const = default;
};

/// One of `builtInSamples()`.
struct SampleSource {
    std::string id;

    bool operator==(const SampleSource&) const = default;
};

using Source = std::variant<FileSource, SampleSource, Synthetic>;

/// Throws FileError, UsageError or Cancelled.
std::unique_ptr<Dataset> openSource(const Source& source, const std::stop_token& stop = {});

} // namespace warptally

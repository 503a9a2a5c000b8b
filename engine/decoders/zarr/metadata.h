// The metadata of Zarr 2 and 3, in one form.
#pragma once

#include "engine/decoders/decoder.h"
#include "engine/io/linked_files.h"

#include <nlohmann/json.hpp>

namespace warptally {

struct ZarrNode {
    bool isArray = false;
    nlohmann::json metadata = nlohmann::json::object();
    nlohmann::json attributes = nlohmann::json::object();
};

/// Nothing where that folder of the store is neither a group nor an array. Throws DecodeError.
std::optional<ZarrNode> zarrNodeAt(const LinkedFiles& store, const std::filesystem::path& folder);

/// From the bytes of a chunk to its samples.
struct ZarrCodecs {
    std::vector<std::size_t> order; ///< Its axes as they are stored, the slowest first.
    bool bigEndian = false;
    std::vector<std::string> layers = {}; ///< Compressions and checksums, the outermost last.
};

struct ZarrArray {
    Entry entry = {.layout = Layout::RowMajor};
    SampleType type = SampleType::U8;
    Tiling tiling = {}; ///< Of the chunks that are decoded, which in a sharded array are the inner ones.
    Shape shard = {};   ///< What one file holds.
    ZarrCodecs codecs = {};
    std::optional<ZarrCodecs> indexCodecs = {}; ///< Of a sharded array.
    bool indexIsFirst = false;
    std::uint64_t fillBits = 0;
    std::string keyPrefix = {};
    std::string keySeparator = {};
};

/// An array that cannot be counted says why in its entry. Throws nlohmann::json::exception or std::runtime_error.
ZarrArray zarrArrayOf(const ZarrNode& node);

} // namespace warptally

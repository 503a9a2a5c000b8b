#include "engine/decoders/zarr/metadata.h"

#include "engine/core/wording.h"
#include "engine/dataset/type_names.h"

#include <numeric>

namespace warptally {
namespace {

/// Python writes NaN and Infinity as bare words, which are not JSON.
std::string withQuotedNonNumbers(std::string_view text) {
    std::string quoted;
    for (bool inString = false; !text.empty();) {
        std::size_t length = inString && text[0] == '\\' ? 2 : 1;
        inString ^= text[0] == '"';
        for (const std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
            length = !inString && text.starts_with(word) ? word.size() : length;
        }
        quoted.append(length > 2 ? "\"" : "").append(text.substr(0, length)).append(length > 2 ? "\"" : "");
        text.remove_prefix(std::min(length, text.size()));
    }
    return quoted;
}

std::optional<nlohmann::json> zarrJsonAt(const LinkedFiles& store, const std::filesystem::path& name) {
    const std::optional<std::filesystem::path> path = store.locate(name);
    if (!path) {
        return std::nullopt;
    }
    const InputFile file(*path, {});
    nlohmann::json json = nlohmann::json::parse(withQuotedNonNumbers(bytesAt(file, 0, 100'000'000)), nullptr, false);
    return json.is_object() ? json : throw std::runtime_error("its " + name.string() + " is not a JSON object");
}

/// Thrown for what is valid and cannot be read.
struct UnreadFeature : std::runtime_error {
    using std::runtime_error::runtime_error;
};

Shape countsIn(const nlohmann::json& list, std::uint64_t least) {
    const auto isCount = [&](const nlohmann::json& each) { return each.is_number_unsigned() && each >= least; };
    if (!list.is_array() || list.size() > 64 || !std::all_of(list.begin(), list.end(), isCount)) {
        throw std::runtime_error("a shape is not a list of counts");
    }
    return list;
}

ZarrCodecs plainCodecs(std::size_t axes) {
    ZarrCodecs codecs{std::vector<std::size_t>(axes)};
    std::iota(codecs.order.begin(), codecs.order.end(), 0);
    return codecs;
}

std::string layerNamed(const std::string& codec) {
    const std::string name = codec.substr(codec.starts_with("numcodecs.") ? 10 : 0);
    for (const auto& [theirs, ours] : {std::pair("blosc", "blosc"),
                                       {"zstd", "zstd"},
                                       {"gzip", "gzip"},
                                       {"zlib", "gzip"},
                                       {"bz2", "bzip2"},
                                       {"lzma", "xz"},
                                       {"crc32c", "crc32c"}}) {
        if (name == theirs) {
            return ours;
        }
    }
    throw UnreadFeature{"the codec '" + codec + "'"};
}

/// Version 3 gives a name alone, or an object with a name and a configuration.
std::pair<std::string, nlohmann::json> extensionOf(const nlohmann::json& json) {
    const nlohmann::json none = nlohmann::json::object();
    return json.is_string() ? std::pair(json.get<std::string>(), none)
                            : std::pair(json.at("name").get<std::string>(), json.value("configuration", none));
}

ZarrCodecs codecsIn(const nlohmann::json& list, std::size_t axes) {
    ZarrCodecs codecs = plainCodecs(axes);
    for (const nlohmann::json& codec : list) {
        const auto [name, settings] = extensionOf(codec);
        if (name == "transpose") {
            const Shape order = countsIn(settings.at("order"), 0);
            const std::vector<std::size_t> before = codecs.order;
            if (!std::ranges::is_permutation(order, before)) {
                throw std::runtime_error("a transposition makes no sense");
            }
            std::ranges::transform(order, codecs.order.begin(), [&](std::uint64_t axis) { return before[axis]; });
        } else if (name == "bytes") {
            const std::string endian = settings.value("endian", "little");
            codecs.bigEndian =
                endian == "big" || (endian == "little" ? false : throw UnreadFeature{"the byte order " + endian});
        } else {
            codecs.layers.push_back(layerNamed(name));
        }
    }
    return codecs;
}

void readVersion2(const nlohmann::json& metadata, ZarrArray& array) {
    array.shard = array.tiling.tile = countsIn(metadata.at("chunks"), 1);
    array.codecs = plainCodecs(array.shard.size());
    array.codecs.bigEndian = metadata.at("dtype").get<std::string>().starts_with('>');
    if (metadata.at("order") == "F") {
        std::ranges::reverse(array.codecs.order);
    }
    for (const nlohmann::json& filter : metadata.value("filters", nlohmann::json())) {
        array.codecs.layers.push_back(layerNamed(filter.at("id")));
    }
    if (const nlohmann::json& compressor = metadata.at("compressor"); !compressor.is_null()) {
        array.codecs.layers.push_back(layerNamed(compressor.at("id")));
    }
    array.keySeparator = metadata.value("dimension_separator", nlohmann::json()) == "/" ? "/" : ".";
}

void readVersion3(const nlohmann::json& metadata, ZarrArray& array) {
    const auto [grid, gridSettings] = extensionOf(metadata.at("chunk_grid"));
    const auto [encoding, keySettings] = extensionOf(metadata.at("chunk_key_encoding"));
    if (grid != "regular" || (encoding != "default" && encoding != "v2") ||
        !metadata.value("storage_transformers", nlohmann::json()).empty()) {
        throw UnreadFeature{"an extension of its grid, keys or storage"};
    }
    array.keyPrefix = encoding == "default" ? "c" : "";
    array.keySeparator = keySettings.value("separator", encoding == "default" ? "/" : ".");
    array.shard = array.tiling.tile = countsIn(gridSettings.at("chunk_shape"), 1);
    const nlohmann::json& codecs = metadata.at("codecs");
    const auto [first, sharding] = extensionOf(codecs.at(0));
    const bool isSharded = codecs.size() == 1 && first == "sharding_indexed";
    array.codecs = codecsIn(isSharded ? sharding.at("codecs") : codecs, array.shard.size());
    if (isSharded) {
        array.tiling.tile = countsIn(sharding.at("chunk_shape"), 1);
        array.indexCodecs = codecsIn(sharding.at("index_codecs"), 0);
        array.indexIsFirst = sharding.value("index_location", "end") == "start";
    }
}

std::uint64_t fillBitsOf(const nlohmann::json& fill, SampleType type) {
    const kernels::Encoding& encoding = encodingOf(type);
    const std::string text = fill.is_string()   ? fill.get<std::string>()
                             : fill.is_number() ? fill.dump()
                             : fill == true     ? "1"
                                                : "0";
    if (text.starts_with("0x")) {
        return std::stoull(text, nullptr, 16);
    }
    if (text == "NaN" && isFloat(type)) {
        return encoding.bitsOf(encoding.lastFinite + 1) | ~std::uint64_t{0} >> (65 - 8 * bytesOf(type));
    }
    const std::optional<ValueRange> value = valueRangeSpelt(text.substr(0, text.find("inity")));
    const std::optional<KeyRange> keys = value && !value->isNan() ? keysIn(*value, type) : std::nullopt;
    return keys ? encoding.bitsOf(keys->last) : throw std::runtime_error("a fill value is none of its type");
}

} // namespace

std::optional<ZarrNode> zarrNodeAt(const LinkedFiles& store, const std::filesystem::path& folder) {
    const nlohmann::json none = nlohmann::json::object();
    if (const std::optional<nlohmann::json> json = zarrJsonAt(store, folder / "zarr.json")) {
        return ZarrNode{json->at("node_type") == "array", *json, json->value("attributes", none)};
    }
    const std::optional<nlohmann::json> array = zarrJsonAt(store, folder / ".zarray");
    if (!array && !store.locate(folder / ".zgroup")) {
        return std::nullopt;
    }
    return ZarrNode{array.has_value(), array.value_or(none), zarrJsonAt(store, folder / ".zattrs").value_or(none)};
}

ZarrArray zarrArrayOf(const ZarrNode& node) {
    const nlohmann::json& metadata = node.metadata;
    const bool isVersion3 = metadata.at("zarr_format") == 3;
    ZarrArray array{.tiling = {countsIn(metadata.at("shape"), 0), {}}};
    const nlohmann::json names = isVersion3 ? metadata.value("dimension_names", nlohmann::json())
                                            : node.attributes.value("_ARRAY_DIMENSIONS", nlohmann::json());
    for (const std::uint64_t length : array.tiling.shape) {
        const std::size_t axis = array.entry.axes.size();
        array.entry.axes.push_back(namedAxis(length, names.is_array() && axis < names.size() && names[axis].is_string()
                                                         ? names[axis].get<std::string>()
                                                         : ""));
    }
    const nlohmann::json& typeField = metadata.at(isVersion3 ? "data_type" : "dtype");
    const std::string typeName = typeField.is_array() ? "record" : extensionOf(typeField).first;
    const std::optional<SampleType> type = isVersion3 ? typeOfNumpyName(typeName) : typeOfNumpyCode(typeName);
    array.type = type.value_or(SampleType::U8);
    array.entry.type = type ? std::string(nameOf(*type)) : typeName.substr(0, 32);
    array.entry.countable = type.has_value();
    if (!type) {
        return array;
    }
    try {
        isVersion3 ? readVersion3(metadata, array) : readVersion2(metadata, array);
    } catch (const UnreadFeature& feature) {
        array.entry.countable = false;
        array.entry.problem = "this Zarr array has " + printable(feature.what()) + ", which cannot be read.";
        return array;
    }
    const auto divides = [](std::uint64_t shard, std::uint64_t chunk) { return shard % chunk == 0; };
    if (array.shard.size() != array.tiling.shape.size() ||
        !std::ranges::equal(array.shard, array.tiling.tile, divides)) {
        throw std::runtime_error("the chunks of an array do not suit its shape");
    }
    array.fillBits = fillBitsOf(metadata.at("fill_value"), *type);
    return array;
}

} // namespace warptally

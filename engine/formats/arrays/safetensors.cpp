// safetensors: a JSON table of tensors, and then their little-endian samples.
#include "engine/core/wording.h"
#include "engine/formats/arrays/stored_arrays.h"
#include "engine/formats/format.h"

#include <nlohmann/json.hpp>

namespace warptally {
namespace {

constexpr std::string_view safetensors = "safetensors";
constexpr std::uint64_t safetensorsLengthBytes = 8;

StoredArray listedTensor(const InputFile& file, std::uint64_t dataStart, const std::string& name,
                         const nlohmann::json& entry) {
    const auto require = [&](bool holds, const char* cause) {
        if (!holds) {
            refuseDamaged(file, safetensors, "its tensor '" + name + "' " + cause);
        }
    };
    const auto counts = [&](const char* key) {
        require(entry.contains(key) && entry[key].is_array(), "has no shape or no place");
        std::vector<std::uint64_t> values;
        for (const nlohmann::json& value : entry[key]) {
            require(value.is_number_unsigned(), "has a size that is not a count");
            values.push_back(value.get<std::uint64_t>());
        }
        return values;
    };
    require(entry.contains("dtype") && entry["dtype"].is_string(), "has no type");
    StoredArray tensor{{name, entry["dtype"].get<std::string>(), {}, Layout::RowMajor, false}};
    for (const std::uint64_t length : counts("shape")) {
        tensor.entry.axes.push_back({length});
    }
    const std::vector<std::uint64_t> place = counts("data_offsets");
    require(place.size() == 2 && place[0] <= place[1], "has no place");
    requireBytes(file, safetensors, dataStart, place[1]);
    tensor.offset = dataStart + place[0];
    const std::string typeName = tensor.entry.type == "BOOL" ? "u8" : lowerCase(tensor.entry.type);
    if (typeName.starts_with("f8_")) {
        tensor.code = float8Named("float8_" + typeName.substr(3) + (typeName == "f8_e4m3" ? "fn" : ""));
        tensor.entry.countable = tensor.code != nullptr;
    }
    for (const SampleType type : allSampleTypes) {
        if (nameOf(type) == typeName) {
            tensor.setType(type);
            tensor.entry.countable = true;
        }
    }
    require(!tensor.entry.countable || tensor.storage().spannedBytes() == place[1] - place[0],
            "has a shape that does not match its size");
    return tensor;
}

/// In the order of their data.
std::vector<StoredArray> listedTensors(const InputFile& file, std::uint64_t headerBytes) {
    if (headerBytes > 100'000'000) { // The format's own limit.
        refuseFeature(file, safetensors, "a header of more than 100 MB");
    }
    requireBytes(file, safetensors, safetensorsLengthBytes, headerBytes);
    const auto header = nlohmann::json::parse(bytesAt(file, safetensorsLengthBytes, headerBytes), nullptr, false);
    if (!header.is_object()) {
        refuseDamaged(file, safetensors, "its header is not a JSON object");
    }
    std::vector<StoredArray> tensors;
    for (auto entry = header.begin(); entry != header.end(); ++entry) {
        if (entry.key() != "__metadata__") {
            tensors.push_back(listedTensor(file, safetensorsLengthBytes + headerBytes, entry.key(), entry.value()));
        }
    }
    std::ranges::stable_sort(tensors, {}, &StoredArray::offset);
    return tensors;
}

Container openSafetensors(const InputFile& file, const FileSource& /*source*/, const std::stop_token& /*stop*/) {
    const std::uint64_t headerBytes = littleAt(bytesAt(file, 0, safetensorsLengthBytes), 0, safetensorsLengthBytes);
    return containerOfArrays(file, safetensors, "safetensors", listedTensors(file, headerBytes));
}

/// The format has no signature, only a length and the start of JSON.
bool beginsLikeSafetensors(std::string_view head, std::string_view suffix) {
    return hasAt(head, safetensorsLengthBytes, "{") &&
           (suffix == ".safetensors" ||
            (littleAt(head, 4, 4) == 0 && (head.find("\"dtype\"") != std::string_view::npos ||
                                           head.find("\"__metadata__\"") != std::string_view::npos)));
}

} // namespace

Format safetensorsFormat() {
    return {.name = safetensors,
            .content = Content::Array,
            .open = openSafetensors,
            .suffixes = {".safetensors"},
            .mimeTypes = {"application/x-safetensors"},
            .claims = beginsLikeSafetensors};
}

} // namespace warptally

// safetensors: a JSON table of tensors, and then their little-endian samples.
#include "engine/core/wording.h"
#include "engine/dataset/stored_samples.h"
#include "engine/formats/format.h"

#include <nlohmann/json.hpp>

namespace warptally {
namespace {

constexpr std::string_view safetensors = "safetensors";
constexpr std::uint64_t safetensorsLengthBytes = 8;

struct ListedTensor {
    Entry entry;
    SampleType type = SampleType::U8;
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
};

ListedTensor listedTensor(const InputFile& file, const std::string& name, const nlohmann::json& entry) {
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
    ListedTensor tensor{{name, entry["dtype"].get<std::string>(), {}, Layout::RowMajor, false}};
    for (const std::uint64_t length : counts("shape")) {
        tensor.entry.axes.push_back({length});
    }
    const std::vector<std::uint64_t> place = counts("data_offsets");
    require(place.size() == 2 && place[0] <= place[1], "has no place");
    tensor.begin = place[0];
    tensor.end = place[1];
    const std::string typeName = tensor.entry.type == "BOOL" ? "u8" : lowerCase(tensor.entry.type);
    for (const SampleType type : allSampleTypes) {
        if (nameOf(type) == typeName) {
            tensor.type = type;
            tensor.entry.type = typeName;
            tensor.entry.countable = true;
            require(cappedProduct(elementsOf(tensor.entry.axes), bytesOf(type)) == tensor.end - tensor.begin,
                    "has a shape that does not match its size");
        }
    }
    return tensor;
}

/// In the order of their data.
std::vector<ListedTensor> listedTensors(const InputFile& file, std::uint64_t headerBytes) {
    if (headerBytes > 100'000'000) { // The format's own limit.
        refuseFeature(file, safetensors, "a header of more than 100 MB");
    }
    requireBytes(file, safetensors, safetensorsLengthBytes, headerBytes);
    const auto header = nlohmann::json::parse(bytesAt(file, safetensorsLengthBytes, headerBytes), nullptr, false);
    if (!header.is_object()) {
        refuseDamaged(file, safetensors, "its header is not a JSON object");
    }
    std::vector<ListedTensor> tensors;
    for (auto entry = header.begin(); entry != header.end(); ++entry) {
        if (entry.key() != "__metadata__") {
            tensors.push_back(listedTensor(file, entry.key(), entry.value()));
            requireBytes(file, safetensors, safetensorsLengthBytes + headerBytes, tensors.back().end);
        }
    }
    std::ranges::stable_sort(tensors, {}, &ListedTensor::begin);
    return tensors;
}

Container openSafetensors(const InputFile& input, const FileSource& /*source*/, const std::stop_token& /*stop*/) {
    const SharedFile file = share(input);
    const std::uint64_t headerBytes = littleAt(bytesAt(*file, 0, safetensorsLengthBytes), 0, safetensorsLengthBytes);
    const std::vector<ListedTensor> tensors = listedTensors(*file, headerBytes);
    std::vector<Entry> entries(tensors.size());
    std::ranges::transform(tensors, entries.begin(), &ListedTensor::entry);
    return {std::move(entries), [file, headerBytes, tensors](std::size_t index, std::uint64_t) {
                const ListedTensor& tensor = tensors[index];
                return openStored(arrayInfo(file->path(), "safetensors", tensor.type, tensor.entry), file,
                                  {safetensorsLengthBytes + headerBytes + tensor.begin});
            }};
}

/// The format has no signature, only a length and the start of JSON.
bool beginsLikeSafetensors(std::string_view head, std::string_view extension) {
    return hasAt(head, safetensorsLengthBytes, "{") &&
           (extension == ".safetensors" ||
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

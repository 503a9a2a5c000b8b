// A model in several files, by its index: JSON whose "weight_map" says which file has each tensor.
#include "engine/core/wording.h"
#include "engine/formats/format.h"
#include "engine/io/file_bytes.h"
#include "engine/io/linked_files.h"

#include <nlohmann/json.hpp>

#include <map>

namespace warptally {
namespace {

constexpr std::string_view shardIndex = "shard index";

/// The names of the tensors, by file.
std::map<std::string, std::vector<std::string>> shardsListedIn(const InputFile& file) {
    if (file.size() > 100'000'000) {
        refuseFeature(file, shardIndex, "more than 100 MB");
    }
    const auto index = nlohmann::json::parse(wholeContent(file), nullptr, false);
    if (!index.contains("weight_map") || !index["weight_map"].is_object()) {
        refuseDamaged(file, shardIndex, "it is not JSON with a weight_map");
    }
    std::map<std::string, std::vector<std::string>> shards;
    for (auto entry = index["weight_map"].begin(); entry != index["weight_map"].end(); ++entry) {
        if (!entry->is_string()) {
            refuseDamaged(file, shardIndex, "it names no file for '" + entry.key() + "'");
        }
        shards[entry->get<std::string>()].push_back(entry.key());
    }
    return shards;
}

Container openShard(const std::string& path, const std::stop_token& stop) {
    const InputFile shard(path, stop);
    const std::string head = bytesAt(shard, 0, recognitionBytes);
    const Format torch = torchFormat();
    return (torch.claims(head, ".pt") ? torch : safetensorsFormat()).open(shard, {path}, stop);
}

Container openShardIndex(const InputFile& file, const FileSource& /*source*/, const std::stop_token& stop) {
    const LinkedFiles folder(file.path());
    Container model;
    auto openers = std::make_shared<std::vector<std::function<std::shared_ptr<Dataset>()>>>();
    for (const auto& [name, tensors] : shardsListedIn(file)) {
        throwIfStopped(stop);
        // A download may be unfinished. The tensors of the other shards can still be counted.
        auto shard = std::make_shared<Container>();
        std::string problem = "its shard '" + printable(name) + "' is missing.";
        if (const std::optional<std::filesystem::path> path = folder.locate(name)) {
            try {
                *shard = openShard(*path, stop);
                problem = "its shard '" + printable(name) + "' lacks a tensor that it should have.";
            } catch (const FileError& error) {
                problem = "in its shard '" + printable(name) + "', " + error.problem;
            }
        }
        std::map<std::string_view, std::size_t> held;
        for (std::size_t index = 0; index < shard->entries.size(); ++index) {
            held.emplace(shard->entries[index].name, index);
        }
        bool isWhole = true;
        for (const std::string& tensor : tensors) {
            const auto found = held.find(tensor);
            const std::size_t index = found != held.end() ? found->second : 0;
            isWhole &= found != held.end();
            model.entries.push_back(found != held.end()
                                        ? shard->entries[index]
                                        : Entry{tensor, "", {}, Layout::RowMajor, false, false, problem});
            openers->emplace_back([shard, index] { return shard->open(index, 0); });
        }
        if (!isWhole && model.notices.empty()) {
            model.notices.emplace_back("This model is not whole: " + problem);
        }
    }
    model.open = [openers, path = file.path()](std::size_t index, std::uint64_t) {
        std::shared_ptr<Dataset> tensor = openers->at(index)();
        tensor->mutableInfo().path = path;
        return tensor;
    };
    return model;
}

bool beginsLikeShardIndex(std::string_view head, std::string_view suffix) {
    return suffix == ".json" && head.find("\"weight_map\"") != std::string_view::npos;
}

} // namespace

Format shardIndexFormat() {
    return {.name = shardIndex,
            .content = Content::Array,
            .open = openShardIndex,
            .suffixes = {".safetensors.index.json", ".bin.index.json"},
            .mimeTypes = {"application/x-model-index"},
            .claims = beginsLikeShardIndex,
            .yieldsToRawOptions = true};
}

} // namespace warptally

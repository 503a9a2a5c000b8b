#include "app/document/parts.h"

#include <algorithm>

namespace warptally {

void chooseTensor(Request& request, const std::string& name) {
    if (auto* const file = std::get_if<FileSource>(&request.source); file != nullptr && file->tensor != name) {
        *file = {.path = file->path, .tensor = name};
        request.bins = {};
    }
}

void chooseColumn(Request& request, const std::string& name) {
    if (auto* const file = std::get_if<FileSource>(&request.source); file != nullptr && file->column != name) {
        *file = {.path = file->path, .column = name, .decimal = file->decimal};
        request.bins = {};
    }
}

void choosePage(Request& request, std::optional<std::uint64_t> page) {
    if (auto* const file = std::get_if<FileSource>(&request.source)) {
        file->allPages = !page;
        file->page = page.value_or(0);
    }
}

FileSource wayOfReading(const Result& result) {
    const auto* const read = std::get_if<FileSource>(&result.request.source);
    FileSource file = read != nullptr ? *read : FileSource{};
    const DatasetInfo& info = result.source;
    if (!file.tensor && info.tensors.size() > 1) {
        file.tensor = info.tensor;
    }
    // Without a header, a column's name is its number.
    const auto number = std::ranges::find(info.columns, info.column) - info.columns.begin() + 1;
    if (!file.column && info.columns.size() > 1 && info.column != std::to_string(number)) {
        file.column = info.column;
    }
    return file;
}

} // namespace warptally

#include "app/document/parts.h"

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

} // namespace warptally

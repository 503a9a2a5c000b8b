#include "engine/dataset/container.h"

#include "engine/core/errors.h"
#include "engine/core/wording.h"
#include "engine/dataset/array_view.h"

#include <fmt/format.h>

namespace warptally {
namespace {

std::unique_ptr<Dataset> openListed(const TensorList& list, DatasetInfo info, std::size_t index,
                                    const FileSource& source) {
    const TensorInfo& tensor = list.info.tensors.at(index);
    if (!tensor.countable) {
        throw DecodeError(info.path, fmt::format("its {} '{}' has the type {}, which cannot be counted.", list.noun,
                                                 printable(tensor.name), printable(tensor.type)));
    }
    info.tensor = tensor.name;
    return list.open(std::move(info), index, source);
}

} // namespace

std::unique_ptr<Dataset> TensorList::openChosen(const FileSource& source) const {
    const std::vector<TensorInfo>& tensors = info.tensors;
    if (tensors.empty()) {
        throw DecodeError(info.path, fmt::format("there is no {} in it.", noun));
    }
    auto chosen = source.tensor ? std::ranges::find(tensors, *source.tensor, &TensorInfo::name)
                                : std::ranges::find(tensors, true, &TensorInfo::countable);
    if (chosen == tensors.end() && source.tensor) {
        std::vector<std::string> names(tensors.size());
        std::ranges::transform(tensors, names.begin(), &TensorInfo::name);
        throw UsageError(
            fmt::format("--tensor: {} has no {} '{}'. It has {}.", info.path, noun, *source.tensor, someNames(names)));
    }
    chosen = chosen == tensors.end() ? tensors.begin() : chosen;
    DatasetInfo ofChosen = info;
    if (!source.tensor && tensors.size() > 1) {
        ofChosen.partNotices.push_back(fmt::format("This file has {}. Only '{}' is counted; --tensor chooses another.",
                                                   counted(tensors.size(), noun), printable(chosen->name)));
    }
    return openListed(*this, std::move(ofChosen), static_cast<std::size_t>(chosen - tensors.begin()), source);
}

std::unique_ptr<Dataset> TensorList::openWhole(std::size_t index) const {
    return openListed(*this, {info.path, info.format, info.type, info.channels}, index,
                      {.path = info.path, .allPages = true});
}

} // namespace warptally

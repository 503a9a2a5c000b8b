#include "engine/dataset/array_view.h"

#include "engine/core/wording.h"
#include "engine/dataset/pages.h"
#include "engine/dataset/stored_samples.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace warptally {

std::uint64_t TensorLayout::bytes() const {
    std::uint64_t product = bytesOf(type);
    for (const std::uint64_t length : shape) {
        product = cappedProduct(product, length);
    }
    return product;
}

std::unique_ptr<Dataset> openTensor(DatasetInfo info, const TensorLayout& layout, unsigned channels,
                                    const OpenSamples& open) {
    if (channels < 1 || channels > maxChannels) {
        throw UsageError(fmt::format("--channels: there must be from 1 to {}.", grouped(maxChannels)));
    }
    info.type = layout.type;
    info.channels = numberedChannels(channels);
    info.pixels = layout.bytes() / info.pixelBytes();

    std::vector<std::uint64_t> axes = layout.shape;
    bool planar = false;
    if (channels > 1) {
        if (axes.size() > 1 && axes.back() == channels) {
            planar = layout.fortranOrder;
            axes.pop_back();
        } else if (axes.size() > 1 && axes.front() == channels) {
            planar = !layout.fortranOrder;
            axes.erase(axes.begin());
            info.notices.emplace_back("The channels are taken along the first axis.");
        } else if (!axes.empty() && axes.back() % channels == 0 && (axes.size() == 1 || !layout.fortranOrder)) {
            axes.back() /= channels;
        } else {
            throw UsageError(fmt::format("--channels {}: the array in {} has the shape ({}). Give the length of its "
                                         "last or its first axis.",
                                         channels, info.path, fmt::join(layout.shape, ", ")));
        }
    }
    if (axes.size() == 2 && !layout.fortranOrder && info.pixels != 0) {
        info.height = axes[0];
        info.width = axes[1];
    }
    if (!planar) {
        return open(std::move(info), 0);
    }
    const DatasetInfo plane{info.path, info.format, info.type, numberedChannels(1), info.pixels};
    std::vector<std::unique_ptr<Dataset>> planes;
    for (unsigned channel = 0; channel < channels; ++channel) {
        planes.push_back(open(plane, channel * plane.bytes()));
    }
    return interleaved(std::move(info), std::move(planes));
}

std::string someNames(const std::vector<std::string>& names) {
    constexpr std::size_t most = 12;
    std::string text;
    for (std::size_t i = 0; i < std::min(names.size(), most); ++i) {
        text += fmt::format("{}'{}'", i == 0 ? "" : ", ", printable(names[i]));
    }
    return names.size() > most ? fmt::format("{} and {} more", text, grouped(names.size() - most)) : text;
}

} // namespace warptally

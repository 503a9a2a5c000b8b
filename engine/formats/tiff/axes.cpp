#include "engine/formats/tiff/axes.h"

#include "engine/core/wording.h"
#include "engine/formats/tiff/imagej.h"
#include "engine/formats/tiff/ome.h"
#include "engine/io/file_bytes.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace warptally {
namespace {

constexpr std::uint64_t mostTiffPlanes = 1 << 24;

struct PlaneStack {
    std::string_view writer;
    std::uint64_t planes = 0;
    std::uint64_t channels = 1;
    std::uint64_t channelStep = 1; ///< The planes from one channel to the next.
    bool unlisted = false;
    Axes ofPages = {};
};

TiffAxes stackAxes(const InputFile& file, const TiffFacts& facts, const PlaneStack& stack) {
    const auto& [writer, planes, channels, step, unlisted, ofPages] = stack;
    requireChannels(file, "TIFF", channels);
    if (unlisted && (facts.compressed || facts.directories != 1)) {
        refuseFeature(file, "TIFF", "planes with no directory that are compressed, or among other pages");
    }
    TiffAxes axes;
    if ((planes != facts.directories && !unlisted) || planes % channels != 0) {
        axes.doubt = channels == 1 ? ""
                                   : fmt::format("its {} description has {} in {}, and the file has {}", writer,
                                                 counted(planes, "plane"), counted(channels, "channel"),
                                                 grouped(facts.directories));
        return axes;
    }
    requireBytes(file, "TIFF", 0, planes);
    if (planes > mostTiffPlanes) {
        refuseFeature(file, "TIFF", fmt::format("more than {} planes", grouped(mostTiffPlanes)));
    }
    axes.unlistedPlanes = unlisted ? planes : 0;
    std::ranges::copy_if(ofPages, std::back_inserter(axes.ofPages), [](const Axis& axis) { return axis.length > 1; });
    for (std::uint64_t channel = 0; channel < channels; ++channel) {
        axes.names.push_back(channels > 1 ? fmt::format("channel {}", channel) : "");
    }
    axes.pages.resize(planes / channels);
    for (std::uint64_t plane = 0; plane < planes; ++plane) {
        axes.pages[plane / step / channels * step + plane % step].push_back({plane, plane / step % channels});
    }
    return axes;
}

TiffAxes imageJAxes(const InputFile& file, const TiffFacts& facts) {
    const auto field = [&](std::string_view key, std::uint64_t fallback) {
        return axisNumber(file, imageJProperty(facts.description, key), fallback);
    };
    std::uint64_t channels = field("channels", 1);
    const Axes ofPages{{field("frames", 1), Axis::Time}, {field("slices", 1), Axis::Depth}};
    const std::uint64_t others = elementsOf(ofPages);
    std::uint64_t planes = field("images", std::max(cappedProduct(channels, others), facts.directories));
    if (channels == facts.samplesPerPixel && channels > 1 && others == facts.directories) {
        channels = 1; // Bio-Formats calls the colours of one plane channels.
        planes = others;
    }
    const bool unlisted = facts.directories == 1 && planes > 1 && !facts.compressed;
    return stackAxes(file, facts, {"ImageJ", planes, channels, 1, unlisted, ofPages});
}

/// Python's tifffile describes the array that it saved: {"shape": [4, 2, 480, 640], "axes": "ZCYX"}.
TiffAxes tifffileAxes(const InputFile& file, const TiffFacts& facts) {
    auto json = nlohmann::json::parse(facts.description, nullptr, false);
    const auto isLength = [](const nlohmann::json& length) { return length.is_number_unsigned() && length != 0; };
    if (!json.is_object() || !json["shape"].is_array() ||
        !std::all_of(json["shape"].begin(), json["shape"].end(), isLength)) {
        return {};
    }
    auto shape = json["shape"].get<std::vector<std::uint64_t>>();
    const std::string letters = json["axes"].is_string() ? json["axes"].get<std::string>() : "";
    const std::size_t channelAxis = letters.size() == shape.size() ? letters.find('C') : std::string::npos;
    // The last axes lie inside a plane.
    const std::uint64_t planeSamples = cappedProduct(facts.pixels, facts.samplesPerPixel);
    std::uint64_t samples = 1;
    for (; !shape.empty() && samples < planeSamples; shape.pop_back()) {
        samples = cappedProduct(samples, shape.back());
    }
    PlaneStack stack{"tifffile", 1};
    for (std::size_t axis = shape.size(); axis-- != 0;) {
        if (axis == channelAxis) {
            stack.channels = shape[axis];
            stack.channelStep = stack.planes;
        } else if (shape[axis] > 1) {
            stack.ofPages.insert(stack.ofPages.begin(),
                                 {shape[axis], roleOfLetter(axis < letters.size() ? letters[axis] : ' ')});
        }
        stack.planes = cappedProduct(stack.planes, shape[axis]);
    }
    stack.unlisted = json["truncated"] == true && stack.planes > 1;
    if (samples != planeSamples) {
        return {};
    }
    return stack.unlisted || stack.channels > 1 ? stackAxes(file, facts, stack)
                                                : TiffAxes{{}, {}, stack.ofPages, 0, {}};
}

} // namespace

TiffAxes tiffAxesOf(const InputFile& file, const TiffFacts& facts) {
    const std::string_view description = facts.description;
    if (isImageJDescription(description)) {
        return imageJAxes(file, facts);
    }
    if (description.find("<OME") != std::string::npos || description.find(":OME ") != std::string::npos) {
        return omeAxes(file, facts);
    }
    if (facts.metaMorphPlanes > 1 && facts.directories == 1) {
        return stackAxes(file, facts, {.writer = "MetaMorph", .planes = facts.metaMorphPlanes, .unlisted = true});
    }
    return description.starts_with('{') ? tifffileAxes(file, facts) : TiffAxes{};
}

} // namespace warptally

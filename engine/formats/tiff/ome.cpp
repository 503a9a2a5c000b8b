#include "engine/formats/tiff/ome.h"

#include "engine/core/number_text.h"
#include "engine/core/wording.h"
#include "engine/formats/tiff/instruments.h"
#include "engine/formats/tiff/xml.h"
#include "engine/io/file_bytes.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <set>

namespace warptally {
namespace {

struct OmeData {
    XmlAttributes attributes;
    std::string uuid; ///< Of the file that has these planes.
};

struct OmeImage {
    std::string name;
    XmlAttributes pixels;
    std::vector<XmlAttributes> channels;
    std::vector<OmeData> data;
};

struct OmeDocument {
    std::string uuid;
    std::vector<OmeImage> images;

    bool parse(std::string_view xml) {
        std::string imageName;
        const auto onBegin = [&](XmlElement& element) {
            if (element.name == "OME") {
                uuid = element.attributes["UUID"];
            } else if (element.name == "Image") {
                imageName = element.attributes["Name"];
            } else if (element.name == "Pixels") {
                images.push_back({imageName, std::move(element.attributes), {}, {}});
            } else if (element.name == "Channel" && !images.empty()) {
                images.back().channels.push_back(std::move(element.attributes));
            } else if (element.name == "TiffData" && !images.empty()) {
                images.back().data.push_back({std::move(element.attributes), {}});
            }
        };
        return readXml(xml, onBegin, [&](XmlElement& element) {
            if (element.name == "UUID" && !images.empty() && !images.back().data.empty()) {
                OmeData& data = images.back().data.back();
                data.attributes["FileName"] = element.attributes["FileName"];
                data.uuid = trimmed(element.text);
            }
        });
    }

    /// A set may be spread over files that all have the same description. Where that does not say which one this is,
    /// the file's name does, or there being only one.
    void identify(const InputFile& file) {
        const std::string name = std::filesystem::path(file.path()).filename();
        std::set<std::string> all;
        for (OmeImage& image : images) {
            for (OmeData& data : image.data) {
                all.insert(data.uuid);
                uuid = uuid.empty() && data.attributes["FileName"] == name ? data.uuid : uuid;
            }
        }
        uuid = all.size() == 1 ? *all.begin() : uuid;
    }
};

/// Adds the pages of one image, from those of its planes that are in this file.
void addOmeImage(TiffAxes& axes, OmeImage& image, const InputFile& file, const TiffFacts& facts) {
    const std::string order = image.pixels["DimensionOrder"];
    if (order.size() != 5 || !std::ranges::is_permutation(order.substr(2), std::string_view("CTZ"))) {
        refuseDamaged(file, "TIFF", "its OME description gives no order of the axes");
    }
    // SizeC counts samples, and an RGB plane has three.
    const std::uint64_t samples = image.channels.empty()
                                      ? facts.samplesPerPixel
                                      : axisNumber(file, image.channels[0]["SamplesPerPixel"], facts.samplesPerPixel);
    const std::uint64_t channels =
        std::max<std::uint64_t>(axisNumber(file, image.pixels["SizeC"], 1) / std::max<std::uint64_t>(samples, 1), 1);
    requireChannels(file, "TIFF", channels);
    std::map<char, std::uint64_t> steps;
    std::uint64_t planes = 1;
    for (const char axis : order.substr(2)) {
        steps[axis] = planes;
        const std::uint64_t length =
            axis == 'C' ? channels : axisNumber(file, image.pixels[std::string("Size") + axis], 1);
        planes = cappedProduct(planes, length);
        axes.ofPages.insert(axes.ofPages.begin(), axis != 'C' && length > 1 ? 1 : 0, {length, roleOfLetter(axis)});
    }
    if (planes == 0) {
        refuseDamaged(file, "TIFF", "its OME description has an axis of no length");
    }
    const std::size_t firstName = axes.names.size();
    for (std::size_t channel = 0; channel < channels; ++channel) {
        const std::string name = channel < image.channels.size() ? printable(image.channels[channel]["Name"]) : "";
        axes.names.push_back(name.empty() && channels > 1 ? fmt::format("channel {}", channel) : name);
        if (const auto rgba = channel < image.channels.size()
                                  ? numberSpelt<std::int64_t>(image.channels[channel]["Color"])
                                  : std::nullopt) {
            axes.colors[firstName + channel] = static_cast<std::uint32_t>(*rgba) >> 8;
        }
    }
    std::map<std::uint64_t, std::map<std::uint64_t, std::uint64_t>> directories; // By page, and then by channel.
    for (OmeData& data : image.data) {
        XmlAttributes& given = data.attributes;
        const std::uint64_t directory = axisNumber(file, given["IFD"], 0);
        const std::uint64_t count =
            axisNumber(file, given["PlaneCount"].empty() ? given["NumPlanes"] : given["PlaneCount"],
                       given["IFD"].empty() ? std::min(planes, facts.directories) : 1);
        if (count != 0 && (directory >= facts.directories || count > facts.directories - directory)) {
            refuseCutShort(file, "TIFF");
        }
        std::uint64_t plane = 0;
        for (const auto& [axis, step] : steps) {
            plane += step * axisNumber(file, given[std::string("First") + axis], 0);
        }
        for (std::uint64_t i = 0; i < count && plane < planes; ++i, ++plane) {
            const std::uint64_t channel = plane / steps['C'] % channels;
            directories[plane - channel * steps['C']][channel] = directory + i;
        }
    }
    for (const auto& [page, ofPage] : directories) {
        if (namesSidePicture(image.name)) {
            axes.sidePages.push_back(axes.pages.size());
        }
        axes.pages.emplace_back();
        for (const auto& [channel, directory] : ofPage) {
            axes.pages.back().push_back({directory, firstName + channel});
        }
    }
}

} // namespace

std::uint64_t axisNumber(const InputFile& file, std::string_view digits, std::uint64_t fallback) {
    std::uint64_t value = fallback;
    if (!digits.empty() && std::from_chars(digits.data(), digits.data() + digits.size(), value).ec != std::errc{}) {
        refuseDamaged(file, "TIFF", "a size in its description is not a count");
    }
    return value;
}

TiffAxes omeAxes(const InputFile& file, const TiffFacts& facts) {
    TiffAxes axes;
    OmeDocument document;
    if (!document.parse(facts.description)) {
        axes.doubt = "its OME description is not well-formed XML";
        return axes;
    }
    if (document.images.size() == 1 && document.images[0].data.empty()) {
        document.images[0].data.emplace_back();
    }
    document.identify(file);
    for (OmeImage& image : document.images) {
        std::erase_if(image.data,
                      [&](const OmeData& data) { return !data.uuid.empty() && data.uuid != document.uuid; });
        addOmeImage(axes, image, file, facts);
    }
    if (document.images.size() > 1) {
        axes.ofPages.clear();
    }
    axes.doubt = axes.pages.empty() ? "its OME description is in another file" : "";
    return axes;
}

} // namespace warptally

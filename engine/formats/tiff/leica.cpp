#include "engine/formats/tiff/leica.h"

#include "engine/core/number_text.h"
#include "engine/formats/tiff/xml.h"

#include <algorithm>

namespace warptally {
namespace {

struct LeicaImage {
    bool coversSlide = false;               ///< Then it is the overview, unless there is nothing else.
    std::vector<XmlAttributes> planes = {}; ///< At full resolution.
    std::map<std::string, std::string> channelNames = {};
};

} // namespace

TiffRoles leicaRoles(std::string_view description, std::uint64_t directories) {
    XmlAttributes slide;
    std::vector<LeicaImage> images;
    const auto onBegin = [&](XmlElement& element) {
        XmlAttributes& given = element.attributes;
        if (element.name == "collection") {
            slide = given;
        } else if (element.name == "image") {
            images.emplace_back();
        }
        if (images.empty()) {
            return;
        }
        if (element.name == "view") {
            images.back().coversSlide = given["sizeX"] == slide["sizeX"] && given["sizeY"] == slide["sizeY"];
        } else if (element.name == "dimension" && (given["r"].empty() || given["r"] == "0")) {
            images.back().planes.push_back(given);
        } else if (element.name == "channel") {
            images.back().channelNames[given["index"]] = given["name"];
        }
    };
    const bool wellFormed = readXml(description, onBegin, {});
    if (!std::ranges::all_of(images, &LeicaImage::coversSlide)) {
        std::erase_if(images, [](const LeicaImage& image) { return image.coversSlide; });
    }
    TiffRoles roles{std::vector(directories, TiffRole{true}), {}};
    bool fits = wellFormed;
    for (std::uint64_t scene = 0; scene < images.size(); ++scene) {
        for (XmlAttributes& plane : images[scene].planes) {
            const std::uint64_t directory = numberSpelt<std::uint64_t>(plane["ifd"]).value_or(directories);
            fits = fits && directory < directories;
            if (fits) {
                roles.ofDirectory[directory] = {false, scene, plane["c"], images[scene].channelNames[plane["c"]]};
            }
        }
    }
    return fits && !std::ranges::all_of(roles.ofDirectory, &TiffRole::beside)
               ? roles
               : TiffRoles{{}, "its Leica description does not fit the file"};
}

} // namespace warptally

#include "engine/formats/tiff/instruments.h"

#include "engine/core/number_text.h"
#include "engine/core/wording.h"
#include "engine/formats/tiff/leica.h"
#include "engine/formats/tiff/tags.h"
#include "engine/formats/tiff/xml.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <tiff.h>

#include <algorithm>

namespace warptally {
namespace {

bool mentions(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

/// From a setting such as "SI.hChannels.channelSave = [1;3]", which each version names differently. Zero for none.
std::uint64_t scanImageChannels(std::string_view settings) {
    const auto valueOf = [&](std::string_view key) {
        for (std::size_t at = settings.find(key); at != std::string_view::npos; at = settings.find(key, at + 1)) {
            const std::string_view rest = settings.substr(at + key.size(), 200);
            if (const std::string_view line = trimmed(rest.substr(0, rest.find_first_of("\r\n")));
                line.starts_with('=')) {
                return trimmed(line.substr(1));
            }
        }
        return std::string_view();
    };
    for (const std::string_view list : {valueOf(".channelSave"), valueOf(".channelsSave")}) {
        if (!list.empty() && list.find_first_not_of("0123456789[];, ") == std::string_view::npos) {
            std::uint64_t numbers = 0;
            for (std::size_t at = 0; (at = list.find_first_of("0123456789", at)) != std::string_view::npos; ++numbers) {
                at = list.find_first_not_of("0123456789", at);
            }
            return numbers;
        }
    }
    const std::string_view count = valueOf(".numberOfChannelsSave");
    return numberSpelt<std::uint64_t>(count.substr(0, count.find(';'))).value_or(0);
}

class TiffInstruments {
public:
    TiffInstruments(const InputFile& file, const std::vector<TiffDirectory>& directories, const std::stop_token& stop)
        : m_tags(file, directories[0].offset), m_directories(directories), m_stop(stop) {}

    TiffRoles roles() {
        const std::string description = m_tags.text(TIFFTAG_IMAGEDESCRIPTION);
        const std::string software = m_tags.text(TIFFTAG_SOFTWARE);
        if (software.starts_with("PerkinElmer-QPI") || mentions(description, "<PerkinElmer-QPI-ImageDescription")) {
            return forEach([this](TiffRole& role) { return readQptiff(role); });
        }
        if (description.starts_with("Aperio ") || software.starts_with("Philips DP") ||
            m_tags.find(private_tag::lsmInfo) || isGel()) {
            return forEach([](TiffRole&) { return true; });
        }
        if (m_tags.find(private_tag::ndpiFormat)) {
            return forEach([this](TiffRole& role) {
                role.stain = role.name = m_tags.text(private_tag::ndpiFilter);
                return true;
            });
        }
        if (description == "Label Image" || description == "Label_Image" || description.starts_with("level=0 mag=")) {
            return ventanaRoles();
        }
        if (trimmed(description).ends_with("</scn>") || mentions(description, "leica-microsystems.com/scn")) {
            return leicaRoles(description, m_directories.size());
        }
        if (software.starts_with("SI.") || description.starts_with("state.") ||
            description.starts_with("frameNumbers") || mentions(description, "scanimage.SI")) {
            return inTurns("ScanImage", scanImageChannels(software + '\n' + description), 1);
        }
        if (m_tags.find(private_tag::microManager)) {
            return forEach([this](TiffRole& role) { return readMicroManager(role); });
        }
        return m_tags.find(private_tag::fluoViewHeader) ? fluoViewRoles() : TiffRoles{};
    }

private:
    bool isGel() const {
        return m_tags.find(private_tag::gelEncoding) ||
               (m_directories.size() == 2 &&
                TiffTags(m_tags.file(), m_directories[1].offset).find(private_tag::gelEncoding));
    }

    /// For writers that begin with the full size. `read` sees the tags of each directory of that size, and returns
    /// whether it understood them.
    TiffRoles forEach(const std::function<bool(TiffRole&)>& read) {
        const auto full = std::ranges::find(m_directories, false, &TiffDirectory::isDerived);
        TiffRoles roles;
        for (const TiffDirectory& directory : m_directories) {
            throwIfStopped(m_stop);
            TiffRole& role = roles.ofDirectory.emplace_back();
            role.beside = directory.isDerived() || !directory.hasSizeOf(*full);
            m_tags.moveTo(directory.offset);
            if (!role.beside && !read(role)) {
                return {{}, fmt::format("page {} does not say which it is", roles.ofDirectory.size() - 1)};
            }
        }
        return roles;
    }

    /// Each directory at full resolution is a stain, even where two have one name.
    bool readQptiff(TiffRole& role) const {
        role.stain = std::to_string(m_tags.directory());
        return readXml(m_tags.text(TIFFTAG_IMAGEDESCRIPTION), {}, [&](const XmlElement& element) {
            if (element.depth == 1 && element.name == "Name") {
                role.name = trimmed(element.text);
            } else if (element.depth == 1 && element.name == "ImageType") {
                role.beside = trimmed(element.text) != "FullResolution";
            }
        });
    }

    bool readMicroManager(TiffRole& role) const {
        const auto json = nlohmann::json::parse(m_tags.text(private_tag::microManager), nullptr, false);
        if (!json.is_object()) {
            return false;
        }
        const auto axes = json.find("Axes"); // Of its NDTiff files.
        const auto add = [&](const nlohmann::json& object, const char* key) {
            if (const auto value = object.find(key); value != object.end() && value->is_primitive()) {
                role.stain += value->dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
                role.name = role.name.empty() && value->is_string() ? value->get<std::string>() : role.name;
            }
        };
        add(json, "Channel");
        add(axes != json.end() ? *axes : json, "channel");
        const std::string name = role.name;
        add(json, "ChannelIndex"); // Two cameras may share a channel's name.
        role.name = name;
        return true;
    }

    TiffRoles ventanaRoles() {
        TiffRoles roles;
        for (const TiffDirectory& directory : m_directories) {
            throwIfStopped(m_stop);
            m_tags.moveTo(directory.offset);
            roles.ofDirectory.push_back({!m_tags.text(TIFFTAG_IMAGEDESCRIPTION).starts_with("level=0 ")});
        }
        return std::ranges::all_of(roles.ofDirectory, &TiffRole::beside) ? TiffRoles{} : roles;
    }

    /// Its header lists ten axes, the fastest first, of which two lie in a plane.
    TiffRoles fluoViewRoles() {
        constexpr std::uint64_t firstAxis = 284;
        constexpr std::uint64_t axisBytes = 100;
        constexpr std::uint64_t nameBytes = 16;
        const std::uint64_t header = m_tags.find(private_tag::fluoViewHeader).value_or(TiffTag{}).valuesOffset;
        std::uint64_t step = 1;
        for (std::uint64_t axis = 2; axis < 10; ++axis) {
            const std::uint64_t at = header + firstAxis + axis * axisBytes;
            const std::uint64_t length = std::max<std::uint64_t>(m_tags.numberAt(at + nameBytes, 4), 1);
            const std::string field = lowerCase(bytesAt(m_tags.file(), at, nameBytes));
            if (const std::string name = field.substr(0, field.find('\0')); name == "ch" || name == "wavelength") {
                return inTurns("FluoView", length, step);
            }
            step = cappedProduct(step, length);
        }
        return {};
    }

    /// The channels take turns, with `step` planes each.
    TiffRoles inTurns(std::string_view writer, std::uint64_t channels, std::uint64_t step) const {
        if (channels == 0 || m_directories.size() % cappedProduct(channels, channels > 1 ? step : 1) != 0) {
            return {{},
                    channels == 0 ? fmt::format("its {} settings do not say how many channels were saved", writer)
                                  : fmt::format("its {} settings have {}, and the file has {}", writer,
                                                counted(channels, "channel"), counted(m_directories.size(), "plane"))};
        }
        TiffRoles roles;
        for (std::uint64_t plane = 0; plane < m_directories.size(); ++plane) {
            roles.ofDirectory.push_back({.stain = std::to_string(plane / step % channels)});
        }
        return roles;
    }

    TiffTags m_tags;
    const std::vector<TiffDirectory>& m_directories;
    const std::stop_token& m_stop;
};

} // namespace

TiffRoles tiffRolesOf(const InputFile& file, const std::vector<TiffDirectory>& directories,
                      const std::stop_token& stop) {
    return TiffInstruments(file, directories, stop).roles();
}

bool namesSidePicture(std::string_view text) {
    std::string name = lowerCase(std::string(trimmed(text)));
    if (name.ends_with(" image") || name.ends_with("_image")) {
        name.resize(name.size() - 6);
    }
    return name == "label" || name == "macro" || name == "thumbnail" || name == "overview";
}

} // namespace warptally

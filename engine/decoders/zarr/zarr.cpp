// A Zarr store in a folder. Each array is an entry. OME-Zarr's metadata names axes, channels and resolutions.
#include "engine/core/wording.h"
#include "engine/dataset/cf_attributes.h"
#include "engine/decoders/zarr/chunks.h"

namespace warptally {
namespace {

/// Names the axes of one level of an image, and marks that of its channels.
void applyMultiscale(const nlohmann::json& ome, const nlohmann::json& multiscale, Axes& axes) {
    // Before version 0.3 there were always these five.
    const nlohmann::json described = multiscale.value("axes", nlohmann::json::array({"t", "c", "z", "y", "x"}));
    for (std::size_t index = 0; described.size() == axes.size() && index < axes.size(); ++index) {
        const nlohmann::json& given = described.at(index);
        Axis& axis = axes[index];
        axis = namedAxis(axis.length, given.is_string() ? given.get<std::string>() : given.value("name", ""));
        if (axis.name == "c" || (given.is_object() && given.value("type", nlohmann::json()) == "channel")) {
            axis.role = Axis::Channel;
            for (const nlohmann::json& channel : ome.value("/omero/channels"_json_pointer, nlohmann::json::array())) {
                const nlohmann::json label = channel.value("label", nlohmann::json());
                const std::string name = label.is_string() ? printable(label.get<std::string>()) : "";
                axis.labels.push_back(name.empty() ? numberedChannel(axis.labels.size()).name : name);
            }
        }
    }
}

Attributes cfAttributesIn(const nlohmann::json& all) {
    Attributes attributes;
    for (const char* const name : cfAttributeNames) {
        const nlohmann::json given = all.value(name, nlohmann::json());
        Attribute& attribute = attributes[name];
        attribute.text = given.is_string() ? given.get<std::string>() : "";
        for (const nlohmann::json& each : given) {
            if (const auto value = valueRangeSpelt(each.is_string() ? each.get<std::string>() : each.dump())) {
                attribute.numbers.push_back(value->low);
            }
        }
    }
    return attributes;
}

class ZarrDecoder final : public Decoder {
public:
    explicit ZarrDecoder(const InputFile& folder) : m_path(folder.path()), m_store(folder.path()) {}

    DecoderListing list(const std::string& /*wanted*/) override {
        DecoderListing listing;
        visit("", 0, listing);
        listing.preferred = listing.preferred.value_or(largestOf(listing.entries));
        return listing;
    }

    Decoded open(const std::string& locator, std::uint64_t /*page*/, bool again) override {
        const ZarrNode node = zarrNodeAt(m_store, locator).value_or(ZarrNode{});
        const ZarrArray array = zarrArrayOf(node);
        DatasetInfo info = arrayInfo(m_path, "zarr", array.type, array.entry);
        info.isCompressed = !array.codecs.layers.empty();
        applyCfAttributes(info, cfAttributesIn(node.attributes), false);
        if (info.pixels == 0) {
            return {info, Storage{}};
        }
        std::shared_ptr<Chunks> chunks = openZarrChunks(m_store, locator, array, info, again);
        return {info, {}, std::move(chunks)};
    }

private:
    void visit(const std::filesystem::path& folder, unsigned depth, DecoderListing& listing) const {
        const std::optional<ZarrNode> node = zarrNodeAt(m_store, folder);
        if (node && node->isArray) {
            listing.entries.push_back(zarrArrayOf(*node).entry);
            listing.entries.back().name = listing.locators.emplace_back(folder.string());
            return;
        }
        std::map<std::string, std::string> children;
        for (const auto& entry : std::filesystem::directory_iterator(m_store.folder() / folder)) {
            // Version 3 once let a group have no metadata. A link could lead in a circle.
            if (const std::string name = entry.path().filename();
                entry.is_directory() && !entry.is_symlink() && !name.starts_with('.') && depth < 32) {
                children[naturalKey(name)] = name;
            }
        }
        const std::size_t first = listing.entries.size();
        const std::optional<std::size_t> preferredBefore = listing.preferred;
        for (const auto& [key, name] : children) {
            visit(folder / name, depth + 1, listing);
        }
        const nlohmann::json ome = node ? node->attributes.value("ome", node->attributes) : nlohmann::json::object();
        bool isFull = !preferredBefore; // The first level of an image is, and an image goes before the labels below it.
        for (const nlohmann::json& multiscale : ome.value("multiscales", nlohmann::json::array())) {
            for (const nlohmann::json& level :
                 multiscale.is_object() ? multiscale.value("datasets", nlohmann::json()) : nlohmann::json()) {
                const auto found = std::find(listing.locators.begin() + static_cast<std::ptrdiff_t>(first),
                                             listing.locators.end(), (folder / level.value("path", "")).string());
                const auto index = static_cast<std::size_t>(found - listing.locators.begin());
                if (index == listing.entries.size() && isFull && listing.notices.empty()) {
                    listing.notices.emplace_back(
                        "The full resolution of this image is missing. Only reduced copies can be counted.");
                }
                if (index < listing.entries.size()) {
                    applyMultiscale(ome, multiscale, listing.entries[index].axes);
                    listing.preferred = std::exchange(isFull, false) ? index : listing.preferred;
                }
            }
        }
    }

    std::string m_path;
    LinkedFiles m_store;
};

} // namespace

std::unique_ptr<Decoder> openDecoder(const InputFile& file) {
    return std::make_unique<ZarrDecoder>(file);
}

} // namespace warptally

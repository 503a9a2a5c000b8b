#include "engine/formats/tiff/gdal.h"

#include "engine/core/number_text.h"
#include "engine/core/wording.h"
#include "engine/formats/tiff/xml.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace warptally {

std::optional<std::string> gdalNoDataOf(std::string_view text) {
    text = trimmed(text);
    text.remove_prefix(text.starts_with('+') ? 1 : 0);
    // Old versions printed it in the user's locale, and on Windows spelt what is not finite as 1.#QNAN or -1.#INF.
    std::string number(text);
    std::ranges::replace(number, ',', '.');
    if (const std::size_t at = number.find("1.#"); at == (number.starts_with('-') ? 1 : 0)) {
        number = number.find("INF") == at + 3 ? number.substr(0, at) + "inf" : "nan";
    }
    return numberSpelt<double>(number) ? std::optional(number) : std::nullopt;
}

void declareGdalNoData(std::string_view text, DatasetInfo& info) {
    if (const std::optional<std::string> number = gdalNoDataOf(text)) {
        info.declared.noData = {*number};
    } else {
        info.notices.emplace_back(fmt::format("Its value for no data, '{}', is not a number, so it marks no samples.",
                                              printable(trimmed(text).substr(0, 40))));
    }
}

void declareGdalScales(std::string_view xml, DatasetInfo& info) {
    const Polynomial identity{0, 1};
    if (xml.find("role") == std::string_view::npos) {
        return; // It has only statistics and the like.
    }
    std::vector<Polynomial> scales(info.channelCount(), identity);
    std::vector<std::string> units(info.channelCount());
    bool allNumbers = true;
    const bool wellFormed = readXml(xml, {}, [&](XmlElement& item) {
        const auto band = numberSpelt<std::size_t>(item.attributes["sample"]);
        if (item.name != "Item" || !band || *band >= scales.size()) {
            return;
        }
        const std::string role = lowerCase(item.attributes["role"]);
        if (role == "unittype") {
            units[*band] = printable(trimmed(item.text));
        } else if (role == "scale" || role == "offset") {
            const double number = numberSpelt<double>(gdalNoDataOf(item.text).value_or("")).value_or(NAN);
            allNumbers = allNumbers && std::isfinite(number);
            scales[*band][role == "scale" ? 1 : 0] = number;
        }
    });
    if (!wellFormed || !allNumbers) {
        info.notices.emplace_back("Its GDAL metadata is damaged, so any scale or offset in it cannot be applied.");
        return;
    }
    if (std::ranges::count(scales, scales.front()) == std::ssize(scales)) {
        scales.resize(scales.front() == identity ? 0 : 1);
    }
    info.declared.scales = std::move(scales);
    if (std::ranges::count(units, units.front()) == std::ssize(units)) {
        info.declared.unit = units.front();
    }
}

} // namespace warptally

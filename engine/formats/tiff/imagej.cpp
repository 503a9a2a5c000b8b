#include "engine/formats/tiff/imagej.h"

#include "engine/core/number_text.h"
#include "engine/core/wording.h"

#include <fmt/format.h>

#include <cmath>

namespace warptally {
namespace {

/// ImageJ writes a character beyond ASCII as Java does: \u00B5 is µ.
std::string withoutJavaEscapes(std::string_view text) {
    std::string plain;
    while (!text.empty()) {
        unsigned code = 0;
        if (text.size() >= 6 && text.starts_with("\\u") &&
            std::from_chars(text.data() + 2, text.data() + 6, code, 16).ptr == text.data() + 6) {
            const unsigned following = code < 0x80 ? 0 : code < 0x800 ? 1 : 2;
            plain += static_cast<char>(std::array{0U, 0xc0U, 0xe0U}[following] | code >> 6 * following);
            for (unsigned left = following; left-- != 0;) {
                plain += static_cast<char>(0x80 | (code >> 6 * left & 0x3f));
            }
            text.remove_prefix(6);
        } else {
            plain += text.front();
            text.remove_prefix(1);
        }
    }
    return plain;
}

/// The functions 0 to 3 are a straight line and polynomials up to the fourth degree. Empty for any other.
Polynomial imageJPolynomial(std::string_view description, unsigned function) {
    Polynomial scale;
    for (unsigned power = 0; function <= 3 && power <= function + 1; ++power) {
        const auto coefficient = numberSpelt<double>(imageJProperty(description, fmt::format("c{}", power)));
        if (!coefficient || !std::isfinite(*coefficient)) {
            return {};
        }
        scale.push_back(*coefficient);
    }
    return scale;
}

/// The polynomial that gives for x what this one gives for x + shift.
Polynomial shiftedScale(Polynomial scale, double shift) {
    for (std::size_t done = 0; done + 1 < scale.size(); ++done) {
        for (std::size_t power = scale.size() - 1; power > done; --power) {
            scale[power - 1] += shift * scale[power];
        }
    }
    return scale;
}

bool isNegativeForSomeByte(const Polynomial& scale) {
    for (int stored = 0; stored < 256; ++stored) {
        if (shiftedScale(scale, stored).front() < 0) {
            return true;
        }
    }
    return false;
}

} // namespace

std::string_view imageJProperty(std::string_view description, std::string_view key) {
    const std::string start = fmt::format("\n{}=", key);
    const std::size_t at = description.find(start);
    const std::string_view rest = at == std::string_view::npos ? "" : description.substr(at + start.size());
    return trimmed(rest.substr(0, rest.find('\n')));
}

std::map<std::size_t, std::uint32_t> imageJColors(TiffTags tags) {
    constexpr std::uint64_t lookupTables = 0x6c757473; // "luts"
    constexpr std::uint64_t tableBytes = 768;
    const std::optional<TiffTag> sizes = tags.find(private_tag::imageJSizes);
    const std::optional<TiffTag> data = tags.find(private_tag::imageJMetadata);
    std::map<std::size_t, std::uint32_t> colors;
    if (!sizes || !data || sizes->valueBytes != 4 || sizes->count == 0 || tags.isCutShort(*sizes) ||
        tags.isCutShort(*data)) {
        return colors;
    }
    // The first item lists the kind of the others, and how many there are of each.
    const std::uint64_t headerBytes = std::min(tags.numberAt(sizes->valuesOffset, 4), data->bytes());
    std::uint64_t item = 1;
    std::uint64_t offset = headerBytes;
    for (std::uint64_t at = 4; at + 8 <= headerBytes; at += 8) {
        const bool areTables = tags.numberAt(data->valuesOffset + at, 4) == lookupTables;
        for (std::uint64_t left = tags.numberAt(data->valuesOffset + at + 4, 4); left != 0 && item < sizes->count;
             --left) {
            const std::uint64_t bytes = tags.numberAt(sizes->valuesOffset + 4 * item++, 4);
            if (areTables && bytes == tableBytes && offset + bytes <= data->bytes()) {
                std::uint32_t& color = colors[colors.size()];
                for (std::uint64_t last = 255; last < tableBytes; last += 256) {
                    color =
                        color << 8 | static_cast<std::uint32_t>(tags.numberAt(data->valuesOffset + offset + last, 1));
                }
            }
            offset += bytes;
        }
    }
    return colors;
}

void declareImageJCalibration(std::string_view description, DatasetInfo& info) {
    constexpr std::string_view noFunction = "20";
    if (info.channelCount() != 1) {
        return;
    }
    const std::string_view function = imageJProperty(description, "cf");
    // ImageJ calibrates through a table of every value, and so leaves wider samples as they are.
    if (!function.empty() && function != noFunction && isNarrow(info.type) && !isFloat(info.type)) {
        Polynomial scale = imageJPolynomial(description, numberSpelt<unsigned>(function).value_or(~0U));
        if (scale.empty() || (bytesOf(info.type) == 1 && imageJProperty(description, "zeroclip") == "true" &&
                              isNegativeForSomeByte(scale))) {
            info.notices.emplace_back("Its ImageJ calibration is not a plain straight line or polynomial, so it is not "
                                      "applied. The stored values are counted.");
            return;
        }
        // ImageJ holds signed samples 32,768 too high, and its function starts from those.
        scale = shiftedScale(std::move(scale), info.type == SampleType::I16 ? 32768 : 0);
        if (scale != Polynomial{0, 1}) {
            info.declared.scales = {std::move(scale)};
            info.declared.scaledByDefault = true;
        }
    }
    if (const std::string_view unit = imageJProperty(description, "vunit"); !unit.empty() && unit != "Gray Value") {
        info.declared.unit = printable(withoutJavaEscapes(unit));
    }
}

} // namespace warptally

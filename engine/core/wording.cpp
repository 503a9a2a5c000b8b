#include "engine/core/wording.h"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <cmath>

namespace warptally {
namespace {

std::string withSeparators(std::string number) {
    const std::size_t start = number.starts_with('-') ? 1 : 0;
    for (std::size_t at = std::min(number.find('.'), number.size()); at > start + 3; at -= 3) {
        number.insert(at - 3, ",");
    }
    return number;
}

} // namespace

std::string grouped(std::uint64_t number) {
    return withSeparators(std::to_string(number));
}

std::string counted(std::uint64_t number, std::string_view noun) {
    return fmt::format("{} {}{}", grouped(number), noun, number == 1 ? "" : "s");
}

std::string readable(Value value, int digits) {
    if (std::floor(value) == value && std::abs(value) < 0x1p64L) {
        return (value < 0 ? "-" : "") + grouped(static_cast<std::uint64_t>(std::abs(value)));
    }
    const auto number = static_cast<double>(value);
    // Seventeen digits always tell two float64 apart, but the last few are noise wherever fewer do.
    const std::string text = digits < 17 ? fmt::format("{:.{}g}", number, digits) : fmt::format("{}", number);
    if (text.find_first_of("en") == std::string::npos) {
        return withSeparators(text);
    }
    return std::abs(number) >= 1 && std::abs(number) < 1e15 ? withSeparators(fmt::format("{:.0f}", number)) : text;
}

std::string rounded(Value value, int digits) {
    return std::abs(value) >= 1e15L ? fmt::format("{:.{}g}", static_cast<double>(value), digits)
                                    : readable(value, digits);
}

std::string describeValue(Value value, SampleType type) {
    return !isFloat(type)
               ? readable(value, 17)
               : rounded(
                     value,
                     std::min(static_cast<int>(encodingOf(type).mantissaBits) * 3 / 10 + (isNarrow(type) ? 2 : 1), 9));
}

std::string byteSize(std::uint64_t bytes) {
    if (bytes < 1024) {
        return counted(bytes, "byte");
    }
    constexpr std::array units{"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double size = static_cast<double>(bytes) / 1024;
    std::size_t unit = 0;
    for (; size >= 1023.5; size /= 1024) {
        ++unit;
    }
    return fmt::format("{} {}", readable(size, 3), units.at(unit));
}

std::string speedFigure(double gigabytesPerSecond) {
    return readable(gigabytesPerSecond >= 100 ? std::round(gigabytesPerSecond) : gigabytesPerSecond, 3);
}

std::string duration(double seconds) {
    if (seconds < 1e-3) {
        return readable(seconds * 1e6, 2) + " µs";
    }
    return seconds < 1 ? readable(seconds * 1e3, 2) + " ms" : readable(seconds, 2) + " s";
}

std::string percent(double share) {
    if (share > 0 && share < 0.00005) {
        return "<0.01%";
    }
    if (share < 1 && share >= 0.9995) {
        return ">99.9%";
    }
    return share == 0 || share == 1 ? fmt::format("{:.0f}%", share * 100)
                                    : fmt::format("{:.{}f}%", share * 100, share < 0.1 ? 2 : 1);
}

std::string someNames(const std::vector<std::string>& names) {
    constexpr std::size_t most = 12;
    std::string text;
    for (std::size_t i = 0; i < std::min(names.size(), most); ++i) {
        text += fmt::format("{}'{}'", i == 0 ? "" : ", ", printable(names[i]));
    }
    return names.size() > most ? fmt::format("{} and {} more", text, grouped(names.size() - most)) : text;
}

std::string lowerCase(std::string text) {
    for (char& c : text) {
        c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    }
    return text;
}

std::string naturalKey(std::string_view name) {
    std::string key;
    for (std::string_view rest = name; !rest.empty();) {
        // With its length in front, a number sorts as text does.
        const std::size_t digits = std::min(rest.find_first_not_of("0123456789"), rest.size());
        const std::size_t zeros = std::min(rest.find_first_not_of('0'), digits);
        key += digits == 0 ? std::string(1, rest[0])
                           : fmt::format("{:04}{}", digits - zeros, rest.substr(zeros, digits - zeros));
        rest.remove_prefix(std::max<std::size_t>(digits, 1));
    }
    return (lowerCase(key) + '\0').append(name);
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blank = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(blank), text.size()));
    return text.substr(0, text.find_last_not_of(blank) + 1);
}

bool isUtf8(std::string_view text) {
    for (std::size_t at = 0; at < text.size();) {
        const auto lead = static_cast<unsigned char>(text[at++]);
        const int length = std::countl_one(lead);
        if (length == 1 || length > 4) {
            return false;
        }
        std::uint32_t code = lead & (0x7fU >> length);
        for (int more = 1; more < length; ++more) {
            if (at == text.size() || (text[at] & 0xc0) != 0x80) {
                return false;
            }
            code = code << 6 | (text[at++] & 0x3fU);
        }
        constexpr std::array<std::uint32_t, 5> least{0, 0, 0x80, 0x800, 0x10000};
        if (code < least.at(length) || code > 0x10ffff || (code >= 0xd800 && code < 0xe000)) {
            return false;
        }
    }
    return true;
}

std::string printable(std::string_view text) {
    std::string result;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const auto byte = static_cast<unsigned char>(text[i]);
        // U+0080 to U+009F are controls too, and in UTF-8 they follow 0xc2.
        const bool upperControl = byte == 0xc2 && i + 1 < text.size() && (text[i + 1] & 0xe0) == 0x80;
        if (upperControl) {
            result += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[++i]));
        } else if (byte < 0x20 || byte == 0x7f) {
            result += fmt::format("\\x{:02x}", byte);
        } else {
            result += text[i];
        }
    }
    return result;
}

} // namespace warptally

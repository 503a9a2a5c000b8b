#include "app/options/values.h"

#include "engine/core/errors.h"
#include "engine/core/number_text.h"
#include "engine/core/wording.h"

#include <fmt/format.h>

#include <charconv>

namespace warptally {

std::uint64_t parseCount(std::string_view text, std::uint64_t most) {
    const std::string lower = lowerCase(std::string(trimmed(text)));
    const bool hexadecimal = lower.starts_with("0x");
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(lower.data() + (hexadecimal ? 2 : 0), lower.data() + lower.size(), value,
                                              hexadecimal ? 16 : 10);
    const std::string_view suffix = end;
    const std::size_t power = suffix.size() == 1 ? std::string_view("kmgt").find(suffix) + 1 : 0;
    if (error == std::errc::invalid_argument || (!suffix.empty() && power == 0)) {
        throw UsageError(fmt::format("'{}' is not a count, such as 4096, 0x1000 or 4K.", text));
    }
    if (error != std::errc{} || value > most >> 10 * power) {
        throw UsageError(fmt::format("{} is too large. The most is {}.", text, grouped(most)));
    }
    return value << 10 * power;
}

std::int64_t parseIndex(std::string_view text) {
    const bool negative = text.starts_with('-');
    return static_cast<std::int64_t>(parseCount(text.substr(negative ? 1 : 0), ~0U)) * (negative ? -1 : 1);
}

double parseNumber(std::string_view text) {
    std::string_view digits = trimmed(text);
    digits.remove_prefix(digits.starts_with('+') ? 1 : 0);
    const auto value = numberSpelt<double>(digits);
    if (!value) {
        throw UsageError(
            fmt::format("'{}' is not a number that float64 holds. Write it like 1200, -0.5 or 1e-3.", text));
    }
    return *value;
}

Interval parseInterval(std::string_view text) {
    const std::size_t colon = text.find(':');
    if (colon == std::string_view::npos) {
        throw UsageError(fmt::format("'{}' is not of the form LO:HI, such as 0:4096.", text));
    }
    return {parseNumber(text.substr(0, colon)), parseNumber(text.substr(colon + 1))};
}

void addIgnored(const std::string& text, Ignored& ignored, bool& keepsNoData) {
    const std::string word = lowerCase(std::string(trimmed(text)));
    if (word == "none" || word == "transparent") {
        (word == "none" ? keepsNoData : ignored.transparent) = true;
        return;
    }
    const std::optional<ValueRange> range = valueRangeSpelt(word);
    if (!range) {
        throw UsageError("'" + text + "' is not a value such as -9999, a range such as 5:1000, transparent or none.");
    }
    if (std::ranges::count(ignored.values, *range) == 0) {
        ignored.values.push_back(*range);
    }
}

std::uint64_t parseHeader(const std::string& text) {
    if (lowerCase(text) == "none") {
        return 0;
    }
    const std::uint64_t line = parseCount(text);
    return line != 0 ? line : throw UsageError("lines count from 1.");
}

std::pair<std::optional<std::uint64_t>, std::optional<std::uint64_t>> parseLines(std::string_view text) {
    const std::size_t colon = text.find(':');
    const auto end = [](std::string_view part) {
        return trimmed(part).empty() ? std::nullopt : std::optional(parseCount(part));
    };
    if (colon != std::string_view::npos) {
        const std::pair lines(end(text.substr(0, colon)), end(text.substr(colon + 1)));
        if (lines.first != 0U && lines.first.value_or(1) <= lines.second.value_or(~0ULL)) {
            return lines;
        }
    }
    throw UsageError(fmt::format("'{}' is not of the form FIRST:LAST, such as 4:33 or 4:. Lines count from 1.", text));
}

std::vector<std::string> splitAtCommas(std::string_view text) {
    std::vector<std::string> parts;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find(',', start), text.size());
        parts.emplace_back(trimmed(text.substr(start, end - start)));
        start = end + 1;
    }
    return parts;
}

PixelRegion parseRegion(const std::string& text) {
    const std::vector<std::string> parts = splitAtCommas(text);
    if (parts.size() != 4) {
        throw UsageError("'" + text + "' is not of the form X,Y,W,H, such as 10,20,640,480.");
    }
    const auto part = [&](std::size_t index) { return parseCount(parts[index]); };
    return {part(0), part(1), part(2), part(3)};
}

void parseSetting(std::string_view text, Settings& settings) {
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos) {
        throw UsageError(fmt::format("'{}' is not of the form NAME=VALUE, such as grid=2.", text));
    }
    const std::string name = lowerCase(std::string(text.substr(0, equals)));
    settings[name] = static_cast<unsigned>(parseCount(text.substr(equals + 1), ~0U));
}

} // namespace warptally

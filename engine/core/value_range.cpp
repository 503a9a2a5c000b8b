#include "engine/core/value_range.h"

#include "engine/core/number_text.h"
#include "engine/core/wording.h"

#include <fmt/format.h>

#include <cmath>

namespace warptally {
namespace {

std::optional<Value> valueSpelt(std::string_view text) {
    text = trimmed(text);
    text.remove_prefix(text.starts_with('+') ? 1 : 0);
    if (std::uint64_t bits = 0; text.starts_with("0x")) {
        const auto [end, error] = std::from_chars(text.data() + 2, text.data() + text.size(), bits, 16);
        return error == std::errc{} && end == text.data() + text.size() ? std::optional<Value>(bits) : std::nullopt;
    }
    if (const auto whole = numberSpelt<std::uint64_t>(text)) {
        return *whole;
    }
    if (const auto whole = numberSpelt<std::int64_t>(text)) {
        return *whole;
    }
    return numberSpelt<double>(text);
}

std::string spellValue(Value value, SampleType type) {
    if (std::floor(value) == value && value >= -0x1p63L && value < 0x1p64L &&
        (!isFloat(type) || std::abs(value) < 1e15L || static_cast<double>(value) != value)) {
        return (value < 0 ? "-" : "") + std::to_string(static_cast<std::uint64_t>(std::abs(value)));
    }
    return isFloat(type) && bytesOf(type) <= 4 ? fmt::format("{}", static_cast<float>(value))
                                               : fmt::format("{}", static_cast<double>(value));
}

/// Infinities have the keys next to the finite ones. A value rounds to them from half a step past the greatest on.
std::uint64_t nearestKey(Value value, SampleType type) {
    const kernels::Encoding& encoding = encodingOf(type);
    const Value most = valueOfKey(type, encoding.lastFinite);
    if (std::abs(value) >= most) {
        const bool overflows = std::abs(value) - most >= (most - valueOfKey(type, encoding.lastFinite - 1)) / 2;
        return value < 0 ? encoding.firstFinite - (overflows ? 1 : 0) : encoding.lastFinite + (overflows ? 1 : 0);
    }
    const std::uint64_t above = firstKeyFrom(type, static_cast<double>(value)).value_or(encoding.lastFinite);
    const Value lean = (valueOfKey(type, above) - value) - (value - valueOfKey(type, above - 1));
    return lean < 0 || (lean == 0 && encoding.bitsOf(above) % 2 == 0) ? above : above - 1;
}

} // namespace

std::optional<ValueRange> valueRangeSpelt(std::string_view text) {
    const std::size_t colon = text.find(':');
    const std::optional<Value> low = valueSpelt(text.substr(0, colon));
    const std::optional<Value> high = colon == std::string_view::npos ? low : valueSpelt(text.substr(colon + 1));
    return low && high && (*low <= *high || colon == std::string_view::npos) ? std::optional(ValueRange{*low, *high})
                                                                             : std::nullopt;
}

std::string spell(const ValueRange& range, SampleType type) {
    return spellValue(range.low, type) + (range.low < range.high ? ":" + spellValue(range.high, type) : "");
}

std::optional<KeyRange> keysIn(const ValueRange& range, SampleType type) {
    const kernels::Encoding& encoding = encodingOf(type);
    if (isFloat(type)) {
        KeyRange keys{nearestKey(range.low, type), nearestKey(range.high, type)};
        keys.first -= keys.first == encoding.zeroKey() ? 1 : 0; // The two zeros are one value.
        keys.last += keys.last == encoding.zeroKey() - 1 ? 1 : 0;
        // A value that the type cannot hold is not infinity.
        const bool isBeyond = (keys.first > encoding.lastFinite && std::isfinite(range.high)) ||
                              (keys.last < encoding.firstFinite && std::isfinite(range.low));
        return isBeyond ? std::nullopt : std::optional(keys);
    }
    const Value least = valueOfKey(type, 0);
    const Value low = std::max(std::ceil(range.low), least);
    const Value high = std::min(std::floor(range.high), valueOfKey(type, encoding.lastFinite));
    return low <= high ? std::optional(KeyRange{static_cast<std::uint64_t>(low - least),
                                                static_cast<std::uint64_t>(high - least)})
                       : std::nullopt;
}

} // namespace warptally

#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace warptally {

/// The number that all of `text` spells, in any locale. Nothing where it does not fit, or anything else is there: even
/// a space or a plus sign.
template <class Number>
std::optional<Number> numberSpelt(std::string_view text) {
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc{} && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

} // namespace warptally

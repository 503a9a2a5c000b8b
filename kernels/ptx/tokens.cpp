#include "kernels/ptx/tokens.h"

#include "kernels/runtime/errors.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace warptally::kernels::ptx {
namespace {

bool isWordLetter(char letter) {
    return (letter >= '0' && letter <= '9') || ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z') || letter == '_' ||
           letter == '$' || letter == '%';
}

/// The length of the token or comment that `text` starts with.
std::size_t tokenLength(std::string_view text) {
    const auto through = [&](std::string_view end, std::size_t from) {
        return std::min(text.find(end, from), text.size() - end.size()) + end.size();
    };
    if (text.starts_with("//") || text.starts_with("/*") || text[0] == '"') {
        return text[0] == '"' ? through("\"", 1) : through(text[1] == '/' ? "\n" : "*/", 2);
    }
    std::size_t length = 1;
    while ((isWordLetter(text[0]) || text[0] == '.') && length < text.size()) {
        const bool isScope = text.substr(length, 2) == "::";
        if (!isScope && !isWordLetter(text[length]) && (text[length] != '.' || text[0] == '.')) {
            break;
        }
        length += isScope ? 2 : 1;
    }
    return length;
}

} // namespace

std::vector<Token> tokensOf(std::string_view text) {
    std::vector<Token> tokens;
    for (unsigned line = 1; !text.empty();) {
        const std::string_view token = text.substr(0, tokenLength(text));
        if (static_cast<unsigned char>(token[0]) > ' ' && !token.starts_with("//") && !token.starts_with("/*")) {
            tokens.push_back({token, line});
        }
        line += static_cast<unsigned>(std::ranges::count(token, '\n'));
        text.remove_prefix(token.size());
    }
    return tokens;
}

std::optional<std::uint64_t> literalOf(std::string_view token) {
    const int mark = token.size() > 2 && token[0] == '0' ? token[1] | 0x20 : 0;
    const int base = mark == 'x' || mark == 'f' || mark == 'd' ? 16 : mark == 'b' ? 2 : token.starts_with('0') ? 8 : 10;
    token.remove_prefix(base == 16 || base == 2 ? 2 : 0);
    token.remove_suffix(token.ends_with('U') ? 1 : 0);
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(token.data(), token.data() + token.size(), value, base);
    return error == std::errc() && end == token.data() + token.size() ? std::optional(value) : std::nullopt;
}

std::string_view TokenReader::take() {
    if (atEnd()) {
        fail("it ends too early");
    }
    return takeFirst(1).peek();
}

bool TokenReader::takeIf(std::string_view text) {
    return !takeFirst(!atEnd() && peek() == text ? 1 : 0).atEnd();
}

void TokenReader::expect(std::string_view text) {
    if (!takeIf(text)) {
        fail(fmt::format("'{}' is missing", text));
    }
}

std::uint64_t TokenReader::number() {
    const bool negative = takeIf("-");
    const std::optional<std::uint64_t> value = literalOf(peek());
    if (!value) {
        fail("a number is missing");
    }
    take();
    return negative ? 0 - *value : *value;
}

TokenReader TokenReader::takeLine() {
    const auto next = std::ranges::find_if(m_rest, [&](const Token& token) { return token.line != m_rest[0].line; });
    return takeFirst(static_cast<std::size_t>(next - m_rest.begin()));
}

TokenReader TokenReader::takeUpTo(std::string_view open, std::string_view close) {
    std::size_t count = 0;
    for (int depth = 0; count < m_rest.size() && (depth != 0 || peek(count) != close); ++count) {
        depth += peek(count) == open ? 1 : peek(count) == close ? -1 : 0;
    }
    const TokenReader inside = takeFirst(count);
    expect(close);
    return inside;
}

void TokenReader::fail(std::string_view problem) const {
    throw Error(atEnd() ? fmt::format("The compiled PTX cannot be read: {}.", problem)
                        : fmt::format("Line {} of the compiled PTX cannot be read: {}.", m_rest[0].line, problem));
}

TokenReader TokenReader::takeFirst(std::size_t count) {
    const TokenReader first(m_rest.first(count));
    m_rest = m_rest.subspan(count);
    return first;
}

} // namespace warptally::kernels::ptx

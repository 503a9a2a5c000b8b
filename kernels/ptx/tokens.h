// PTX as words, numbers, strings and signs.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace warptally::kernels::ptx {

struct Token {
    std::string_view text;
    unsigned line = 0;
};

/// `ld.global.u32` and `%tid.x` are one word each, and `.reg.b32` is two. They point into `text`.
std::vector<Token> tokensOf(std::string_view text);

/// The bits of an integer, or of a float written as 0f… or 0d….
std::optional<std::uint64_t> literalOf(std::string_view token);

/// Throws Error where a token that is asked for is missing.
class TokenReader {
public:
    explicit TokenReader(std::span<const Token> tokens) : m_rest(tokens) {}

    bool atEnd() const { return m_rest.empty(); }
    std::string_view peek(std::size_t ahead = 0) const { return ahead < m_rest.size() ? m_rest[ahead].text : ""; }
    std::string_view take();
    bool takeIf(std::string_view text);
    void expect(std::string_view text);
    /// With its sign.
    std::uint64_t number();
    /// The next token and the others on its line.
    TokenReader takeLine();
    /// What stands before the `close` that matches an `open` that was just taken.
    TokenReader takeUpTo(std::string_view open, std::string_view close);
    [[noreturn]] void fail(std::string_view problem) const;

private:
    TokenReader takeFirst(std::size_t count);

    std::span<const Token> m_rest;
};

} // namespace warptally::kernels::ptx

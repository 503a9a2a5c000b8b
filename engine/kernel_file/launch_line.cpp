#include "engine/kernel_file/launch_line.h"

#include "engine/core/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace warptally {
namespace {

class LineReader {
public:
    LineReader(const Directive& line, const std::optional<LaunchSizes>& sizes)
        : m_line(line.line), m_rest(line.text), m_sizes(sizes) {}

    LaunchCall call() {
        const std::size_t opening = m_rest.find("<<<");
        LaunchCall call{std::string(trimmed(m_rest.substr(0, opening)))};
        const auto isPlain = [](char letter) {
            return isNameLetter(letter) || std::string_view(" :<>,").find(letter) != std::string_view::npos;
        };
        if (opening == m_rest.npos || call.kernel.empty() || !std::ranges::all_of(call.kernel, isPlain)) {
            fail("A launch line starts with the kernel's name and <<<");
        }
        m_rest.remove_prefix(opening + 3);
        call.grid = extent();
        expect(",");
        call.block = extent();
        call.sharedBytes = takeIf(",") ? sum() : 0;
        if (takeIf(",")) {
            expect("0"); // The default stream.
        }
        expect(">>>");
        expect("(");
        if (!takeIf(")")) {
            do {
                call.arguments.push_back(argument());
            } while (takeIf(","));
            expect(")");
        }
        takeIf(";");
        return call;
    }

    std::int64_t sum() {
        std::int64_t value = product();
        for (bool adds = false; (adds = takeIf("+")) || takeIf("-");) {
            const std::int64_t other = product();
            require(
                !(adds ? __builtin_add_overflow(value, other, &value) : __builtin_sub_overflow(value, other, &value)),
                "overflows");
        }
        return value;
    }

    void expectEnd() {
        if (!trimmed(m_rest).empty()) {
            fail("The line should end");
        }
    }

private:
    [[noreturn]] void fail(std::string_view problem) const {
        const std::string_view rest = trimmed(m_rest);
        throw Fault(
            {Problem::Compile, m_line,
             fmt::format("{}, {}.", problem,
                         rest.empty() ? "at its end" : "at '" + printable(rest.substr(0, 30)) + "'"),
             "A launch line reads: // launch: count<<<min((n + 255) / 256, 4 * sms), 256>>>(in, n, out). Its "
             "expressions have integers, + - * / %, brackets, min, max, sizeof and dim3, over n, bins and sms."});
    }

    void require(bool holds, std::string_view failure) const {
        if (!holds && m_sizes) {
            throw Fault({Problem::Launch, m_line, fmt::format("This line {} where n is {}.", failure, m_sizes->n)});
        }
    }

    std::string_view nextWord() {
        m_rest = trimmed(m_rest);
        const auto end =
            std::ranges::find_if(m_rest, [](char letter) { return !isNameLetter(letter) && letter != '.'; });
        return {m_rest.begin(), end};
    }

    bool takeIf(std::string_view text) {
        const std::string_view word = nextWord();
        const bool found = isNameLetter(text[0]) ? word == text : m_rest.starts_with(text);
        m_rest.remove_prefix(found ? text.size() : 0);
        return found;
    }

    void expect(std::string_view text) {
        if (!takeIf(text)) {
            fail(fmt::format("'{}' is missing", text));
        }
    }

    std::array<std::int64_t, 3> extent() {
        if (!takeIf("dim3")) {
            return {sum(), 1, 1};
        }
        expect("(");
        std::array<std::int64_t, 3> sides{sum(), 1, 1};
        for (unsigned axis = 1; axis < 3 && takeIf(","); ++axis) {
            sides.at(axis) = sum();
        }
        expect(")");
        return sides;
    }

    LaunchCall::Argument argument() {
        using enum kernels::ptx::FixedVariable;
        for (const auto& [name, array] :
             {std::pair("in", InputArray), {"out", ResultArray}, {"scratch", ScratchArray}}) {
            if (takeIf(name)) {
                return array;
            }
        }
        const std::string_view text = trimmed(m_rest);
        const std::string_view whole = trimmed(text.substr(0, text.find_first_of(",)")));
        double value = 0;
        const char* const last = whole.data() + whole.size() - (whole.ends_with('f') ? 1 : 0);
        if (whole.find('.') != whole.npos && std::from_chars(whole.data(), last, value).ptr == last) {
            m_rest = text.substr(whole.size());
            return value;
        }
        return sum();
    }

    std::int64_t product() {
        std::int64_t value = factor();
        for (;;) {
            if (takeIf("*")) {
                require(!__builtin_mul_overflow(value, factor(), &value), "overflows");
            } else if (const bool divides = takeIf("/"); divides || takeIf("%")) {
                const std::int64_t divisor = factor();
                const bool isDefined = divisor != 0 && value != INT64_MIN;
                require(isDefined, divisor == 0 ? "divides by zero" : "overflows");
                value = !isDefined ? 0 : divides ? value / divisor : value % divisor;
            } else {
                return value;
            }
        }
    }

    std::int64_t factor() {
        if (++m_factors > 500) {
            fail("The line is too long");
        }
        const LaunchSizes sizes = m_sizes.value_or(LaunchSizes{});
        for (const auto& [name, value] : {std::pair("n", sizes.n), {"bins", sizes.bins}, {"sms", sizes.sms}}) {
            if (takeIf(name)) {
                return value;
            }
        }
        if (takeIf("-")) {
            return static_cast<std::int64_t>(0 - static_cast<std::uint64_t>(factor()));
        }
        if (takeIf("sizeof")) {
            return sizeOfType();
        }
        if (const bool least = takeIf("min"); least || takeIf("max")) {
            expect("(");
            const std::int64_t first = sum();
            expect(",");
            const std::int64_t second = sum();
            expect(")");
            return least ? std::min(first, second) : std::max(first, second);
        }
        if (!takeIf("(")) {
            return integer();
        }
        const std::int64_t value = sum();
        expect(")");
        return value;
    }

    std::int64_t integer() {
        const std::string_view word = nextWord();
        std::string_view digits = word.substr(0, word.find_last_not_of("uUlL") + 1);
        const bool isHex = digits.starts_with("0x");
        digits.remove_prefix(isHex ? 2 : 0);
        std::int64_t value = 0;
        const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, isHex ? 16 : 10);
        if (error != std::errc() || end != digits.data() + digits.size()) {
            fail(word.empty() ? "A number is missing"
                              : "A launch line knows only integers, n, bins and sms, and none of the file's own names");
        }
        m_rest.remove_prefix(word.size());
        return value;
    }

    std::int64_t sizeOfType() {
        expect("(");
        std::int64_t bytes = takeIf("unsigned") || takeIf("signed") ? 4 : 0;
        for (const auto& [name, size] : {std::pair("int", 4),
                                         {"char", 1},
                                         {"short", 2},
                                         {"long", 8},
                                         {"long", 8},
                                         {"float", 4},
                                         {"double", 8},
                                         {"uint", 4},
                                         {"uint8_t", 1},
                                         {"uint16_t", 2},
                                         {"uint32_t", 4},
                                         {"int32_t", 4},
                                         {"uint64_t", 8}}) {
            bytes = takeIf(name) ? size : bytes;
        }
        if (bytes == 0) {
            fail("A plain type is missing");
        }
        takeIf("int"); // As in "long long int".
        expect(")");
        return bytes;
    }

    unsigned m_line;
    std::string_view m_rest;
    std::optional<LaunchSizes> m_sizes;
    unsigned m_factors = 0;
};

} // namespace

LaunchCall evaluateLaunch(const Directive& line, const std::optional<LaunchSizes>& sizes) {
    LineReader reader(line, sizes);
    LaunchCall call = reader.call();
    reader.expectEnd();
    return call;
}

std::int64_t evaluateSize(const Directive& line, const std::optional<LaunchSizes>& sizes) {
    LineReader reader(line, sizes);
    const std::int64_t size = reader.sum();
    reader.expectEnd();
    return size;
}

} // namespace warptally

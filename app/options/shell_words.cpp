#include "app/options/shell_words.h"

#include "engine/core/wording.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace warptally {

std::string shellWord(const std::string& text) {
    const auto isPlain = [](char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
               std::string_view("_-+./:,@").find(c) != std::string_view::npos;
    };
    if (!text.empty() && std::ranges::all_of(text, isPlain)) {
        return text;
    }
    // Control characters would act on the terminal that they are pasted into, and a clipboard holds only UTF-8.
    const bool escaped = printable(text) != text || !isUtf8(text);
    std::string word = escaped ? "$'" : "'";
    for (const char c : text) {
        const auto byte = static_cast<unsigned char>(c);
        if (escaped && (byte < ' ' || byte > '~' || c == '\'' || c == '\\')) {
            word += fmt::format("\\{:03o}", byte);
        } else {
            word += c == '\'' ? "'\\''" : std::string(1, c);
        }
    }
    return word + "'";
}

std::string inFlags(const Diagnostic& diagnostic) {
    constexpr std::size_t most = 4;
    std::vector<std::string> flags;
    bool offersBytes = false;
    for (const auto& [option, value] : diagnostic.remedies) {
        offersBytes = offersBytes || option == Option::Raw;
        if (option != Option::Raw && flags.size() < most) {
            flags.push_back(fmt::format("--{}{}", nameOf(option),
                                        value.empty() ? "" : (value.starts_with('-') ? "=" : " ") + shellWord(value)));
        }
    }
    const std::string ways = fmt::format(
        fmt::runtime(diagnostic.kind == Diagnostic::Part && !flags.empty() && diagnostic.remedies[0].value.empty()
                         ? " {} chooses another."
                         : " Try {}."),
        fmt::join(flags, " or "));
    return (diagnostic.option == Option::None ? "" : fmt::format("--{}: ", nameOf(diagnostic.option))) +
           diagnostic.text + (flags.empty() ? "" : ways) +
           (offersBytes ? " To count its bytes instead, add --raw." : "");
}

} // namespace warptally

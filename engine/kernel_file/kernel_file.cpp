#include "engine/kernel_file/kernel_file.h"

#include "engine/core/errors.h"
#include "engine/core/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace warptally {
namespace {

struct Word {
    std::string_view text;
    unsigned line;
};

using Words = std::span<const Word>;

/// Names, numbers and signs, without comments, strings and what `#if 0` switches off.
std::vector<Word> wordsOf(std::string_view source) {
    std::vector<Word> words;
    for (unsigned line = 1; !source.empty();) {
        const auto upTo = [&](std::size_t end) { return std::min(end, source.size()); };
        std::size_t length = source.starts_with("<<<") ? 3 : 1;
        if (source.starts_with("//") || source.starts_with("/*")) {
            length = source[1] == '/' ? upTo(source.find('\n')) : upTo(upTo(source.find("*/", 2)) + 2);
        } else if (source.starts_with("#if 0")) {
            length = upTo(std::min(source.find("#endif"), source.find("#else")));
        } else if (source[0] == '"') {
            length = upTo(upTo(source.find_first_of("\"\n", 1)) + 1);
        } else if (std::isspace(static_cast<unsigned char>(source[0])) == 0) {
            length = std::max<std::size_t>(length, std::ranges::find_if_not(source, isNameLetter) - source.begin());
            words.push_back({source.substr(0, length), line});
        }
        line += static_cast<unsigned>(std::ranges::count(source.substr(0, length), '\n'));
        source.remove_prefix(length);
    }
    return words;
}

struct Signature {
    std::string_view name;
    std::vector<Words> parameters;
};

/// The list that opens at `words[0]`, and the word after it.
std::pair<std::vector<Words>, std::string_view> listAt(Words words) {
    std::vector<Words> items;
    std::size_t start = 1;
    int depth = 0;
    for (std::size_t at = 0; at < words.size(); ++at) {
        const std::string_view word = words[at].text;
        depth += word == "(" || word == "<" ? 1 : word == ")" || word == ">" ? -1 : 0;
        if ((depth == 0 || (depth == 1 && word == ",")) && at > start) {
            items.push_back(words.subspan(start, at - start));
            start = at + 1;
        }
        if (depth == 0) {
            return {items, at + 1 < words.size() ? words[at + 1].text : ""};
        }
    }
    return {};
}

/// The definition of the kernel of this name, or of the first.
std::optional<Signature> signatureOf(Words words, std::string_view wanted) {
    bool isKernel = false;
    for (std::size_t at = 0; at + 1 < words.size(); ++at) {
        const std::string_view word = words[at].text;
        isKernel = word == "__global__" || (isKernel && word != "{" && word != ";");
        if (isKernel && words[at + 1].text == "(" && !word.starts_with("__")) {
            isKernel = false;
            const auto [parameters, after] =
                listAt(words.subspan(at + 1).first(std::min<std::size_t>(words.size() - at - 1, 1000)));
            if (after == "{" && (wanted.empty() || word == wanted)) {
                return Signature{word, parameters};
            }
        }
    }
    return std::nullopt;
}

bool has(Words words, std::string_view text) {
    return std::ranges::count(words, text, &Word::text) != 0;
}

std::string nameIn(Words parameter) {
    const auto end =
        std::ranges::find_if(parameter, [](const Word& word) { return word.text == "[" || word.text == "="; });
    return end - parameter.begin() > 1 && isNameLetter(end[-1].text[0]) ? std::string(end[-1].text) : "";
}

std::uint64_t numberIn(std::string_view word) {
    std::uint64_t number = 0;
    std::from_chars(word.data(), word.data() + word.size(), number, word.starts_with('0') ? 8 : 10);
    return number;
}

} // namespace

std::string KernelHistogram::description() const {
    return fmt::format("{}{} samples in {} from {} to {}{}",
                       distribution ? std::string(nameOf(*distribution)) + " " : "", nameOf(type),
                       counted(bins.size(), "bin"), readable(bins.low()), readable(bins.high()),
                       findsTallest ? ", and finds the tallest" : "");
}

void KernelHistogram::require(const std::string& kernel, const KernelHistogram& asked) const {
    if (asked.type != type || !std::ranges::equal(asked.bins.edges(), bins.edges())) {
        throw Declined(fmt::format("{} counts {}, and not {}.", kernel, description(), asked.description()));
    }
}

std::vector<Directive> directivesIn(std::string_view source, std::string_view key) {
    std::vector<Directive> found;
    for (unsigned line = 1; !source.empty(); ++line) {
        const std::string_view text = trimmed(source.substr(0, source.find('\n')));
        source.remove_prefix(std::min(source.find('\n'), source.size() - 1) + 1);
        const std::size_t colon = text.find(':');
        if (text.starts_with("//") && colon != text.npos && trimmed(text.substr(2, colon - 2)) == key) {
            const std::string_view rest = text.substr(colon + 1);
            found.push_back({std::string(trimmed(rest.substr(0, rest.find("//")))), line});
        }
    }
    return found;
}

unsigned hostCodeLineOf(std::string_view source) {
    const std::vector<Word> words = wordsOf(source);
    const auto found = std::ranges::adjacent_find(words, [](const Word& word, const Word& next) {
        const bool callsRuntime =
            word.text.starts_with("cudaM") || word.text == "cudaFree" || word.text == "cudaDeviceSynchronize";
        return word.text == "<<<" || (next.text == "(" && (word.text == "main" || callsRuntime));
    });
    return found == words.end() ? 0 : found->line;
}

std::string suggestedLaunchLine(std::string_view source) {
    const std::vector<Word> words = wordsOf(source);
    const std::optional<Signature> kernel = signatureOf(words, "");
    std::string arguments = kernel ? "" : ", in, n, out";
    for (const Words parameter : kernel ? kernel->parameters : std::vector<Words>()) {
        const std::string name = lowerCase(nameIn(parameter));
        const bool namesBins = name.find("bin") != name.npos || name.find("hist") != name.npos;
        const auto given = [&](const char* word) {
            return (arguments + ",").find(fmt::format(" {},", word)) != name.npos;
        };
        arguments += has(parameter, "*") || has(parameter, "[")
                         ? (given("in") || (namesBins && !has(parameter, "const")) ? ", out" : ", in")
                     : namesBins || given("n") ? ", bins"
                                               : ", n";
    }
    return fmt::format("// launch: {}<<<(n + 255) / 256, 256>>>({})", kernel ? kernel->name : "count",
                       arguments.empty() ? "" : arguments.substr(2));
}

std::vector<std::string> parameterNamesOf(std::string_view source, std::string_view kernel) {
    const std::vector<Word> words = wordsOf(source);
    kernel = trimmed(kernel.substr(0, kernel.find('<')));
    std::vector<std::string> names;
    if (const std::optional<Signature> found = signatureOf(words, kernel.substr(kernel.rfind(':') + 1))) {
        std::ranges::transform(found->parameters, std::back_inserter(names), nameIn);
    }
    return names;
}

std::uint64_t rowLengthOf(std::string_view source, std::string_view array) {
    const std::vector<Word> words = wordsOf(source);
    const auto textAt = [&](auto place, std::ptrdiff_t ahead) {
        return words.end() - place > ahead ? place[ahead].text : "";
    };
    const auto end = std::ranges::find(std::ranges::find(words, array, &Word::text), words.end(), "]", &Word::text);
    if (textAt(end, 1) != "[" || textAt(end, 3) != "]" || textAt(end, 4) == "[") {
        return 0;
    }
    const auto definition = std::ranges::find(words, end[2].text, &Word::text);
    const std::ptrdiff_t value = textAt(definition, 1) == "=" ? 2 : 1;
    const bool isWhole = textAt(definition, value + 1) == ";" ||
                         (words.end() - definition > value + 1 && definition[value + 1].line != definition->line);
    return numberIn(end[2].text) != 0 ? numberIn(end[2].text) : isWhole ? numberIn(textAt(definition, value)) : 0;
}

} // namespace warptally

#include "engine/io/text_file.h"

#include "engine/core/platform.h"
#include "engine/core/wording.h"
#include "engine/io/file_bytes.h"

#include <iconv.h>

#include <array>
#include <cstring>

namespace warptally {
namespace {

/// Nothing where the bytes are not of that encoding.
std::optional<std::string> recoded(std::string_view bytes, const char* from, const char* to = "UTF-8") {
    iconv_t converter = iconv_open(to, from);
    if (reinterpret_cast<std::intptr_t>(converter) == -1) {
        return std::nullopt;
    }
    std::string text;
    char* in = const_cast<char*>(bytes.data()); // iconv does not write to it.
    std::size_t inLeft = bytes.size();
    for (std::size_t before = 0; inLeft != 0 && inLeft != before;) {
        before = inLeft;
        std::array<char, 16384> piece;
        char* out = piece.data();
        std::size_t outLeft = piece.size();
        iconv(converter, &in, &inLeft, &out, &outLeft);
        text.append(piece.data(), out);
    }
    iconv_close(converter);
    return inLeft == 0 ? std::optional(std::move(text)) : std::nullopt;
}

std::optional<std::string> decodedText(std::string bytes) {
    // Without a mark, UTF-16 shows in the zero beside a first letter that is ASCII.
    if (bytes.starts_with("\xff\xfe") || (bytes.size() > 1 && bytes[1] == 0)) {
        return recoded(bytes, "UTF-16LE");
    }
    if (bytes.starts_with("\xfe\xff") || bytes.starts_with('\0')) {
        return recoded(bytes, "UTF-16BE");
    }
    if (isUtf8(bytes)) {
        return bytes;
    }
    const std::optional<std::string> text = recoded(bytes, "WINDOWS-1252");
    return text ? text : recoded(bytes, "ISO-8859-1"); // Windows-1252 leaves five bytes undefined.
}

/// The first `most` bytes or a few less, so that no character of UTF-8 is split.
std::string_view leadingText(std::string_view text, std::size_t most) {
    while (most != 0 && most < text.size() && (text[most] & 0xc0) == 0x80) {
        --most;
    }
    return text.substr(0, most);
}

} // namespace

std::optional<std::string> asUtf8(std::string bytes) {
    std::optional<std::string> text = decodedText(std::move(bytes));
    if (!text || text->find('\0') != std::string::npos) {
        return std::nullopt;
    }
    while (text->starts_with("\xef\xbb\xbf")) {
        text->erase(0, 3);
    }
    if (text->ends_with('\x1a')) { // How DOS ends a text.
        text->pop_back();
    }
    return text;
}

std::string readSmallText(const std::string& path, std::size_t mostBytes, const std::string& what) {
    const InputFile file(path, {}, mostBytes + 1);
    if (file.size() > mostBytes) {
        throw FileError(path, "it is past the limit of " + byteSize(mostBytes) + " for " + what + ".");
    }
    const std::optional<std::string> text = asUtf8(wholeContent(file));
    if (!text) {
        throw FileError(path, "it is not UTF-8, UTF-16 or Windows-1252 text.");
    }
    std::string lines;
    for (std::size_t at = 0; at < text->size(); ++at) {
        const char letter = (*text)[at];
        lines.append(text->compare(at, 2, "\r\n") == 0 ? 0 : 1, letter == '\r' ? '\n' : letter);
    }
    return lines;
}

std::string foldedName(std::string_view name) {
    std::string wide = recoded(name, "UTF-8", "WCHAR_T").value_or("");
    for (std::size_t at = 0; at < wide.size(); at += sizeof(wchar_t)) {
        std::wint_t letter = 0;
        std::memcpy(&letter, &wide[at], sizeof letter);
        letter = platform::lowerCaseLetter(letter);
        std::memcpy(&wide[at], &letter, sizeof letter);
    }
    return wide.empty() ? std::string(name) : recoded(wide, "WCHAR_T").value_or(std::string(name));
}

std::vector<std::string> firstLinesOf(const InputFile& file) {
    constexpr std::size_t mostBytes = 4 << 20;
    const std::string head = bytesAt(file, 0, mostBytes + 1);
    const bool isUtf16 = head.find('\0') != std::string::npos;
    const std::string text =
        asUtf8(head.substr(0, isUtf16 ? mostBytes : leadingText(head, mostBytes).size())).value_or("");
    std::vector<std::string> lines;
    for (std::string_view rest = text; !rest.empty() && lines.size() < 500; rest.remove_prefix(lineEndBytes(rest))) {
        const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
        lines.emplace_back(leadingText(line, 300));
        rest.remove_prefix(line.size());
    }
    return lines;
}

} // namespace warptally

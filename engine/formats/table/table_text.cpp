#include "engine/formats/table/table_text.h"

#include "engine/core/errors.h"
#include "engine/core/wording.h"
#include "engine/io/file_bytes.h"
#include "engine/io/text_file.h"

namespace warptally {
namespace {

bool isUtf8Text(std::string_view text) {
    // Zero and all that is not ASCII get the top bit. This loop is vectorised.
    unsigned char marks = 0;
    for (const char letter : text) {
        marks |= static_cast<unsigned char>(letter | (letter - 1));
    }
    return marks < 0x80 || (text.find('\0') == text.npos && isUtf8(text));
}

} // namespace

TableText::TableText(const InputFile& file, bool mayStream) {
    constexpr std::uint64_t headBytes = 1 << 20;
    if (mayStream && file.size() > headBytes) {
        const std::string head = bytesAt(file, 0, headBytes);
        if (isUtf8Text(std::string_view(head).substr(0, head.find_last_of("\r\n")))) {
            while (head.compare(m_begin, 3, "\xef\xbb\xbf") == 0) {
                m_begin += 3;
            }
            m_end = file.size() - (bytesAt(file, file.size() - 1, 1) == "\x1a" ? 1 : 0);
            m_file = file;
            return;
        }
    }
    std::optional<std::string> text = asUtf8(wholeContent(file));
    if (!text) {
        throw DecodeError(file.path(), "it is not UTF-8, UTF-16 or Windows-1252 text, so it is damaged or no table.");
    }
    *this = TableText(*std::move(text));
}

TableText::Window TableText::window(std::uint64_t offset, std::uint64_t bytes) const {
    bytes = std::min(bytes, size() - offset);
    if (!m_file) {
        return {m_whole, std::string_view(*m_whole).substr(offset, bytes)};
    }
    requireDecodable(m_file->path(), bytes > 64 << 20 ? bytes : 0, 1); // Of a row without end.
    auto read = std::make_shared<const std::string>(bytesAt(*m_file, m_begin + offset, bytes));
    return {read, *read};
}

void TableText::requireUtf8(std::string_view lines) const {
    if (m_file && !isUtf8Text(lines)) {
        throw NotUtf8();
    }
}

} // namespace warptally

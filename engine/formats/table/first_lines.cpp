#include "engine/formats/table/first_lines.h"

#include "engine/formats/table/text.h"
#include "engine/io/file_bytes.h"

namespace warptally {

std::vector<std::string> firstLinesOf(const InputFile& file) {
    const std::string text = asUtf8(bytesAt(file, 0, 4 << 20)).value_or("");
    std::vector<std::string> lines;
    for (std::size_t start = 0; start < text.size() && lines.size() < 500;) {
        const std::size_t end = std::min(text.find_first_of("\r\n", start), text.size());
        lines.push_back(text.substr(start, std::min<std::size_t>(end - start, 300)));
        start = end + (hasAt(text, end, "\r\n") ? 2 : 1);
    }
    return lines;
}

} // namespace warptally

#include "engine/report/text_table.h"

#include "engine/core/wording.h"

#include <algorithm>

namespace warptally {
namespace {

std::size_t characters(std::string_view text) {
    return std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; });
}

} // namespace

std::string textTable(const std::vector<TextRow>& rows, std::string_view alignment) {
    std::vector<std::size_t> widths(alignment.size());
    for (const TextRow& row : rows) {
        // The last cell of a short row may run on under the columns that it lacks.
        const std::size_t fitted = row.size() < widths.size() && !row.empty() ? row.size() - 1 : row.size();
        for (std::size_t column = 0; column < fitted; ++column) {
            widths.at(column) = std::max(widths.at(column), characters(printable(row[column])));
        }
    }
    std::string text;
    for (const TextRow& row : rows) {
        std::string line;
        for (std::size_t column = 0; column < row.size(); ++column) {
            const std::string cell = printable(row[column]);
            const std::string padding(widths[column] - std::min(characters(cell), widths[column]), ' ');
            line += alignment[column] == 'r' ? padding + cell : cell + padding;
            line += "  ";
        }
        text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
    }
    return text;
}

std::string csvText(std::string_view text) {
    std::string cell = printable(text);
    if (const std::size_t first = cell.find_first_not_of(' ');
        first != std::string::npos && cell.find_first_of("=+-@") == first) {
        cell.insert(0, "'");
    }
    if (cell.find_first_of(",;\"") == std::string::npos) {
        return cell;
    }
    std::string quoted = "\"";
    for (const char c : cell) {
        quoted.append(c == '"' ? 2 : 1, c);
    }
    return quoted + "\"";
}

} // namespace warptally

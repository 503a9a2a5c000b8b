// Cells of text, for a terminal or a spreadsheet.
#pragma once

#include <string>
#include <vector>

namespace warptally {

enum class ReportFormat { Text, Csv, Json };

using TextRow = std::vector<std::string>;

/// In columns. `alignment` has an 'l' or an 'r' for each. Control characters are spelt out.
std::string textTable(const std::vector<TextRow>& rows, std::string_view alignment);

/// Text as a CSV cell: quoted where it must be, and never taken by a spreadsheet for a formula.
std::string csvText(std::string_view text);

} // namespace warptally

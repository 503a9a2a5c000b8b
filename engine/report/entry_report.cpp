#include "engine/report/entry_report.h"

#include "engine/core/wording.h"
#include "engine/report/descriptions.h"
#include "engine/report/json.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace warptally {
namespace {

Json entryJson(const EntryRow& row) {
    Json json{{"name", row.entry.name}, {"type", row.entry.type}, {"shape", shapeOf(row.entry.axes)}};
    json.update(summaryJson(row.summary.value_or(Summary{})));
    json["nan"] = row.summary ? Json(row.nan) : Json();
    json["infinite"] = row.summary ? Json(row.infinite) : Json();
    json["problem"] = row.problem.empty() ? Json() : Json(row.problem);
    return json;
}

std::string entryCsv(const EntryRows& rows) {
    std::string text = "name,type,shape,min,max,mean,stddev,nan,infinite,problem\n";
    for (const EntryRow& row : rows) {
        TextRow cells;
        for (const Json& field : entryJson(row)) {
            const std::string unlessText = field.is_array()  ? describeShape(row.entry.axes, "×")
                                           : field.is_null() ? ""
                                                             : field.dump();
            cells.push_back(field.is_string() ? csvText(field.get<std::string>()) : unlessText);
        }
        text += fmt::format("{}\n", fmt::join(cells, ","));
    }
    return text;
}

constexpr std::array entryHeadings{"Name", "Type", "Shape", "Min", "Max", "Peak σ", "NaN", "±∞"};

/// What is not known is empty.
TextRow entryCells(const EntryRow& row) {
    TextRow cells{printable(row.entry.name), printable(row.entry.type), describeShape(row.entry.axes, "×")};
    if (row.summary) {
        for (const std::optional<Extreme>& extreme : {row.summary->min, row.summary->max}) {
            cells.push_back(extreme ? readable(extreme->value, 4) : "–");
        }
        const std::optional<double> peak = row.summary->peak();
        cells.insert(cells.end(), {peak ? fmt::format("{:.1f}", *peak) : "–", grouped(row.nan), grouped(row.infinite)});
    }
    cells.resize(entryHeadings.size());
    return cells;
}

} // namespace

std::string entryReport(const EntryRows& rows, ReportFormat format) {
    if (format == ReportFormat::Csv) {
        return entryCsv(rows);
    }
    Json json{{"schema", 1}, {"tensors", Json::array()}};
    std::vector<TextRow> table{{entryHeadings.begin(), entryHeadings.end()}};
    for (const EntryRow& row : rows) {
        json["tensors"].push_back(entryJson(row));
        table.push_back(entryCells(row));
    }
    return format == ReportFormat::Json ? jsonText(json) : textTable(table, "lllrrrrr");
}

} // namespace warptally

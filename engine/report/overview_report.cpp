#include "engine/report/overview_report.h"

#include "engine/core/wording.h"
#include "engine/report/json.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace warptally {
namespace {

Json figuresJson(const OverviewRow::Figures& figures) {
    Json json{{"name", figures.name}, {"samples", figures.samples}, {"ignored", figures.ignored}, {"nan", figures.nan}};
    json.update(summaryJson(figures.summary));
    json["median"] = figures.percentiles.empty() ? Json() : exactNumber(figures.percentiles[medianIndex]);
    json["percentiles"] = percentilesJson(figures.percentiles);
    return json;
}

std::string overviewJson(const Overview& overview) {
    Json rows = Json::array();
    for (const std::shared_ptr<const OverviewRow>& shared : overview.rows) {
        const OverviewRow& row = *shared;
        if (row.problem) {
            rows.push_back({{"name", row.name}, {"problem", row.problem->text}});
            continue;
        }
        Json json{{"name", row.name},          {"type", nameOf(row.type)},  {"shape", row.shape},
                  {"channels", Json::array()}, {"findings", Json::array()}, {"notices", textsOf(row.notices)}};
        std::ranges::transform(row.channels, std::back_inserter(json["channels"]), figuresJson);
        std::ranges::transform(row.findings, std::back_inserter(json["findings"]), findingJson);
        rows.push_back(std::move(json));
    }
    return jsonText({{"schema", 1}, {"rows", std::move(rows)}});
}

/// With a `channel`, not those that are only about others.
std::string warningsOf(const OverviewRow& row, std::optional<unsigned> channel = {}) {
    std::vector<std::string> titles;
    for (const Finding& finding : row.findings) {
        const std::vector<unsigned>& about = finding.selection.channels;
        const bool applies =
            !channel || row.channels.size() == 1 || about.empty() || std::ranges::count(about, *channel) != 0;
        if (finding.severity == Severity::Warning && applies) {
            titles.push_back(finding.title);
        }
    }
    return fmt::format("{}", fmt::join(titles, "; "));
}

/// A line for each channel of each row.
std::string overviewCsv(const Overview& overview) {
    constexpr std::array fields{"samples", "ignored", "nan", "min", "max", "mean", "stddev", "median"};
    std::string text = fmt::format("name,type,shape,channel,{}", fmt::join(fields, ","));
    for (std::size_t i = 0; i < perMilles.size(); ++i) {
        text += ",p" + percentileName(i);
    }
    text += ",warnings,problem\n";
    for (const std::shared_ptr<const OverviewRow>& shared : overview.rows) {
        const OverviewRow& row = *shared;
        if (row.problem) {
            text += csvText(row.name) + std::string(fields.size() + perMilles.size() + 5, ',') +
                    csvText(row.problem->text) + "\n";
        }
        for (const OverviewRow::Figures& figures : row.channels) {
            const Json json = figuresJson(figures);
            text += fmt::format("{},{},{},{}", csvText(row.name), nameOf(row.type), fmt::join(row.shape, "×"),
                                csvText(figures.name));
            for (const char* const field : fields) {
                text += "," + (json[field].is_null() ? "" : json[field].dump());
            }
            for (std::size_t i = 0; i < perMilles.size(); ++i) {
                text += "," + (figures.percentiles.empty() ? "" : exactNumber(figures.percentiles[i]).dump());
            }
            text += "," + csvText(warningsOf(row, &figures - row.channels.data())) + ",\n";
        }
    }
    return text;
}

std::string overviewText(const Overview& overview) {
    std::vector<TextRow> lines{{"Name", "Type", "Channel", "Min", "Median", "Max", "Mean", "Std. dev.", "Warnings"}};
    for (const std::shared_ptr<const OverviewRow>& shared : overview.rows) {
        const OverviewRow& row = *shared;
        if (row.problem) {
            lines.push_back({row.name, "", "", "", "", "", "", "", "It cannot be read"});
        }
        for (const OverviewRow::Figures& figures : row.channels) {
            const Summary& summary = figures.summary;
            const bool isFirst = &figures == row.channels.data();
            TextRow& line = lines.emplace_back(
                TextRow{isFirst ? row.name : "", isFirst ? std::string(nameOf(row.type)) : "", figures.name});
            if (summary.min && summary.max && !figures.percentiles.empty()) {
                line.insert(line.end(), {readable(summary.min->value, 4), readable(figures.percentiles[medianIndex], 4),
                                         readable(summary.max->value, 4), rounded(summary.mean, 4),
                                         rounded(summary.standardDeviation(), 4)});
            }
            line.resize(lines.front().size() - 1, "–");
            line.push_back(isFirst ? warningsOf(row) : "");
        }
    }
    return textTable(lines, "lllrrrrrl");
}

} // namespace

std::string overviewReport(const Overview& overview, ReportFormat format) {
    return format == ReportFormat::Json  ? overviewJson(overview)
           : format == ReportFormat::Csv ? overviewCsv(overview)
                                         : overviewText(overview);
}

} // namespace warptally

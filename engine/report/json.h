#pragma once

#include "engine/core/errors.h"
#include "engine/core/sample_type.h"
#include "engine/inspect/findings.h"
#include "engine/report/text_table.h" // First, or its ReportFormat::Json would shadow the name below.
#include "engine/trace/counters.h"

#include <nlohmann/json.hpp>

#include <cmath>
#include <optional>

namespace warptally {

using Json = nlohmann::ordered_json;

/// On one line. Bytes of a name that are not UTF-8 become U+FFFD.
inline std::string jsonText(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

/// Parses what this program saved, and returns what `read` makes of it. `read` may throw UsageError with a cause.
/// Every failure is a FileError, which calls the file a saved `kind`.
template <class Read>
auto readSaved(std::string_view text, const std::string& path, const std::string& kind, const std::string& remedy,
               Read read) {
    constexpr unsigned newestSchema = 1;
    const auto refusal = [&](const std::string& cause) {
        return FileError(path, "this is not a saved " + kind + " (" + cause + "). " + remedy);
    };
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
        throw FileError(path, "it is in UTF-16. Save it as UTF-8.");
    }
    try {
        const auto shallow = [](int depth, Json::parse_event_t, Json&) {
            return depth < 16 ? true : throw UsageError("it is nested too deeply");
        };
        const Json json = Json::parse(text, shallow);
        const double schema = json.at("schema").get<double>();
        if (schema > newestSchema) {
            throw FileError(path, "a later version of WarpTally saved this " + kind + ". Update the program.");
        }
        return schema >= 1 ? read(json) : throw UsageError("its schema is out of range");
    } catch (const Json::exception& error) {
        const std::string cause = error.what();
        throw refusal(cause.substr(cause.find(' ') + 1, 160));
    } catch (const UsageError& error) {
        throw refusal(error.what());
    }
}

/// Whole numbers print as integers, in full.
inline Json exactNumber(Value value) {
    if (std::floor(value) != value || value < -0x1p63L || value >= 0x1p64L) {
        return static_cast<double>(value);
    }
    return value < 0 ? Json(static_cast<std::int64_t>(value)) : Json(static_cast<std::uint64_t>(value));
}

inline Json findingJson(const Finding& finding) {
    Json json{{"kind", finding.kind},
              {"severity", severityNames.at(static_cast<std::size_t>(finding.severity))},
              {"title", finding.title},
              {"detail", finding.detail},
              {"samples", finding.samples != 0 ? Json(finding.samples) : Json()},
              {"pages", finding.pages}};
    if (finding.remedy) {
        json["remedy"] = {{"option", nameOf(finding.remedy->option)}, {"value", finding.remedy->value}};
    }
    return json;
}

inline Json countersJson(const Counters& counters) {
    Json json = Json::object();
    for (const CounterInfo& counter : allCounters()) {
        json[std::string(counter.id)] = counters.*counter.field;
    }
    return json;
}

template <class T>
Json orNull(const std::optional<T>& value) {
    return value ? Json(*value) : Json();
}

} // namespace warptally

// The pieces that the JSON reports share.
#pragma once

#include "engine/core/summary.h"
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

/// Whole numbers print as integers, in full.
inline Json exactNumber(Value value) {
    if (std::floor(value) != value || value < -0x1p63L || value >= 0x1p64L) {
        return static_cast<double>(value);
    }
    return value < 0 ? Json(static_cast<std::int64_t>(value)) : Json(static_cast<std::uint64_t>(value));
}

/// The fields min, max, mean and stddev. They are null where no sample is finite.
inline Json summaryJson(const Summary& summary) {
    return {{"min", summary.min ? exactNumber(summary.min->value) : Json()},
            {"max", summary.max ? exactNumber(summary.max->value) : Json()},
            {"mean", summary.finite != 0 ? Json(static_cast<double>(summary.mean)) : Json()},
            {"stddev", summary.finite != 0 ? Json(summary.standardDeviation()) : Json()}};
}

/// By name, from one value for each of `perMilles`. Null where there are none.
inline Json percentilesJson(const std::vector<Value>& percentiles) {
    Json json;
    for (std::size_t i = 0; i < percentiles.size(); ++i) {
        json[percentileName(i)] = exactNumber(percentiles[i]);
    }
    return json;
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

#pragma once

#include "engine/core/errors.h"
#include "engine/report/json.h"

namespace warptally {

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

} // namespace warptally

#pragma once

#include <nlohmann/json.hpp>

#include <optional>

namespace warptally {

using Json = nlohmann::ordered_json;

/// On one line. Bytes of a name that are not UTF-8 become U+FFFD.
inline std::string jsonText(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

template <class T>
Json orNull(const std::optional<T>& value) {
    return value ? Json(*value) : Json();
}

} // namespace warptally

#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace warptally {

/// Something about a method that a user may set. Left unset, the method chooses.
struct Parameter {
    std::string name;
    std::string description;
    unsigned least = 0;
    unsigned most = 0;
    unsigned step = 1; ///< Values are `least` plus a multiple of this.
    bool powerOfTwo = false;
};

using Settings = std::map<std::string, unsigned>;

inline unsigned settingOr(const Settings& settings, const std::string& name, unsigned fallback) {
    const auto found = settings.find(name);
    return found == settings.end() ? fallback : found->second;
}

struct MethodInfo {
    std::string id;
    std::string summary;
    std::vector<Parameter> parameters = {};
    bool reliable = true; ///< False for a method that loses counts on purpose.
};

} // namespace warptally

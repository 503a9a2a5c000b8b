#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace warptally {

struct Failure {
    std::string message;
    bool bytesCanBeCounted = false;
    bool needsDecimalMark = false;
    std::vector<std::string> otherColumns = {}; ///< Of a table, where only one column is at fault.
};

/// Runs `work`. Returns what went wrong, in words for a user; nothing where it ended well or was cancelled.
std::optional<Failure> attempt(const std::function<void()>& work);

} // namespace warptally

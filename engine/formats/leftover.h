#pragma once

#include "engine/core/wording.h"

namespace warptally {

/// For bytes at the end of a file that follow `what`, such as "the array".
inline std::string leftoverNotice(const std::string& what, std::uint64_t bytes) {
    return "Left over after " + what + ", and not counted: " + counted(bytes, "byte") + ".";
}

} // namespace warptally

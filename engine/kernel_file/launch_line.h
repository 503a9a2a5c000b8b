// `count<<<min((n + 255) / 256, 4 * sms), 256>>>(in, n, out)`
#pragma once

#include "engine/kernel_file/kernel_file.h"
#include "kernels/ptx/program.h"

#include <variant>

namespace warptally {

/// What the names in an expression stand for.
struct LaunchSizes {
    std::int64_t n = 1;
    std::int64_t bins = 1;
    std::int64_t sms = 1;
};

struct LaunchCall {
    using Argument = std::variant<std::int64_t, double, kernels::ptx::FixedVariable>;

    std::string kernel;
    std::array<std::int64_t, 3> grid = {};
    std::array<std::int64_t, 3> block = {};
    std::int64_t sharedBytes = 0;
    std::vector<Argument> arguments = {};
};

// These throw Fault: of the kind Compile for a wrong line, and else Launch where the arithmetic fails for these sizes.
// With no sizes they only check the line.
LaunchCall evaluateLaunch(const Directive& line, const std::optional<LaunchSizes>& sizes);
std::int64_t evaluateSize(const Directive& line, const std::optional<LaunchSizes>& sizes);

} // namespace warptally

// What is read from a kernel file's own text: its launch lines, and the names for messages.
#include "engine/kernel_file/launch_line.h"
#include "tests/fuzz/input.h"

namespace warptally {

void fuzz(const std::string& /*path*/, std::string_view content) {
    hostCodeLineOf(content);
    suggestedLaunchLine(content);
    parameterNamesOf(content, "k");
    rowLengthOf(content, "mine");
    for (const Directive& line : directivesIn(content, "launch")) {
        try {
            evaluateLaunch(line, {});
            evaluateLaunch(line, LaunchSizes{1000, 256, 2});
        } catch (const Fault&) {
            continue;
        }
    }
}

} // namespace warptally

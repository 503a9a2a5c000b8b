// PTX: its parser, and the interpreter on whatever that takes.
#include "kernels/ptx/interpreter.h"
#include "kernels/runtime/errors.h"
#include "tests/fuzz/input.h"

namespace warptally {

void fuzz(const std::string& /*path*/, std::string_view content) {
    using namespace kernels::ptx;
    Module module;
    try {
        module = parseModule(content, "kernel.cu");
    } catch (const Error&) {
        return;
    }
    Job job{{}, 256, 1024};
    for (const auto& [name, kernel] : module.kernels) {
        if (staticSharedBytes(module, kernel) <= 48 << 10 && job.launches.size() < 2) {
            Launch& launch = job.launches.emplace_back(Launch{name, {{2, 1, 1}}, {{40, 1, 1}}, 1024});
            for (const unsigned parameter : kernel.parameters) {
                const auto array = static_cast<FixedVariable>(launch.arguments.size() / 2 % FixedVariables);
                launch.arguments.push_back(
                    {50, module.variables[parameter].bytes == 8 ? std::optional(array) : std::nullopt});
            }
        }
    }
    interpret(module, job, std::vector<std::byte>(200, std::byte{7}), {.blockLimit = 2000, .jobLimit = 4000});
}

} // namespace warptally

#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "engine/core/errors.h"

#include <cstdio>

using namespace warptally;

namespace {

enum ExitCode { Success, FileOrDeviceFailed, WrongCall, MethodDeclined };

ExitCode run(int argc, char** argv) {
    OptionParser parser("warptally-cli", "Exact histograms of pictures and of any other file, on the GPU or the "
                                         "CPU.\nEach command has a --help of its own.");
    std::vector<std::pair<Options, Command>> commands;
    const auto add = [&](const char* name, const char* description, Command (*make)(Options&)) {
        Options options = parser.options().command(name, description);
        commands.emplace_back(options, make(options));
    };
    add("count", "Count a file", countCommand);
    add("merge", "Add up saved results with equal bins", mergeCommand);
    add("tensors", "List a file's tensors, with the range and the NaN count of each", tensorsCommand);
    add("bench", "Race methods on a file or on synthetic data", benchCommand);
    add("explain", "Run a kernel in the emulator, and count its atomics, conflicts and sectors", explainCommand);
    add("generate", "Write synthetic samples", generateCommand);
    add("methods", "List the counting methods and their parameters", methodsCommand);
    add("devices", "List the processor and the cards", devicesCommand);
    if (!parser.parse(argc, argv)) {
        return Success;
    }
    for (const auto& [options, command] : commands) {
        if (options.chosen()) {
            command();
            return Success;
        }
    }
    std::fputs(parser.help().c_str(), stderr);
    return WrongCall;
}

} // namespace

int main(int argc, char** argv) {
    platform::reportFileSizeLimit();
    try {
        return run(argc, argv);
    } catch (const UsageError& error) {
        printMessage(error.what());
        return WrongCall;
    } catch (const Declined& error) {
        printMessage(error.what());
        return MethodDeclined;
    } catch (const DecodeError& error) {
        const bool needsMark = error.remedy == DecodeError::Remedy::DecimalMark;
        printMessage(std::string(error.what()) + (needsMark ? " Give --decimal point or --decimal comma." : "") +
                     " To count its bytes instead, add --raw.");
    } catch (const std::bad_alloc&) {
        printMessage("There is not enough memory for this. Use fewer bins, or close other programs.");
    } catch (const std::exception& error) {
        printMessage(error.what());
    }
    return FileOrDeviceFailed;
}

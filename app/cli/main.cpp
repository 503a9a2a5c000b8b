#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "app/options/host_options.h"
#include "app/options/shell_words.h"
#include "engine/core/errors.h"
#include "engine/kernel_file/card_process.h"
#include "engine/remote/connection.h"
#include "engine/remote/server.h"

#include <cstdio>

using namespace warptally;

namespace {

enum ExitCode { Success, FileOrDeviceFailed, WrongCall, MethodDeclined };

ExitCode run(int argc, char** argv) {
    OptionParser parser("warptally-cli", "Exact histograms of pictures and of any other file, on the GPU or the "
                                         "CPU.\nEach command has a --help of its own.");
    std::vector<std::pair<Options, Command>> commands;
    const auto add = [&](const char* name, const char* description, const auto& make) {
        Options options = parser.options().command(name, description);
        commands.emplace_back(options, make(options));
        return options;
    };
    HostOptions host;
    host.addTo(add("count", "Count a file, or several together", countCommand));
    host.addTo(add("overview", "Give a row of figures for each file, array, page or channel", overviewCommand));
    host.addTo(add("joint", "Count pairs: two channels, columns or files against each other", jointCommand));
    add("merge", "Add up saved results with equal bins", mergeCommand);
    add("tensors", "List a file's tensors, with the range and the NaN count of each", tensorsCommand);
    host.addTo(add("bench", "Race methods on a file or on synthetic data", benchCommand));
    add("explain", "Run a kernel in the emulator, and count its atomics, conflicts and sectors", explainCommand);
    add("kernel", "Try your own kernels in the emulator, and say what is wrong or slow", kernelCommand);
    add("generate", "Write synthetic samples", generateCommand);
    add("methods", "List the counting methods and their parameters", std::bind_front(listingCommand, methodsReport));
    add("formats", "List the file formats that are decoded", std::bind_front(listingCommand, formatsReport));
    host.addTo(add("devices", "List the processor and the cards", std::bind_front(listingCommand, devicesReport)));
    FallbackPolicy served = FallbackPolicy::Strict;
    Options serve =
        parser.options().command("serve", "Be the engine of a program on another machine, which starts this itself");
    serve.choice("FOR", {"command", "window"}, "Which kind of program that is", [&served](std::size_t index) {
        served = index == 0 ? FallbackPolicy::Strict : FallbackPolicy::Lenient;
    });
    if (!parser.parse(argc, argv)) {
        return Success;
    }
    if (serve.chosen()) {
        const WaitReport report(kernels::KernelLoad::notice);
        serveEngine(served);
        return Success;
    }
    for (const auto& [options, command] : commands) {
        if (options.chosen()) {
            const std::unique_ptr<Engine> engine = host.startEngine(FallbackPolicy::Strict);
            if (host.sends) {
                engine->connection()->sendEverything();
            }
            const WaitReport report([&engine] { return engine->delay(); }, engine->connection());
            command(*engine);
            return Success;
        }
    }
    std::fputs(parser.help().c_str(), stderr);
    return WrongCall;
}

} // namespace

int main(int argc, char** argv) {
    if (serveAsCardProcess(argc, argv)) {
        return Success;
    }
    platform::reportFileSizeLimit();
    ExitCode code = Success;
    if (const std::optional<Diagnostic> failure = attempt([&] { code = run(argc, argv); })) {
        printMessage(inFlags(*failure));
        return failure->kind == Diagnostic::Usage      ? WrongCall
               : failure->kind == Diagnostic::Declined ? MethodDeclined
                                                       : FileOrDeviceFailed;
    }
    return code;
}

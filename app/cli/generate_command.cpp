#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "app/options/values.h"
#include "engine/core/errors.h"
#include "engine/cpu/cpu_methods.h"
#include "engine/run/chunk_feed.h"
#include "engine/synthetic/darts.h"

namespace warptally {
namespace {

/// Returns the estimate of π, for darts.
std::optional<std::string> generate(const Synthetic& data, const std::string& path) {
    const std::unique_ptr<Dataset> dataset = openSynthetic(data);
    OutputFile file(path == "-" ? "/dev/stdout" : path);
    const std::optional<BinSpec> halves = dartBins(data);
    const std::unique_ptr<Accumulator> darts =
        halves ? cpuMethod()->start({data.type, 1, *halves, data.samples}, nullptr) : nullptr;
    ProgressLine progress;
    Timing timing;
    ChunkFeed(*dataset, nullptr, false).pass({}, timing, [&](const Chunk& chunk) {
        file.write({chunk.view.data, chunk.view.bytes()});
        if (darts) {
            darts->accumulate(chunk.view);
        }
        progress.show("generating", static_cast<double>(chunk.first) / static_cast<double>(data.samples));
    });
    file.commit();
    return darts ? describeDarts(data, darts->read()) : std::nullopt;
}

} // namespace

void addRecipeOptions(Options& options, Synthetic& data) {
    using Text = const std::string&;
    options.value("--alphabet", "N", "Whole numbers below N; by default, all of an integer type, or 0 to 1",
                  [&data](Text text) { data.alphabet = parseCount(text); });
    options.value("--seed", "S", "By default, 1", [&data](Text text) { data.seed = parseCount(text); });
    options.value("--generator", "G", "threefry2x64 (the default) or threefry2x32",
                  [&data](Text text) { data.generator = generatorNamed(text); });
}

Command generateCommand(Options& options) {
    struct Arguments {
        Synthetic data;
        std::string path;
        bool sized = false;
    };
    const auto given = std::make_shared<Arguments>();
    options.value("-o,--output", "FILE", "Where the raw little-endian samples go, or -",
                  [given](const std::string& path) { given->path = path; });
    std::string distributions = "One of";
    for (const Distribution each : allDistributions) {
        distributions.append(" ").append(nameOf(each));
    }
    options.value("--distribution", "D", distributions,
                  [given](const std::string& text) { given->data.distribution = distributionNamed(text); });
    options.value("--type", "T", "By default, u8",
                  [given](const std::string& text) { given->data.type = sampleTypeNamed(text); });
    options.value("--samples", "N", "How many", [given](const std::string& text) {
        given->data.samples = parseCount(text);
        given->sized = true;
    });
    addRecipeOptions(options, given->data);
    return [given](Engine& /*engine*/) {
        if (given->path.empty() || !given->sized) {
            throw UsageError("generate needs -o FILE and --samples N.");
        }
        if (const std::optional<std::string> estimate = generate(given->data, given->path)) {
            printMessage(*estimate);
        }
    };
}

} // namespace warptally

// The options of `count`, which `bench` and the window take too.
#pragma once

#include "app/options/option_parser.h"
#include "engine/run/request.h"

namespace warptally {

struct CountOptions {
    FileSource file;
    std::optional<std::string> sample;
    BinOptions bins;
    std::string method = "auto";
    std::optional<std::string> kernelFile; ///< Takes the place of `method`.
    Settings settings;
    std::optional<int> device;
    bool emulate = false;
    unsigned sharedKilobytes = 0;
    std::optional<std::string> channel;
    bool automaticBins = false;
    bool eachPage = false;

    void addBinOptions(Options& options);
    void addChannelOption(Options& options);
    void addReadingOptions(Options& options);
    /// How to read the data, and its bins.
    void addDataOptions(Options& options);
    /// The channel to show, and the counting options.
    void addMethodOptions(Options& options);
    /// The method, the emulator, and the tuning options.
    void addCountingOptions(Options& options);
    /// The card, and the kernel options.
    void addTuningOptions(Options& options);
    /// A method's parameters, and the cap on shared memory.
    void addKernelOptions(Options& options);

    /// The first is the file, and the others are counted together with it.
    void addPath(const std::string& path) { (file.path.empty() ? file.path : file.otherPaths.emplace_back()) = path; }
    /// All files and folders that are read, so that no output replaces one.
    std::vector<std::string> inputs() const;
    /// Throws UsageError unless there is a file or a sample, and not both.
    void requireOneInput(const std::string& command) const;

    Source source() const;
    Request request() const;
    /// For a command that takes no automatic bins. Throws UsageError.
    const BinOptions& givenBins() const;
};

} // namespace warptally

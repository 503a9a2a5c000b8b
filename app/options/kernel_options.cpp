#include "app/options/kernel_options.h"

#include "app/options/shell_command.h"
#include "engine/core/errors.h"
#include "engine/core/wording.h"

#include <cmath>
#include <iterator>
#include <sstream>
#include <utility>

namespace warptally {
namespace {

KernelHistogram parseHistogramLine(const std::string& text) {
    std::istringstream stream(text);
    const std::vector<std::string> words{std::istream_iterator<std::string>(stream), {}};
    std::vector<const char*> arguments{"histogram"};
    for (const std::string& word : words) {
        const bool asksForText = word.starts_with("-h") || word.starts_with("--help") || word.starts_with("--version");
        arguments.push_back(asksForText ? throw UsageError("it takes only the type and the bins.") : word.c_str());
    }
    CountOptions count;
    OptionParser parser("warptally-cli kernel", "");
    Options options = parser.options();
    addHistogramOptions(options, count);
    parser.parse(static_cast<int>(arguments.size()), arguments.data());
    return histogramOf(count).value_or(KernelHistogram{});
}

} // namespace

void addHistogramOptions(Options& options, CountOptions& count) {
    count.addBinOptions(options);
    options.value("--type", "T", "Samples: u8 i8 u16 i16 u32 i32 u64 i64 f16 bf16 f32 f64",
                  [&count](const std::string& text) { count.file.raw.type = sampleTypeNamed(text); });
}

std::optional<KernelHistogram> histogramOf(const CountOptions& count) {
    BinOptions bins = count.givenBins();
    if (!count.file.raw.type && bins == BinOptions{}) {
        return std::nullopt;
    }
    const SampleType type = count.file.raw.type.value_or(SampleType::U8);
    if (!bins.range && bins.edges.empty()) {
        if (isFloat(type) || !isNarrow(type)) {
            throw UsageError(Option::Range, "a kernel's bins cannot follow the data, so this type needs one.");
        }
        bins.range = {static_cast<double>(valueOfKey(type, 0)),
                      static_cast<double>(valueOfKey(type, encodingOf(type).lastFinite)) + 1};
    }
    bins.width = std::exchange(bins.exact, false) ? 1 : bins.width;
    bins.bins = bins.bins || bins.width || !bins.edges.empty() ? bins.bins : defaultBins;
    bins.openEnd = true;
    const KernelHistogram histogram{type, chooseBins(bins, type)};
    return histogram.bins.size() <= maxKernelBins
               ? histogram
               : throw UsageError(Option::Bins, "a kernel file has at most " + grouped(maxKernelBins) + ".");
}

KernelFile kernelFileOf(const std::string& path, std::string text, const std::optional<KernelHistogram>& fixed) {
    KernelFile file{std::filesystem::path(path).filename(), std::move(text), fixed.value_or(KernelHistogram{})};
    const std::vector<Directive> lines = directivesIn(file.text, "histogram");
    if (lines.size() > 1) {
        file.problem = {Problem::Compile, lines[1].line, "A file has only one histogram line."};
    } else if (!lines.empty()) {
        if (const std::optional<Diagnostic> failure =
                attempt([&] { file.histogram = parseHistogramLine(lines[0].text); })) {
            file.problem = {Problem::Compile, lines[0].line,
                            "The histogram line is wrong: " + printable(inFlags(*failure)),
                            "It reads: // histogram: --type u8 --bins 256 --range 0:256"};
        } else if (fixed && file.histogram != *fixed) {
            file.problem = {Problem::Compile, lines[0].line,
                            "This file counts " + file.histogram.description() + ", and the assignment is " +
                                fixed->description() + "."};
        }
    }
    return file;
}

Synthetic syntheticFor(const KernelHistogram& histogram) {
    const double high = std::ceil(histogram.bins.high());
    const bool hasAlphabet =
        (!isFloat(histogram.type) || high > 1) && high >= 1 &&
        high <= static_cast<double>(largestAlphabet(histogram.type)) &&
        high <= static_cast<double>(valueOfKey(histogram.type, encodingOf(histogram.type).lastFinite));
    return {.type = histogram.type, .alphabet = hasAlphabet ? static_cast<std::uint64_t>(high) : 0};
}

} // namespace warptally

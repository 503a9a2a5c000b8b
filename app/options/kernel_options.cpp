#include "app/options/kernel_options.h"

#include "app/options/shell_words.h"
#include "engine/core/errors.h"
#include "engine/core/wording.h"
#include "engine/kernel_file/trials.h"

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
    HistogramOptions given;
    OptionParser parser("warptally-cli kernel", "");
    Options options = parser.options();
    given.addTo(options);
    parser.parse(static_cast<int>(arguments.size()), arguments.data());
    return given.histogram().value_or(KernelHistogram{});
}

} // namespace

void HistogramOptions::addTo(Options& options) {
    m_count.addBinOptions(options);
    options.value("--type", "T", "Samples: u8 i8 u16 i16 u32 i32 u64 i64 f16 bf16 f32 f64",
                  [this](const std::string& text) { m_count.file.raw.type = sampleTypeNamed(text); });
    options.value("--distribution", "NAME", "The only input, for a kernel that makes the samples itself",
                  [this](const std::string& text) { m_distribution = distributionNamed(text); });
    options.flag("--tallest", m_findsTallest, "The kernel also writes the number of the tallest bin to scratch");
}

std::optional<KernelHistogram> HistogramOptions::histogram() const {
    BinOptions bins = m_count.givenBins();
    if (!m_count.file.raw.type && bins == BinOptions{} && !m_distribution && !m_findsTallest) {
        return std::nullopt;
    }
    const SampleType type = m_count.file.raw.type.value_or(SampleType::U8);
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
    const KernelHistogram histogram{type, chooseBins(bins, type), m_distribution, m_findsTallest};
    if (m_distribution) {
        const Interval made = rangeOf(syntheticFor(histogram));
        if (made.low < histogram.bins.low() || made.high > histogram.bins.high()) {
            throw UsageError(Option::Range, "it must cover that distribution, from " + readable(made.low) + " to " +
                                                readable(made.high) + ".");
        }
    }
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

} // namespace warptally

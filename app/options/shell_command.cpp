#include "app/options/shell_command.h"

#include "app/options/shell_words.h"
#include "engine/core/errors.h"
#include "engine/run/registry.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>

namespace warptally {
namespace {

class Words {
public:
    explicit Words(std::string start) : m_text(std::move(start)) {}

    void flag(bool given, const char* option) { m_text += given ? std::string(" ") + option : ""; }

    template <class T>
    void value(const char* option, const T& given) {
        const std::string text = fmt::format("{}", given);
        m_text += fmt::format(" {}{}{}", option, text.starts_with('-') ? '=' : ' ', shellWord(text));
    }

    template <class T>
    void value(const char* option, const std::optional<T>& given) {
        if (given) {
            value(option, *given);
        }
    }

    template <class T>
    void unless(const T& usual, const char* option, const T& given) {
        if (given != usual) {
            value(option, given);
        }
    }

    const std::string& text() const { return m_text; }

private:
    std::string m_text;
};

std::string pathWord(const std::string& path) {
    return path == "-" ? path : shellWord(std::filesystem::absolute(path));
}

void addReading(Words& words, const FileSource& file, const DatasetInfo& info) {
    const RawOptions& raw = file.raw;
    words.flag(raw.forced, "--raw");
    words.value("--type", raw.type ? std::optional(nameOf(*raw.type)) : std::nullopt);
    words.flag(raw.bigEndian, "--endian big");
    words.unless<std::uint64_t>(0, "--offset", raw.offset);
    words.value("--length", raw.length);
    words.unless(1U, "--channels", raw.channels);
    words.value("--width", raw.width);
    words.value("--stride", raw.stride);
    const Selection& selection = file.selection;
    const bool allPages = selection.allPages || (file.subset.roi && !info.page && info.files == 1);
    words.flag(allPages,
               file.subset.roi && info.layout != Layout::Pages && !selection.asOneRow ? "--page each" : "--page all");
    words.value("--page", allPages ? std::nullopt : selection.page);
    words.value("--channel-axis", selection.channelAxis);
    words.value(info.content == Content::Table ? "--column" : "--entry",
                file.skipRowNumbers && info.content == Content::Table && !selection.entry &&
                        info.entry != info.entries.front().name
                    ? info.entry
                    : selection.entry);
    const auto text = [](const std::optional<std::uint64_t>& line) { return line ? std::to_string(*line) : ""; };
    words.unless<std::string>("", "--header", file.lines.header == 0U ? "none" : text(file.lines.header));
    words.unless<std::string>(":", "--lines", text(file.lines.first) + ":" + text(file.lines.last));
    words.flag(file.values == ValueKind::Stored, "--values stored");
    words.flag(file.values == ValueKind::Physical, "--values physical");
    words.flag(file.keepsNoData, "--ignore none");
    words.value("--mask", file.mask ? std::optional(std::filesystem::absolute(*file.mask).string()) : std::nullopt);
    words.flag(file.palette == PaletteUse::Index, "--palette index");
    words.flag(file.palette == PaletteUse::Color, "--palette color");
    words.flag(file.decimal == DecimalMark::Point, "--decimal point");
    words.flag(file.decimal == DecimalMark::Comma, "--decimal comma");
}

void addBins(Words& words, const BinOptions& bins) {
    words.value("--bins", bins.bins);
    words.value("--bin-width", bins.width);
    words.flag(bins.exact, "--exact");
    words.unless<std::string>("", "--edges", fmt::format("{}", fmt::join(bins.edges, ",")));
    if (bins.range) {
        words.value("--range", fmt::format("{}:{}", bins.range->low, bins.range->high));
    }
    words.flag(bins.openEnd, "--open-end");
    words.flag(bins.logarithmic, "--log-bins");
}

void addRecipe(Words& words, const Synthetic& data) {
    words.value("--distribution", nameOf(data.distribution));
    words.value("--type", nameOf(data.type));
    words.value("--samples", data.samples);
    words.unless<std::uint64_t>(0, "--alphabet", data.alphabet);
    words.value("--seed", data.seed);
    words.value("--generator", nameOf(data.generator));
}

Words generating(const Synthetic& data, const std::string& command) {
    Words words("warptally-cli generate -o -");
    addRecipe(words, data);
    words.flag(true, ("| warptally-cli " + command + " -").c_str());
    words.value("--type", nameOf(data.type));
    words.unless(1U, "--channels", data.channels);
    return words;
}

Words reading(const std::string& command, const Source& source, const DatasetInfo& info) {
    if (const auto* const synthetic = std::get_if<Synthetic>(&source)) {
        return generating(*synthetic, command);
    }
    Subset subset = subsetOf(source);
    Words words("warptally-cli " + command);
    if (const auto* const sample = std::get_if<SampleSource>(&source)) {
        words.value("--sample", sample->id);
    } else {
        FileSource file = std::get<FileSource>(source);
        if (subset.roi && info.hasOffsets() && !file.mask && file.otherPaths.empty()) {
            file.raw.offset += subset.roi->x * info.pixelBytes();
            file.raw.length = info.bytes();
            file.raw.forced = !file.raw.type;
            subset.roi.reset();
        }
        words.flag(true, pathWord(file.path).c_str());
        for (const std::string& path : file.otherPaths) {
            words.flag(true, pathWord(path).c_str());
        }
        addReading(words, file, info);
    }
    if (const std::optional<PixelRegion>& roi = subset.roi) {
        words.value("--roi", fmt::format("{},{},{},{}", roi->x, roi->y, roi->width, roi->height));
    }
    words.flag(subset.luma, "--luma");
    words.flag(subset.ignored.transparent, "--ignore transparent");
    for (const ValueRange& range : subset.ignored.values) {
        words.value("--ignore", spell(range));
    }
    return words;
}

} // namespace

std::string shellCommand(const Result& result, std::optional<unsigned> channel, const Questions& questions) {
    Words words = result.execution.saved ? Words("warptally-cli merge " + pathWord(result.source.path))
                                         : reading("count", result.request.source, result.source);
    const BinOptions asked = result.execution.saved && !result.execution.rebinned ? BinOptions{} : result.request.bins;
    const BinOptions bins =
        asked.zoom || (asked.alsoCover && !asked.exact) ? optionsFor(result.histogram.bins()) : asked;
    addBins(words, bins);
    words.flag(result.binsFollowGrid && !bins.bins && bins.edges.empty(), "--bins auto");
    words.value("--channel", channel ? std::optional(result.source.channels.at(*channel).name) : std::nullopt);
    if (!result.execution.saved) {
        words.value("--top", questions.top);
        words.value("--threshold", questions.threshold ? std::optional(spell(*questions.threshold)) : std::nullopt);
        words.flag(questions.threshold && questions.threshold->symmetric, "--symmetric");
    }
    return words.text();
}

std::string shellCommand(const JointRequest& request, const Result& result) {
    const PairSource& pairs = request.pairs;
    Source source = pairs.x;
    if (pairs.y) {
        auto* const x = std::get_if<FileSource>(&source);
        const auto* const y = std::get_if<FileSource>(&*pairs.y);
        if (x == nullptr || y == nullptr || !x->otherPaths.empty() || x->only(y->path) != *y) {
            throw Error("The command line pairs only two files that are read in the same way.");
        }
        x->otherPaths = {y->path};
    }
    Words words = reading("joint", source, result.source);
    words.value("--x", pairs.xName);
    words.value("--y", pairs.yName);
    words.flag(pairs.withNext, "--next");
    words.value("--bins", request.bins[0].bins);
    words.value("--x-threshold", spell(request.thresholds[0]));
    words.value("--y-threshold", spell(request.thresholds[1]));
    return words.text();
}

std::string shellCommand(const BenchCase& benchCase, const DatasetInfo& info) {
    const auto* const synthetic = std::get_if<Synthetic>(&benchCase.source);
    Words words = synthetic != nullptr ? Words("warptally-cli bench") : reading("bench", benchCase.source, info);
    if (synthetic != nullptr) {
        addRecipe(words, *synthetic);
        words.unless(1U, "--channels", synthetic->channels);
    }
    addBins(words, benchCase.bins);
    std::vector<std::string> methods;
    for (const MethodConfig& config : benchCase.configs) {
        if (!isBuiltInMethod(config.method) || std::ranges::count(methods, config.method) != 0) {
            throw Error("The command line races each built-in method once, and takes a kernel of your own as a file.");
        }
        methods.push_back(config.method);
        for (const auto& [name, value] : config.settings) {
            words.value("--set", fmt::format("{}={}", name, value));
        }
    }
    words.value("--methods", fmt::format("{}", fmt::join(methods, ",")));
    return words.text();
}

std::string shellCommand(const OverviewRequest& request, DatasetInfo like) {
    FileSource source = request.source;
    source.skipRowNumbers = false;
    like.page = request.by == RowKind::Page ? 0 : like.page;
    Words words = reading("overview", source, like);
    words.value("--by", std::array{"file", "entry", "page", "channel"}.at(
                            static_cast<std::size_t>(request.by.value_or(RowKind::File))));
    return words.text();
}

} // namespace warptally

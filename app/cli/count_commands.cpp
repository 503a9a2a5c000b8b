// The commands that print counts: those of a file, or the sum of saved ones.
#include "app/cli/commands.h"
#include "app/cli/count_text.h"
#include "app/cli/figure_program.h"
#include "app/cli/terminal.h"
#include "app/options/count_options.h"
#include "app/options/values.h"
#include "engine/core/errors.h"
#include "engine/report/count_json.h"
#include "engine/report/count_table.h"
#include "engine/saved/result.h"
#include "engine/saved/values.h"

namespace warptally {
namespace {

/// Of the channel that was chosen, or else of all.
std::string countReport(const Result& result, ReportFormat format) {
    const std::vector<unsigned> channels = reportedChannels(result);
    if (format == ReportFormat::Json) {
        return countJson(result, channels);
    }
    return format == ReportFormat::Csv ? countTable(result, channels, ',') : countText(result, channels);
}

Result countWithProgress(Engine& engine, const Request& request, bool analyze) {
    ProgressLine progress;
    const std::function<void(Result)> show = [&](const Result& partial) {
        progress.show(partial.stage == Stage::Reading        ? "reading"
                      : partial.stage == Stage::FindingRange ? "finding the range"
                                                             : "counting",
                      partial.progress);
    };
    Result result = engine.count(request, {{}, progress.visible() ? show : nullptr});
    if (analyze && needsData(result.countedData())) {
        progress.show("finding percentiles", 1);
        result.analysis = std::make_shared<Analysis>(engine.analyze(result, {}));
    }
    return result;
}

} // namespace

Command countCommand(Options& options) {
    const auto count = std::make_shared<CountOptions>();
    const auto destination = std::make_shared<Destination>();
    options.value("FILE", "...", "A file, or - for standard input. Several files, or a folder, are counted together",
                  [count](const std::string& path) { count->addPath(path); });
    count->addDataOptions(options);
    count->addMethodOptions(options);
    addKernelFileOption(options, *count);
    const auto questions = std::make_shared<Questions>();
    options.group("Questions");
    options.value("--top", "N", "Also list the N commonest values, and the number of different ones",
                  [questions](const std::string& text) { questions->top = parseCount(text, maxDistinctValues); });
    options.value("--threshold", "otsu|triangle|NUMBER|P%", "Also count the samples on each side of a threshold",
                  [questions](const std::string& text) { questions->threshold = thresholdRuleSpelt(text); });
    const auto symmetric = std::make_shared<bool>(false);
    options.flag("--symmetric", *symmetric,
                 "The threshold clips magnitudes; also give the error of 8- and 4-bit quantisation");
    const auto style = std::make_shared<FigureStyle>();
    style->addOptions(options);
    destination->addOptions(options, true);
    const auto quick = std::make_shared<bool>(false);
    options.flag("--quick", *quick, "Leave out the percentiles and findings that take further passes");
    return [count, destination, questions, symmetric, style, quick](Engine& engine) {
        count->requireOneInput("count");
        const bool hasQuestions = *questions != Questions{};
        const std::optional<FigureFormat> figure = destination->figure();
        const bool onlyBins = figure || destination->format() == ReportFormat::Csv;
        if (hasQuestions && onlyBins) {
            throw UsageError(questions->top ? Option::Top : Option::Threshold,
                             std::string(figure ? "a chart" : "CSV") +
                                 " has only the bins. Use --format text or json.");
        }
        if (*symmetric && !questions->threshold) {
            throw UsageError("--symmetric needs a --threshold, such as 99.9%.");
        }
        if (!figure && *style != FigureStyle{}) {
            throw UsageError("The options of a figure need -o with a name that ends in .png, .svg or .pdf.");
        }
        if (questions->threshold) {
            questions->threshold->symmetric = *symmetric;
        }
        const std::optional<FigureProgram> painter = figure ? std::optional(FigureProgram()) : std::nullopt;
        destination->prepare(count->inputs(), true);
        destination->nameHostOf(engine);
        useKernelFile(engine, *count);
        Result result = countWithProgress(engine, count->request(), !*quick && !onlyBins);
        if (hasQuestions) {
            questions->channels = reportedChannels(result);
            result.answers = engine.answer(result, *questions, {});
        }
        printNotices(result.source.path, result.notices);
        if (result.source.content == Content::Bytes && count->file.raw == RawOptions{} &&
            isSavedResult(count->file.path)) {
            printMessage(count->file.path + ": It looks like a saved result. To print that, use merge.");
        }
        destination->deliver(painter && figure ? painter->draw(result, *style, *figure)
                                               : countReport(result, destination->format()));
    };
}

Command mergeCommand(Options& options) {
    const auto paths = std::make_shared<std::vector<std::string>>();
    const auto destination = std::make_shared<Destination>();
    options.value("FILE", "...", "Results of count --format json, with equal bins",
                  [paths](const std::string& path) { paths->push_back(path); });
    const auto shown = std::make_shared<CountOptions>();
    shown->addChannelOption(options);
    shown->addBinOptions(options);
    destination->addOptions(options, true);
    return [paths, destination, shown](Engine& /*engine*/) {
        if (paths->empty()) {
            throw UsageError("merge needs at least one FILE.");
        }
        destination->prepare(*paths);
        const Result result = inBinsOf({.source = FileSource{}, .bins = shown->givenBins(), .channel = shown->channel},
                                       mergeResults(*paths));
        destination->deliver(countReport(result, destination->format()));
    };
}

} // namespace warptally

#include "engine/report/bench_report.h"

#include "engine/core/wording.h"
#include "engine/measure/request_classes.h"
#include "engine/saved/run.h"

#include "engine/run/registry.h"

#include <fmt/format.h>

#include <utility>

namespace warptally {
namespace {

std::string caseText(const CaseResult& result) {
    std::vector<TextRow> rows{
        {"", "Method", "GB/s", "Spread", "Of ceiling", "vs CUB", "Count", "End to end", "Grid × block", "Counts", ""}};
    if (result.ceiling) {
        const RowText text = rowText(result, *result.ceiling);
        rows.push_back({"", "read ceiling", text.speed, text.spread, "", "", duration(result.ceiling->seconds.median),
                        "", text.launch, "", ""});
    }
    std::vector<Row> sorted = result.rows;
    std::ranges::stable_sort(sorted, std::greater{}, &Row::gigabytesPerSecond);
    for (const Row& row : sorted) {
        const RowText text = rowText(result, row);
        if (row.ran()) {
            rows.push_back({"", row.config.label(), text.speed, text.spread, text.ceiling, text.peer,
                            duration(result.countSeconds(row)), duration(result.endToEndSeconds(row)), text.launch,
                            std::string(nameOf(row.verdict)), text.remark});
        } else {
            rows.push_back({"", row.config.label(), "Not run. " + row.note});
        }
    }
    const std::string upload = result.ceiling ? ", upload " + duration(result.uploadSeconds) : "";
    return fmt::format("\n{} ({} {}{}){}\n{}", printable(result.title()), result.synthetic ? "generate" : "read",
                       duration(result.readSeconds), upload, result.note.empty() ? "" : ". " + result.note,
                       textTable(rows, "llrrrrrrrll"));
}

std::string benchText(const BenchRun& run) {
    const Machine& machine = run.machine;
    std::string text =
        fmt::format("{}, {}, {}\n", printable(machine.processor), counted(machine.cores, "core"), machine.date);
    if (!machine.card.empty()) {
        text += printable(fmt::format("{}, driver {}, CUDA runtime {}, CUB {}", machine.card, machine.driver,
                                      machine.cudaRuntime, machine.cub)) +
                "\n";
    }
    text += fmt::format("Median of {}{}; counts checked against the CPU's\n", counted(run.settings.runs, "run"),
                        machine.card.empty() ? "" : ", L2 flushed before each");
    if (run.settings.sharedKilobytes != 0) {
        text += fmt::format("Shared memory capped at {} KB a block\n", run.settings.sharedKilobytes);
    }
    for (const CaseResult& result : run.cases) {
        text += caseText(result);
    }
    for (const char* heading = "\nThe worst cell of each class\n";
         const CaseResult* const worst : worstOfEachClass(run)) {
        text += std::exchange(heading, "") +
                printable(fmt::format("  {}: {} of the ceiling, on {}. {}", worst->requestClass,
                                      percent(worst->shareOfCeiling(worst->rows.front()).value_or(0)), worst->title(),
                                      worst->note)) +
                "\n";
    }
    return text;
}

std::string benchCsv(const BenchRun& run) {
    std::string text =
        "data,type,channels,bins,strided,bytes,method,settings,picked,runs_on,counts,bytes_timed,runs,gb_per_s,"
        "share_of_ceiling,ratio_to_cub,lower_quartile_s,median_s,upper_quartile_s,read_s,upload_s,download_s,"
        "end_to_end_s,grid,block,note,card,driver,cuda_runtime,cub,processor,date,version\n";
    const Machine& machine = run.machine;
    const std::string where = fmt::format("{},{},{},{},{},{},{}", csvText(machine.card), csvText(machine.driver),
                                          csvText(machine.cudaRuntime), csvText(machine.cub),
                                          csvText(machine.processor), csvText(machine.date), csvText(machine.program));
    const auto cell = [](const std::optional<double>& value) { return value ? fmt::format("{:.6g}", *value) : ""; };
    for (const CaseResult& result : run.cases) {
        for (const Row& row : result.rows) {
            const auto timed = [&](double value) { return cell(row.ran() ? std::optional(value) : std::nullopt); };
            const std::string settings = MethodConfig{"", row.config.settings}.label();
            text += fmt::format("{},{},{},{},{},{},", csvText(result.data), nameOf(result.type), result.channels,
                                result.bins, result.strided, result.bytes);
            text += fmt::format("{},{},{},{},{},{},{},", csvText(row.config.method),
                                csvText(settings.substr(settings.empty() ? 0 : 1)), csvText(row.plan.method),
                                row.onGpu ? "gpu" : "cpu", nameOf(row.verdict), row.bytes, row.seconds.runs);
            text += fmt::format("{},{},{},{},{},{},", timed(row.gigabytesPerSecond()), cell(result.shareOfCeiling(row)),
                                cell(result.ratioToPeer(row)), timed(row.seconds.lower), timed(row.seconds.median),
                                timed(row.seconds.upper));
            text += fmt::format("{},{},{},{},", timed(result.readSeconds), timed(row.onGpu ? result.uploadSeconds : 0),
                                timed(row.downloadSeconds), timed(result.endToEndSeconds(row)));
            text +=
                fmt::format("{},{},{},{}\n", row.plan.launch.grid,
                            row.plan.launch.grid == 0 ? 0 : row.plan.launch.block.threads, csvText(row.note), where);
        }
    }
    return text;
}

} // namespace

std::string provenanceOf(const BenchRun& run, bool measuredNow, bool onGpu) {
    const Machine& machine = run.machine;
    const unsigned cap = run.settings.sharedKilobytes;
    const std::string device = onGpu && !machine.card.empty()
                                   ? machine.card + (cap == 0 ? "" : fmt::format(" capped at {} KB", cap))
                                   : machine.processor + ", " + counted(machine.cores, "core");
    return measuredNow ? "Measured now on " + device : "Recorded on " + device + ", " + machine.date;
}

RowText rowText(const CaseResult& result, const Row& row) {
    RowText text;
    if (!row.ran()) {
        text.remark = row.note;
        return text;
    }
    text.speed = speedFigure(row.gigabytesPerSecond());
    text.spread = fmt::format("±{:.1f}%", 50 * (row.seconds.upper - row.seconds.lower) / row.seconds.median);
    if (const std::optional<double> share = result.shareOfCeiling(row)) {
        text.ceiling = *share < 0.0005 ? "<0.1%" : fmt::format("{:.1f}%", 100 * *share);
    }
    if (const std::optional<double> ratio = result.ratioToPeer(row)) {
        text.peer = *ratio < 0.005 ? "<0.01×" : fmt::format("{:.2f}×", *ratio);
    }
    const LaunchPlan& launch = row.plan.launch;
    text.launch = launch.grid == 0 ? "its own" : grouped(launch.grid) + " × " + grouped(launch.block.threads);
    text.launch = row.onGpu ? text.launch : counted(row.plan.cpuThreads, "core");
    text.remark = row.plan.method == row.config.method ? "" : fmt::format("Picked {}. ", row.plan.method);
    text.remark += row.bytes == result.bytes
                       ? ""
                       : fmt::format("Timed on {}{}. ", isBuiltInMethod(row.config.method) ? "the first " : "",
                                     byteSize(row.bytes));
    text.remark += row.note;
    return text;
}

std::string benchReport(const BenchRun& run, ReportFormat format) {
    if (format == ReportFormat::Json) {
        return benchJson(run);
    }
    return format == ReportFormat::Csv ? benchCsv(run) : benchText(run);
}

} // namespace warptally

#include "engine/report/bench_report.h"

#include "engine/core/wording.h"
#include "engine/report/bench_json.h"

#include <fmt/format.h>

namespace warptally {
namespace {

std::string heatText(const HeatResult& heat) {
    std::vector<TableRow> rows{
        {"", "Method", "GB/s", "Spread", "Of ceiling", "vs CUB", "Count", "End to end", "Grid × block", "Counts", ""}};
    if (heat.ceiling) {
        const RowText text = rowText(heat, *heat.ceiling);
        rows.push_back({"", "read ceiling", text.speed, text.spread, "", "", duration(heat.ceiling->seconds.median), "",
                        text.launch, "", ""});
    }
    std::vector<Row> sorted = heat.rows;
    std::ranges::stable_sort(sorted, std::greater{}, &Row::gigabytesPerSecond);
    for (const Row& row : sorted) {
        const RowText text = rowText(heat, row);
        if (row.ran()) {
            rows.push_back({"", row.entrant.label(), text.speed, text.spread, text.ceiling, text.peer,
                            duration(heat.countSeconds(row)), duration(heat.endToEndSeconds(row)), text.launch,
                            std::string(nameOf(row.verdict)), text.remark});
        } else {
            rows.push_back({"", row.entrant.label(), "Not run. " + row.note});
        }
    }
    const std::string upload = heat.ceiling ? ", upload " + duration(heat.uploadSeconds) : "";
    return fmt::format("\n{} ({} {}{}){}\n{}", printable(heat.title()), heat.synthetic ? "generate" : "read",
                       duration(heat.readSeconds), upload, heat.note.empty() ? "" : ". " + heat.note,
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
    for (const HeatResult& heat : run.heats) {
        text += heatText(heat);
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
    for (const HeatResult& heat : run.heats) {
        for (const Row& row : heat.rows) {
            const auto timed = [&](double value) { return cell(row.ran() ? std::optional(value) : std::nullopt); };
            const std::string settings = Entrant{"", row.entrant.settings}.label();
            text += fmt::format("{},{},{},{},{},{},", csvText(heat.data), nameOf(heat.type), heat.channels, heat.bins,
                                heat.strided, heat.bytes);
            text += fmt::format("{},{},{},{},{},{},{},", csvText(row.entrant.method),
                                csvText(settings.substr(settings.empty() ? 0 : 1)), csvText(row.plan.method),
                                row.onGpu ? "gpu" : "cpu", nameOf(row.verdict), row.bytes, row.seconds.runs);
            text += fmt::format("{},{},{},{},{},{},", timed(row.gigabytesPerSecond()), cell(heat.shareOfCeiling(row)),
                                cell(heat.ratioToPeer(row)), timed(row.seconds.lower), timed(row.seconds.median),
                                timed(row.seconds.upper));
            text += fmt::format("{},{},{},{},", timed(heat.readSeconds), timed(row.onGpu ? heat.uploadSeconds : 0),
                                timed(row.downloadSeconds), timed(heat.endToEndSeconds(row)));
            text +=
                fmt::format("{},{},{},{}\n", row.plan.launch.grid,
                            row.plan.launch.grid == 0 ? 0 : row.plan.launch.block.threads, csvText(row.note), where);
        }
    }
    return text;
}

} // namespace

std::string_view nameOf(Verdict verdict) {
    constexpr std::array names{"exact", "differ", "unreliable", "not run"};
    return names.at(static_cast<std::size_t>(verdict));
}

RowText rowText(const HeatResult& heat, const Row& row) {
    RowText text;
    if (!row.ran()) {
        text.remark = row.note;
        return text;
    }
    text.speed = speedFigure(row.gigabytesPerSecond());
    text.spread = fmt::format("±{:.1f}%", 50 * (row.seconds.upper - row.seconds.lower) / row.seconds.median);
    if (const std::optional<double> share = heat.shareOfCeiling(row)) {
        text.ceiling = *share < 0.0005 ? "<0.1%" : fmt::format("{:.1f}%", 100 * *share);
    }
    if (const std::optional<double> ratio = heat.ratioToPeer(row)) {
        text.peer = *ratio < 0.005 ? "<0.01×" : fmt::format("{:.2f}×", *ratio);
    }
    const LaunchPlan& launch = row.plan.launch;
    text.launch = launch.grid == 0 ? "its own" : grouped(launch.grid) + " × " + grouped(launch.block.threads);
    text.launch = row.onGpu ? text.launch : counted(row.plan.cpuThreads, "core");
    text.remark = row.plan.method == row.entrant.method ? "" : fmt::format("Picked {}. ", row.plan.method);
    text.remark += row.bytes == heat.bytes ? "" : fmt::format("Timed on the first {}. ", byteSize(row.bytes));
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

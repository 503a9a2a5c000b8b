#include "engine/report/bench_json.h"

#include "engine/report/bench_report.h"
#include "engine/report/json.h"

namespace warptally {
namespace {

constexpr int benchSchema = 1;

Json rowJson(const HeatResult& heat, const Row& row) {
    Json json{{"method", row.entrant.method},
              {"settings", row.entrant.settings},
              {"runs_on", row.onGpu ? "gpu" : "cpu"},
              {"counts", nameOf(row.verdict)},
              {"note", row.note}};
    if (!row.ran()) {
        return json;
    }
    const LaunchPlan& launch = row.plan.launch;
    json.update({{"picked", row.plan.method},
                 {"bytes", row.bytes},
                 {"runs", row.seconds.runs},
                 {"seconds", {row.seconds.lower, row.seconds.median, row.seconds.upper}},
                 {"download_seconds", row.downloadSeconds},
                 {"end_to_end_seconds", heat.endToEndSeconds(row)},
                 {"gb_per_s", row.gigabytesPerSecond()},
                 {"share_of_ceiling", orNull(heat.shareOfCeiling(row))},
                 {"ratio_to_cub", orNull(heat.ratioToPeer(row))},
                 {"cpu_threads", row.plan.cpuThreads},
                 {"grid", launch.grid},
                 {"block", launch.grid == 0 ? 0 : launch.block.threads},
                 {"shared_bytes", launch.block.sharedBytes},
                 {"detail", launch.detail}});
    return json;
}

Json heatJson(const HeatResult& heat) {
    Json rows = Json::array();
    for (const Row& row : heat.rows) {
        rows.push_back(rowJson(heat, row));
    }
    return {{"data", heat.data},
            {"synthetic", heat.synthetic},
            {"type", nameOf(heat.type)},
            {"channels", heat.channels},
            {"bins", heat.bins},
            {"strided", heat.strided},
            {"bytes", heat.bytes},
            {"note", heat.note},
            {"read_seconds", heat.readSeconds},
            {"upload_seconds", heat.uploadSeconds},
            {"ceiling", heat.ceiling ? rowJson(heat, *heat.ceiling) : Json()},
            {"rows", rows}};
}

} // namespace

std::string benchJson(const BenchRun& run) {
    const Machine& machine = run.machine;
    Json json{{"schema", benchSchema},
              {"preset", run.preset},
              {"machine",
               {{"date", machine.date},
                {"version", machine.program},
                {"processor", machine.processor},
                {"cores", machine.cores},
                {"card", machine.card},
                {"sm_count", machine.smCount},
                {"driver", machine.driver},
                {"cuda_runtime", machine.cudaRuntime},
                {"cub", machine.cub}}},
              {"settings", {{"runs", run.settings.runs}, {"seconds_per_run", run.settings.secondsPerRun}}},
              {"heats", Json::array()}};
    for (const HeatResult& heat : run.heats) {
        json["heats"].push_back(heatJson(heat));
    }
    return jsonText(json);
}

} // namespace warptally

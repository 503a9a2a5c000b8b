#include "engine/saved/run.h"

#include "engine/core/errors.h"
#include "engine/saved/read_saved.h"

#include <limits>

namespace warptally {
namespace {

constexpr int benchSchema = 1;

Json rowJson(const CaseResult& result, const Row& row) {
    Json json{{"method", row.config.method},
              {"settings", row.config.settings},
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
                 {"end_to_end_seconds", result.endToEndSeconds(row)},
                 {"gb_per_s", row.gigabytesPerSecond()},
                 {"share_of_ceiling", orNull(result.shareOfCeiling(row))},
                 {"ratio_to_cub", orNull(result.ratioToPeer(row))},
                 {"cpu_threads", row.plan.cpuThreads},
                 {"grid", launch.grid},
                 {"block", launch.grid == 0 ? 0 : launch.block.threads},
                 {"shared_bytes", launch.block.sharedBytes},
                 {"detail", launch.detail}});
    return json;
}

Json caseJson(const CaseResult& result) {
    Json rows = Json::array();
    for (const Row& row : result.rows) {
        rows.push_back(rowJson(result, row));
    }
    Json json{{"data", result.data},
              {"synthetic", result.synthetic},
              {"sweep", result.sweep},
              {"type", nameOf(result.type)},
              {"channels", result.channels},
              {"bins", result.bins},
              {"strided", result.strided},
              {"bytes", result.bytes},
              {"note", result.note},
              {"read_seconds", result.readSeconds},
              {"upload_seconds", result.uploadSeconds},
              {"ceiling", result.ceiling ? rowJson(result, *result.ceiling) : Json()},
              {"rows", rows}};
    if (!result.requestClass.empty()) {
        json["class"] = result.requestClass;
    }
    return json;
}

/// A number from `least` up that fits T. Give a `least` above zero for one that is later divided by.
template <class T>
T figure(const Json& json, double least = 0) {
    constexpr double most = 1e15;
    if (const double value = json.get<double>();
        !(value >= least && value <= std::min(most, static_cast<double>(std::numeric_limits<T>::max())))) {
        throw UsageError("a figure is out of range: " + json.dump());
    }
    return json.get<T>();
}

Verdict verdictNamed(const std::string& name) {
    for (const Verdict verdict : {Verdict::Exact, Verdict::Differs, Verdict::Unreliable, Verdict::NotRun}) {
        if (nameOf(verdict) == name) {
            return verdict;
        }
    }
    throw UsageError("a row's counts are '" + name + "'");
}

Row rowFrom(const Json& json) {
    Row row{{json.at("method"), json.at("settings").get<Settings>()},
            json.at("runs_on") == "gpu",
            verdictNamed(json.at("counts")),
            json.at("note")};
    if (row.ran()) {
        constexpr double shortest = 1e-12;
        const Json& seconds = json.at("seconds");
        row.seconds = {figure<double>(seconds.at(0)), figure<double>(seconds.at(1), shortest),
                       figure<double>(seconds.at(2)), figure<unsigned>(json.at("runs"))};
        row.bytes = figure<std::uint64_t>(json.at("bytes"), 1);
        row.downloadSeconds = figure<double>(json.at("download_seconds"));
        row.plan.method = json.at("picked");
        row.plan.cpuThreads = figure<unsigned>(json.at("cpu_threads"));
        row.plan.launch.grid = figure<unsigned>(json.at("grid"));
        row.plan.launch.block = {figure<unsigned>(json.at("block")), figure<std::size_t>(json.at("shared_bytes"))};
        row.plan.launch.detail = json.at("detail");
    }
    return row;
}

CaseResult caseFrom(const Json& json) {
    CaseResult result;
    result.data = json.at("data");
    result.synthetic = json.at("synthetic");
    result.sweep = json.at("sweep");
    result.requestClass = json.value("class", "");
    result.type = sampleTypeNamed(json.at("type").get<std::string>());
    result.channels = figure<unsigned>(json.at("channels"), 1);
    result.bins = figure<unsigned>(json.at("bins"), 1);
    result.strided = json.at("strided");
    result.bytes = figure<std::uint64_t>(json.at("bytes"), 1);
    result.note = json.at("note");
    result.readSeconds = figure<double>(json.at("read_seconds"));
    result.uploadSeconds = figure<double>(json.at("upload_seconds"));
    if (!json.at("ceiling").is_null() && rowFrom(json.at("ceiling")).ran()) {
        result.ceiling = rowFrom(json.at("ceiling"));
    }
    for (const Json& row : json.at("rows")) {
        result.rows.push_back(rowFrom(row));
    }
    return result;
}

BenchRun runFrom(const Json& json) {
    const Json& machine = json.at("machine");
    BenchRun run{
        {machine.at("date"), machine.at("version"), machine.at("processor"), figure<unsigned>(machine.at("cores")),
         machine.at("card"), figure<unsigned>(machine.at("sm_count")), machine.at("driver"), machine.at("cuda_runtime"),
         machine.at("cub"), figure<double>(machine.value("start_seconds", Json(0)))},
        json.at("preset"),
        {figure<unsigned>(json.at("settings").at("runs")), figure<double>(json.at("settings").at("seconds_per_run")),
         figure<unsigned>(json.at("settings").value("shared_kb", Json(0)))},
        {}};
    for (const Json& saved : json.at("heats")) {
        run.cases.push_back(caseFrom(saved));
    }
    return run;
}

} // namespace

BenchRun parseBenchJson(std::string_view text, const std::string& path) {
    return readSaved(text, path, "run", "Choose a JSON file that a race saved.", runFrom);
}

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
                {"cub", machine.cub},
                {"start_seconds", machine.startSeconds}}},
              {"settings",
               {{"runs", run.settings.runs},
                {"seconds_per_run", run.settings.secondsPerRun},
                {"shared_kb", run.settings.sharedKilobytes}}},
              {"heats", Json::array()}}; // The cases, under the name that saved files have for them.
    for (const CaseResult& result : run.cases) {
        json["heats"].push_back(caseJson(result));
    }
    return jsonText(json);
}

} // namespace warptally

// The commands that list what this machine can run, as text or JSON.
#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "engine/core/wording.h"
#include "engine/formats/formats.h"
#include "engine/report/descriptions.h"
#include "engine/report/json.h"
#include "engine/run/registry.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace warptally {

std::string methodsReport(Engine& engine, ReportFormat format) {
    const kernels::CardList cards = engine.cards({});
    Json methods = Json::array();
    std::vector<TextRow> rows{{"Method", "Runs on", "What it does"}};
    const bool hasCard = !cards.cards.empty();
    for (const Method* const method : allMethods()) {
        const MethodInfo& info = method->info();
        const bool onGpu = method->runsOn() == RunsOn::Gpu || (method->runsOn() == RunsOn::Either && hasCard);
        const bool available = hasCard || !onGpu;
        const char* const place = onGpu ? "GPU" : "CPU";
        rows.push_back({info.id, available ? place : "GPU (none here)", info.summary});
        Json parameters = Json::array();
        for (const Parameter& parameter : info.parameters) {
            parameters.push_back({{"name", parameter.name},
                                  {"description", parameter.description},
                                  {"min", parameter.least},
                                  {"max", parameter.most},
                                  {"step", parameter.step}});
            rows.push_back({"", "",
                            fmt::format("  --set {}={}…{}  {}", parameter.name, parameter.least, parameter.most,
                                        parameter.description)});
        }
        methods.push_back({{"id", info.id},
                           {"runs_on", lowerCase(place)},
                           {"available", available},
                           {"reason", available ? Json() : Json(cards.whyNone)},
                           {"summary", info.summary},
                           {"reliable", info.reliable},
                           {"parameters", parameters}});
    }
    if (format == ReportFormat::Json) {
        return jsonText({{"schema", 1}, {"methods", methods}});
    }
    return textTable(rows, "lll") +
           (hasCard ? ""
                    : fmt::format("\n{}\nWith --emulate, every GPU method but cub runs on the CPU, on small input.\n",
                                  cards.whyNone));
}

std::string formatsReport(Engine& /*engine*/, ReportFormat format) {
    Json formats = Json::array();
    std::vector<TextRow> rows;
    for (const Format& each : allFormats()) {
        std::vector<std::string_view> suffixes = each.suffixes;
        suffixes.insert(suffixes.end(), each.sharedSuffixes.begin(), each.sharedSuffixes.end());
        rows.push_back({std::string(each.name), fmt::format("{}", fmt::join(suffixes, " "))});
        formats.push_back({{"name", each.name}, {"suffixes", suffixes}, {"mime_types", each.mimeTypes}});
    }
    return format == ReportFormat::Json ? jsonText({{"schema", 1}, {"formats", formats}}) : textTable(rows, "ll");
}

std::string devicesReport(Engine& engine, ReportFormat format) {
    const kernels::CardList cards = engine.cards({});
    const Processor processor = engine.processor();
    Json devices = Json::array();
    std::vector<TextRow> rows{{"CPU", fmt::format("{}, {}", processor.name, counted(processor.cores, "core"))}};
    for (const DeviceProperties& card : cards.cards) {
        const std::string capability = fmt::format("{}.{}", card.major, card.minor);
        rows.push_back({fmt::format("Device {}", devices.size()),
                        fmt::format("{}, {}, compute capability {}, {}, {} of shared memory a block", card.name,
                                    counted(card.smCount, "SM"), capability, byteSize(card.memoryBytes),
                                    describeShared(card.sharedPerBlock))});
        devices.push_back({{"index", devices.size()},
                           {"name", card.name},
                           {"compute_capability", capability},
                           {"sm_count", card.smCount},
                           {"memory_bytes", card.memoryBytes},
                           {"l2_bytes", card.l2Bytes},
                           {"threads_per_sm", card.threadsPerSm},
                           {"shared_bytes_per_sm", card.sharedPerSm},
                           {"shared_bytes_per_block", card.sharedPerBlock}});
    }
    const std::string driver = kernels::versionText(cards.versions.driver);
    const std::string runtime = kernels::versionText(cards.versions.runtime);
    if (format == ReportFormat::Json) {
        return jsonText({{"schema", 1},
                         {"cpu", {{"name", processor.name}, {"cores", processor.cores}}},
                         {"devices", devices},
                         {"reason", cards.cards.empty() ? Json(cards.whyNone) : Json()},
                         {"cuda_driver", driver},
                         {"cuda_runtime", runtime}});
    }
    rows.push_back(cards.cards.empty() ? TextRow{"GPU", cards.whyNone}
                                       : TextRow{"CUDA", fmt::format("driver {}, runtime {}", driver, runtime)});
    return textTable(rows, "ll");
}

Command listingCommand(Listing report, Options& options) {
    const auto destination = std::make_shared<Destination>();
    destination->addOptions(options, false);
    return [destination, report](Engine& engine) {
        destination->nameHostOf(engine);
        destination->deliver(report(engine, destination->format()));
    };
}

} // namespace warptally

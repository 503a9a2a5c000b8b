#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "app/options/shell_words.h"
#include "engine/core/errors.h"
#include "engine/core/wording.h"
#include "engine/report/overview_report.h"

namespace warptally {
namespace {

/// Each notice once, because a thousand files may have the same. Returns how many rows have a problem.
std::uint64_t printRowMessages(const Overview& overview) {
    std::vector<std::pair<std::string, std::vector<std::string>>> notices;
    std::map<std::string, std::size_t> places;
    std::uint64_t problems = 0;
    for (const std::shared_ptr<const OverviewRow>& shared : overview.rows) {
        const OverviewRow& row = *shared;
        if (row.problem) {
            printMessage(inFlags(*row.problem));
            ++problems;
        }
        for (const Diagnostic& notice : row.notices) {
            const auto [known, isNew] = places.emplace(inFlags(notice), notices.size());
            (isNew ? notices.emplace_back(known->first, std::vector<std::string>()) : notices[known->second])
                .second.push_back(row.name);
        }
    }
    for (const auto& [text, names] : notices) {
        printMessage(someNames(names) + ": " + text);
    }
    return problems;
}

} // namespace

Command overviewCommand(Options& options) {
    const auto count = std::make_shared<CountOptions>();
    const auto by = std::make_shared<std::optional<RowKind>>();
    const auto destination = std::make_shared<Destination>();
    options.value("PATH", "...", "Files or folders", [count](const std::string& path) { count->addPath(path); });
    options.choice("--by", {"file", "entry", "page", "channel"},
                   "What a row is; by default, the outermost that there are several of",
                   [by](std::size_t index) { *by = static_cast<RowKind>(index); });
    count->addReadingOptions(options);
    destination->addOptions(options, true);
    return [count, by, destination](Engine& engine) {
        if (count->file.path.empty() || count->sample) {
            throw UsageError("overview needs at least one PATH, and takes no --sample.");
        }
        destination->prepare(count->inputs());
        destination->nameHostOf(engine);
        OverviewRequest request{std::get<FileSource>(count->source()), *by};
        request.source.selection.asOneRow &= *by != RowKind::Page; // A region is then cut from each page.
        const Overview overview = [&] {
            ProgressLine progress;
            return engine.overview(request,
                                   {{}, [&](const Overview& partial) { progress.show("counting", partial.progress); }});
        }();
        const std::uint64_t problems = printRowMessages(overview);
        destination->deliver(overviewReport(overview, destination->format()));
        if (problems != 0) {
            throw Error(grouped(problems) + " of " + counted(overview.rows.size(), "row") + " could not be read.");
        }
    };
}

} // namespace warptally

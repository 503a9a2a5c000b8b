#include "engine/run/entry_table.h"

#include "engine/core/clock.h"
#include "engine/core/errors.h"
#include "engine/cpu/cpu_methods.h"
#include "engine/dataset/physical_values.h"
#include "engine/dataset/read_cache.h"
#include "engine/formats/formats.h"
#include "engine/inspect/value_selection.h"

#include <numeric>

namespace warptally {
namespace {

void measure(Dataset& array, EntryRow& row, const std::stop_token& stop) {
    const std::unique_ptr<Summarizer> summarizer = cpuSummarizer();
    Summary all;
    std::uint64_t nan = 0;
    std::uint64_t infinite = 0;
    std::vector<std::uint8_t> hits;
    forEachRun(array, 0, array.info().pixels, stop, [&](const SampleView& run, std::uint64_t first) {
        const Summary summary = summarizer->summarize(run, true).front();
        all.append(summary, first);
        if (summary.finite != run.width && isFloat(run.type)) {
            for (const auto& [total, keys] :
                 {std::pair(&nan, nanKeys(run.type)), {&infinite, infiniteKeys(run.type)}}) {
                findHits(run, {"", run.type, {0}, keys}, hits);
                *total = std::accumulate(hits.begin(), hits.end(), *total);
            }
        }
    });
    row.summary = all;
    row.nan = nan;
    row.infinite = infinite;
}

} // namespace

EntryRows summarizeEntries(const std::string& path, const Progress<EntryRows>& progress) {
    const Container container = openContainer({path}, progress.stop);
    if (!container.hasNames() || container.content == Content::Table) {
        throw FileError(path, "it has no named tensors or images to list.");
    }
    EntryRows rows(container.entries.size());
    std::ranges::transform(container.entries, rows.begin(), [](const Entry& entry) { return EntryRow{entry}; });
    Throttle throttle;
    for (std::size_t index = 0; index < rows.size(); ++index) {
        if (progress.onPartial && (index == 0 || throttle.isDue())) {
            progress.onPartial(rows);
        }
        try {
            measure(*openSubsetInAnyOrder(asDeclared(openEntry(container, path, index), {path}), {}), rows[index],
                    progress.stop);
        } catch (const Error& error) {
            rows[index].problem = error.what();
        }
    }
    return rows;
}

} // namespace warptally

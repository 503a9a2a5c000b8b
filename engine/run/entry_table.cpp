#include "engine/run/entry_table.h"

#include "engine/core/clock.h"
#include "engine/core/errors.h"
#include "engine/cpu/cpu_methods.h"
#include "engine/dataset/container.h"
#include "engine/inspect/value_selection.h"
#include "engine/run/open_source.h"

#include <numeric>

namespace warptally {
namespace {

void measure(Dataset& tensor, EntryRow& row, const std::stop_token& stop) {
    const std::unique_ptr<Summarizer> summarizer = cpuSummarizer();
    Summary all;
    std::uint64_t nan = 0;
    std::vector<std::uint8_t> hits;
    forEachRun(tensor, 0, tensor.info().pixels, stop, [&](const SampleView& run, std::uint64_t first) {
        const Summary summary = summarizer->summarize(run, true).front();
        all.append(summary, first);
        if (summary.finite != run.width) {
            findHits(run, {"", run.type, {0}, nanKeys(run.type)}, hits);
            nan = std::accumulate(hits.begin(), hits.end(), nan);
        }
    });
    row.summary = all;
    row.nan = nan;
    row.infinite = tensor.info().pixels - all.finite - nan;
}

} // namespace

std::optional<double> EntryRow::peak() const {
    if (!summary || !summary->min || !summary->max || summary->standardDeviation() == 0) {
        return std::nullopt;
    }
    return static_cast<double>(std::max(summary->max->value - summary->mean, summary->mean - summary->min->value) /
                               summary->standardDeviation());
}

EntryRows summarizeEntries(const std::string& path, const std::stop_token& stop,
                           const std::function<void(const EntryRows&)>& onPartial) {
    const TensorList list = listTensors(path, stop);
    EntryRows rows;
    rows.reserve(list.info.tensors.size());
    for (const TensorInfo& tensor : list.info.tensors) {
        rows.push_back({tensor});
    }
    if (onPartial) {
        onPartial(rows);
    }
    Throttle throttle;
    for (std::size_t index = 0; index < rows.size(); ++index) {
        try {
            measure(*list.openWhole(index), rows[index], stop);
        } catch (const Error& error) {
            rows[index].problem = error.what();
        }
        if (onPartial && throttle.isDue()) {
            onPartial(rows);
        }
    }
    return rows;
}

} // namespace warptally

#include "engine/run/tensor_table.h"

#include "engine/core/clock.h"
#include "engine/core/errors.h"
#include "engine/run/session.h"

namespace warptally {

std::optional<double> TensorRow::peak() const {
    if (!summary || !summary->min || !summary->max || summary->standardDeviation() == 0) {
        return std::nullopt;
    }
    return static_cast<double>(std::max(summary->max->value - summary->mean, summary->mean - summary->min->value) /
                               summary->standardDeviation());
}

TensorRows surveyTensors(const std::string& path, const std::vector<TensorInfo>& tensors, const std::stop_token& stop,
                         const std::function<void(const TensorRows&)>& onPartial) {
    TensorRows rows;
    rows.reserve(tensors.size());
    for (const TensorInfo& tensor : tensors) {
        rows.push_back({tensor});
    }
    if (onPartial) {
        onPartial(rows);
    }
    Session session(Audience::Script, leaveCardAlone);
    Pace pace;
    for (TensorRow& row : rows) {
        throwIfStopped(stop);
        FileSource file{path};
        file.tensor = row.tensor.name;
        try {
            // With a range, one pass is enough.
            const Result result = session.count({file, {.bins = 1, .range = Interval{0, 1}}}, stop);
            row.summary = pooled(result.summaries);

            for (unsigned channel = 0; channel < result.histogram.channels(); ++channel) {
                row.nan += result.histogram.outside(channel, kernels::NotANumber);
            }
            row.infinite = result.source.samples() - row.summary->finite - row.nan;
        } catch (const Error& error) {
            row.problem = error.what();
        }
        if (onPartial && pace.isDue()) {
            onPartial(rows);
        }
    }
    return rows;
}

} // namespace warptally

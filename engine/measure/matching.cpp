#include "engine/measure/matching.h"

namespace warptally {

std::optional<Match> findMatch(std::span<const BenchRun> runs, const Heat& heat) {
    const auto* const data = std::get_if<Synthetic>(&heat.source);
    std::optional<Match> best;
    for (const BenchRun& run : runs) {
        for (const HeatResult& result : run.heats) {
            const bool alike = data != nullptr && result.synthetic && result.data == nameOf(data->distribution) &&
                               result.type == data->type && result.channels == data->channels && !result.strided &&
                               result.bins == heat.bins.bins.value_or(256);
            if (!alike || (best && best->heat.bytes >= result.bytes)) {
                continue;
            }
            std::vector<Row> rows;
            for (const Entrant& entrant : heat.entrants) {
                if (const auto row = std::ranges::find(result.rows, entrant, &Row::entrant);
                    row != result.rows.end() && row->ran()) {
                    rows.push_back(*row);
                }
            }
            if (rows.size() == heat.entrants.size()) {
                best = {&run, result};
                best->heat.rows = std::move(rows);
            }
        }
    }
    return best;
}

} // namespace warptally

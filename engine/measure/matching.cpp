#include "engine/measure/matching.h"

namespace warptally {

std::optional<Match> findMatch(std::span<const BenchRun> runs, const BenchCase& benchCase) {
    const auto* const data = std::get_if<Synthetic>(&benchCase.source);
    std::optional<Match> best;
    for (const BenchRun& run : runs) {
        for (const CaseResult& result : run.cases) {
            const bool alike = data != nullptr && result.synthetic && result.data == nameOf(data->distribution) &&
                               result.type == data->type && result.channels == data->channels && !result.strided &&
                               result.bins == benchCase.bins.bins.value_or(256);
            if (!alike || (best && best->benchCase.bytes >= result.bytes)) {
                continue;
            }
            std::vector<Row> rows;
            for (const MethodConfig& config : benchCase.configs) {
                if (const auto row = std::ranges::find(result.rows, config, &Row::config);
                    row != result.rows.end() && row->ran()) {
                    rows.push_back(*row);
                }
            }
            if (rows.size() == benchCase.configs.size()) {
                best = {&run, result};
                best->benchCase.rows = std::move(rows);
            }
        }
    }
    return best;
}

} // namespace warptally

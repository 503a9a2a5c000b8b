#include "app/views/explore/row_figures.h"

#include "app/widgets/controls.h"

#include <cmath>

namespace warptally {

std::optional<double> figureOf(const OverviewRow& row, const std::vector<unsigned>& channels, RowFigure figure) {
    Summary all;
    std::uint64_t samples = 0;
    std::vector<const OverviewRow::Figures*> found;
    for (const unsigned channel : channels) {
        if (channel < row.channels.size()) {
            all.append(found.emplace_back(&row.channels[channel])->summary);
            samples += found.back()->samples;
        }
    }
    if (figure >= RowFigure::NotFinite && !found.empty()) {
        return static_cast<double>(figure == RowFigure::Samples ? samples : samples - all.finite);
    }
    if (!all.min || !all.max) {
        return std::nullopt;
    }
    switch (figure) {
    case RowFigure::Median:
        return found.size() == 1 && !found[0]->percentiles.empty()
                   ? std::optional(static_cast<double>(found[0]->percentiles[medianIndex]))
                   : std::nullopt;
    case RowFigure::Minimum:
    case RowFigure::Maximum:
        return static_cast<double>(figure == RowFigure::Minimum ? all.min->value : all.max->value);
    case RowFigure::Deviation:
        return all.standardDeviation();
    case RowFigure::Peak:
        return all.peak();
    default:
        return static_cast<double>(all.mean);
    }
}

QStringList warningsIn(const OverviewRow& row) {
    QStringList texts(row.problem ? 1 : 0, row.problem ? inWindowTerms(*row.problem) : "");
    for (const Finding& finding : row.findings) {
        texts += QStringList(finding.severity == Severity::Warning ? 1 : 0, qt(finding.title));
    }
    return texts;
}

std::optional<Interval> spanOf(std::span<const std::shared_ptr<const OverviewRow>> rows,
                               const std::vector<unsigned>& channels) {
    std::optional<Interval> all;
    for (const std::shared_ptr<const OverviewRow>& row : rows) {
        for (const unsigned channel : channels) {
            const Summary* const summary =
                row && channel < row->channels.size() ? &row->channels[channel].summary : nullptr;
            if (summary != nullptr && summary->min && summary->max) {
                const Interval own{static_cast<double>(summary->min->value),
                                   static_cast<double>(summary->max->value + (isFloat(row->type) ? 0 : 1))};
                all = {std::min(all.value_or(own).low, own.low), std::max(all.value_or(own).high, own.high)};
            }
        }
    }
    if (all && all->low == all->high) {
        const double room = std::max(std::abs(all->low) / 16, 0.5);
        all = {all->low - room, all->high + room};
    }
    return all && std::isfinite(all->high - all->low) ? all : std::nullopt;
}

void addMiniature(const OverviewRow& row, unsigned channel, const Interval& range, std::span<float> cells) {
    const OverviewRow::Figures* const figures = channel < row.channels.size() ? &row.channels[channel] : nullptr;
    if (figures == nullptr || !figures->miniature || !figures->summary.min || !figures->summary.max) {
        return;
    }
    const Miniature& miniature = *figures->miniature;
    const auto size = static_cast<double>(cells.size());
    const auto placeOf = [&](Value value) {
        return static_cast<double>((value - range.low) / (range.high - range.low) * size);
    };
    // The bins at either end reach past the values that are in them.
    const double least = placeOf(figures->summary.min->value);
    const double most = placeOf(figures->summary.max->value + (isFloat(row.type) ? 0 : 1));
    const double start = placeOf(miniature.range.low);
    const double width = (placeOf(miniature.range.high) - start) / static_cast<double>(miniature.counts.size());
    for (std::size_t bin = 0; bin < miniature.counts.size(); ++bin) {
        const double from = std::clamp(start + width * static_cast<double>(bin), least, most);
        const double to = std::clamp(start + width * static_cast<double>(bin + 1), least, most);
        if (miniature.counts[bin] == 0 || !(to >= 0 && from <= size)) {
            continue;
        }
        if (to - from < 1e-6) {
            cells[static_cast<std::size_t>(std::clamp(from, 0.0, size - 1))] += miniature.counts[bin];
            continue;
        }
        for (auto cell = static_cast<std::size_t>(std::max(from, 0.0)); static_cast<double>(cell) < std::min(to, size);
             ++cell) {
            const auto left = static_cast<double>(cell);
            const double overlap = std::min(to, left + 1) - std::max(from, left);
            cells[cell] += overlap > 1e-9 ? miniature.counts[bin] * static_cast<float>(overlap / (to - from)) : 0;
        }
    }
}

} // namespace warptally

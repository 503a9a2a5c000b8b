#include "engine/core/summary.h"

#include <algorithm>
#include <cmath>

namespace warptally {
namespace {

void setMean(Summary& summary, Value base, Value shift) {
    summary.mean = base + shift;
    summary.meanRemainder = shift - (summary.mean - base);
}

} // namespace

void Summary::append(const Summary& later, std::uint64_t offset) {
    if (later.min && (!min || later.min->value < min->value)) {
        min = {later.min->value, later.min->index + offset};
    }
    if (later.max && (!max || later.max->value > max->value)) {
        max = {later.max->value, later.max->index + offset};
    }
    if (later.minPositive && (!minPositive || *later.minPositive < *minPositive)) {
        minPositive = later.minPositive;
    }
    if (later.finite != 0) {
        // Chan, Golub and LeVeque's rule for joining two sets.
        const Value gap = (later.mean - mean) + (later.meanRemainder - meanRemainder);
        const Value share = static_cast<Value>(later.finite) / (finite + later.finite);
        squaredDeviations += later.squaredDeviations + gap * gap * finite * share;
        finite == 0 ? setMean(*this, later.mean, later.meanRemainder)
                    : setMean(*this, mean, meanRemainder + gap * share);
        finite += later.finite;
    }
}

double Summary::standardDeviation() const {
    return finite == 0 ? 0 : static_cast<double>(std::sqrt(squaredDeviations / finite));
}

std::optional<double> Summary::peak() const {
    if (!min || !max || standardDeviation() == 0) {
        return std::nullopt;
    }
    return static_cast<double>(std::max(max->value - mean, mean - min->value) / standardDeviation());
}

Summary pooled(const std::vector<Summary>& channels) {
    Summary all;
    for (const Summary& channel : channels) {
        all.append(channel);
    }
    return all;
}

Summary summaryOf(SampleType type, const kernels::Extremes& extremes) {
    Summary summary;
    if (extremes.min.found()) {
        summary.min = {valueOfKey(type, extremes.min.key), extremes.min.index};
        summary.max = {valueOfKey(type, extremes.max.key), extremes.max.index};
    }
    if (extremes.minPositive.found()) {
        summary.minPositive = valueOfKey(type, extremes.minPositive.key);
    }
    return summary;
}

kernels::Pivot pivotFor(SampleType type, const kernels::Extremes& extremes) {
    kernels::Pivot pivot;
    if (!extremes.min.found()) {
        return pivot;
    }
    pivot.key = std::clamp(encodingOf(type).zeroKey(), extremes.min.key, extremes.max.key);
    if (isFloat(type)) {
        const Value reach = std::max(-valueOfKey(type, extremes.min.key), valueOfKey(type, extremes.max.key));
        pivot.scale = std::ldexp(1.0, -std::clamp(std::ilogb(reach), -1000, 1000));
        pivot.scaled = static_cast<double>(valueOfKey(type, pivot.key)) * pivot.scale;
    }
    return pivot;
}

void setMoments(Summary& summary, SampleType type, const kernels::Pivot& pivot, const kernels::Deviations& deviations) {
    summary.finite = deviations.count;
    if (deviations.count != 0) {
        const Value shift = Value{deviations.sum} / deviations.count;
        setMean(summary, valueOfKey(type, pivot.key), shift / pivot.scale);
        summary.squaredDeviations =
            std::max<Value>(deviations.squares - shift * deviations.sum, 0) / pivot.scale / pivot.scale;
    }
}

} // namespace warptally

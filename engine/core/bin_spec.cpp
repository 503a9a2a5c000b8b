#include "engine/core/bin_spec.h"

#include "engine/core/errors.h"
#include "engine/core/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

namespace warptally {

void requireBinCount(std::uint64_t bins) {
    if (bins < 1 || bins > maxBins) {
        throw UsageError(Option::Bins, fmt::format("there must be from 1 to {} bins.", grouped(maxBins)));
    }
}

void requireRange(double low, double high) {
    if (!std::isfinite(low) || !std::isfinite(high) || low >= high) {
        throw UsageError(Option::Range,
                         fmt::format("{}:{} is not a range. Give two finite numbers, the lower first.", low, high));
    }
}

std::vector<double> evenEdges(std::uint64_t bins, double low, double high) {
    const double factor = std::isfinite(high - low) ? 1 : 2; // Where the span overflows, work with halves.
    const double step = (high / factor - low / factor) / static_cast<double>(bins);
    std::vector<double> edges;
    edges.reserve(bins + 1);
    for (int i = 0; i < static_cast<int>(bins); ++i) {
        edges.push_back((i * step + low / factor) * factor);
    }
    edges.push_back(high);
    return edges;
}

std::vector<double> logarithmicEdges(std::uint64_t bins, double low, double high) {
    // In base 10 and extended precision, so that whole decades come out as the numbers that people type.
    const Value first = std::log10(Value{low});
    const Value span = std::log10(Value{high}) - first;
    std::vector<double> edges(bins + 1);
    for (std::uint64_t i = 0; i < bins; ++i) {
        edges[i] = static_cast<double>(std::pow(Value{10}, first + span * i / bins));
    }
    edges.front() = low;
    edges.back() = high;
    return edges;
}

bool edgesRise(std::span<const double> edges) {
    return std::isfinite(edges.front()) && std::isfinite(edges.back()) &&
           std::ranges::adjacent_find(edges, std::not_fn(std::less())) == edges.end();
}

BinSpec::BinSpec(std::vector<double> edges, UpperEnd end, Spacing spacing, Option option)
    : m_edges(std::make_shared<const std::vector<double>>(std::move(edges))), m_end(end), m_spacing(spacing) {
    if (m_edges->size() < 2 || m_edges->size() > maxBins + 1) {
        throw UsageError(option, fmt::format("there must be from 2 to {} edges.", grouped(maxBins + 1)));
    }
    if (edgesRise(*m_edges)) {
        m_binsPerUnit = size() / (high() - low());
        return;
    }
    if (spacing == Spacing::Given) {
        throw UsageError(option, "the edges must be finite, and each above the one before.");
    }
    throw UsageError(
        option, fmt::format("float64 cannot hold {} distinct edges from {} to {}. Use fewer bins or a wider range.",
                            grouped(m_edges->size()), low(), high()));
}

BinSpec BinSpec::even(std::uint64_t bins, double low, double high, UpperEnd end) {
    requireBinCount(bins);
    requireRange(low, high);
    return {evenEdges(bins, low, high), end, Spacing::Even, Option::Range};
}

unsigned BinSpec::slotOf(double value) const {
    if (value < low()) {
        return size() + kernels::Below;
    }
    if (value >= high()) {
        return value == high() && m_end == UpperEnd::Closed ? size() - 1 : size() + kernels::Above;
    }
    const std::span<const double> all = edges();
    const auto guess = static_cast<unsigned>(std::min(size() - 1.0, (value - low()) * m_binsPerUnit));
    if (all[guess] <= value && value < all[guess + 1]) {
        return guess;
    }
    return static_cast<unsigned>(std::ranges::upper_bound(all, value) - all.begin() - 1);
}

unsigned BinSpec::exactSlotOf(Value value) const {
    if (value < low() || value > high() || (value == high() && m_end == UpperEnd::Open)) {
        return size() + (value < low() ? kernels::Below : kernels::Above);
    }
    return static_cast<unsigned>(std::upper_bound(m_edges->begin(), m_edges->end() - 1, value) - m_edges->begin()) - 1;
}

kernels::Thresholds BinSpec::thresholdsFor(SampleType type) const {
    kernels::Thresholds result;
    result.encoding = encodingOf(type);
    result.bins = size();
    result.even = m_spacing == Spacing::Even;
    result.low = low();
    result.high = high();

    const std::optional<std::uint64_t> first = firstKeyFrom(type, low());
    const std::optional<std::uint64_t> beyond = firstKeyFrom(type, high(), m_end == UpperEnd::Closed);
    if (!first) {
        result.overLast = kernels::Below;
        return result;
    }
    if (beyond == result.encoding.firstFinite) {
        result.underFirst = kernels::Above;
        return result;
    }
    result.first = *first;
    result.last = beyond ? *beyond - 1 : result.encoding.lastFinite;
    for (const double edge : edges().first(size())) {
        const std::optional<std::uint64_t> start = firstKeyFrom(type, edge);
        if (!start || *start > result.last) {
            break;
        }
        result.starts.push_back(*start);
    }
    return result;
}

} // namespace warptally

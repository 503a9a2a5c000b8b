#include "engine/synthetic/darts.h"

#include "engine/core/wording.h"
#include "kernels/device/synthetic.h"

#include <fmt/format.h>

#include <cmath>
#include <numbers>
#include <numeric>

namespace warptally {

std::vector<Dart> dartsOf(const Synthetic& data) {
    const kernels::Recipe recipe = *openSynthetic(data)->recipe();
    std::vector<Dart> darts;
    for (std::uint64_t index = 0; index < data.samples; ++index) {
        const std::uint64_t bits = kernels::synthetic::randomBits(recipe, index);
        darts.push_back({static_cast<double>(bits >> 32) * 0x1p-32, static_cast<double>(bits & 0xffffffffU) * 0x1p-32,
                         kernels::synthetic::dartsFraction(bits) >> 63 == 0});
    }
    return darts;
}

std::optional<BinSpec> dartBins(const Synthetic& data) {
    if (data.distribution != Distribution::Darts || data.alphabet % 2 != 0) {
        return std::nullopt;
    }
    const Interval range = rangeOf(data);
    return BinSpec::even(2, range.low, range.high);
}

std::optional<std::string> describeDarts(const Synthetic& data, const Histogram& histogram) {
    const std::optional<BinSpec> halves = dartBins(data);
    const std::span<const double> edges = histogram.bins().edges();
    const auto rim = halves ? std::ranges::find(edges.first(edges.size() - 1), halves->edges()[1]) : edges.end();
    const std::uint64_t darts = histogram.samples(0);
    if (rim >= edges.end() - 1 || darts == 0) {
        return std::nullopt;
    }
    const std::span<const std::uint64_t> counts = histogram.counts(0).first(rim - edges.begin());
    const std::uint64_t inside = std::reduce(counts.begin(), counts.end(), histogram.outside(0, kernels::Below));
    const double share = static_cast<double>(inside) / static_cast<double>(darts);
    return fmt::format(
        "{} of {} fell inside the circle, so π ≈ {:.6f} ± {:.2g} (one standard error). That is off by {:.2g}.",
        grouped(inside), counted(darts, "dart"), 4 * share,
        4 * std::sqrt(share * (1 - share) / static_cast<double>(darts)), std::abs(4 * share - std::numbers::pi));
}

} // namespace warptally

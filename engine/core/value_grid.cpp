#include "engine/core/value_grid.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace warptally {
namespace {

/// Fewer values can lie on some grid by chance.
constexpr std::size_t fewestForAnyStep = 32;

void sortDistinct(std::vector<double>& values) {
    std::ranges::sort(values);
    values.erase(std::unique(values.begin(), values.end()), values.end());
}

unsigned precisionOf(SampleType type) {
    return encodingOf(type).mantissaBits + 1;
}

/// `values` are distinct and in order. Returns the grid of the multiples of `unit` from `origin` that they use, where
/// each is one but for the rounding of its type.
std::optional<ValueGrid> fitted(const std::vector<double>& values, SampleType type, Value origin, Value unit,
                                double divisor) {
    const Value magnitude = std::max(-values.front(), values.back());
    const bool isExact = unit == 1 && origin == 0;
    const Value slack = isExact ? 0 : std::ldexp(magnitude, 2 - static_cast<int>(precisionOf(type))) / unit;
    if (slack > 0.05L || (isFloat(type) && magnitude / unit > 0x1p50L)) {
        return std::nullopt;
    }
    const Value first = std::round((values.front() - origin) / unit);
    std::uint64_t step = 0;
    for (const Value value : values) {
        const Value units = (value - origin) / unit;
        if (std::abs(units - std::round(units)) > slack) {
            return std::nullopt;
        }
        // In float64, the ends of a 64-bit type are 2⁶⁴ apart, which no integer holds.
        if (const Value distance = std::round(units) - first; distance < 0x1p64L) {
            step = std::gcd(step, static_cast<std::uint64_t>(distance));
        }
    }
    // So small a step between large integers may come from rounding them to float64.
    if (!isFloat(type) && magnitude > 0x1p50L && step < magnitude * 0x1p-46L) {
        return std::nullopt;
    }
    const Value scale = divisor > 1 ? 1 : unit;
    return ValueGrid{static_cast<double>(origin + first * scale),
                     static_cast<double>((values.size() < fewestForAnyStep / 4 ? 1 : step) * scale), divisor};
}

std::optional<ValueGrid> evenGridOf(const std::vector<double>& values, SampleType type) {
    if (values.size() < 2) {
        return std::nullopt;
    }
    for (double divisor = 1; divisor <= (isFloat(type) ? 1e9 : 1); divisor *= 10) {
        if (const std::optional<ValueGrid> decimals = fitted(values, type, 0, 1 / Value{divisor}, divisor)) {
            return decimals;
        }
    }
    // Integers that were scaled, as by 1/255: the least gap, refined over ever longer spans.
    Value unit = Value{values.back()} - values.front();
    for (std::size_t i = 1; i < values.size(); ++i) {
        unit = std::min(unit, Value{values[i]} - values[i - 1]);
    }
    for (const Value value : std::span(values).subspan(1)) {
        unit = (value - values.front()) / std::round((value - values.front()) / unit);
    }
    return isFloat(type) && values.size() >= fewestForAnyStep ? fitted(values, type, values.front(), unit, 1)
                                                              : std::nullopt;
}

/// The distance between the grid's floats at the end of the range where it is widest.
double widestGap(const ValueGrid& grid, SampleType type, Value low, Value high) {
    const auto magnitude = static_cast<double>(std::max({-low, high, Value{0x1p-1000}}));
    return std::max(std::ldexp(1.0, std::ilogb(magnitude) + 1 - static_cast<int>(grid.precision)),
                    static_cast<double>(valueOfKey(type, encodingOf(type).zeroKey() + 1)));
}

/// The number of the first value of the grid that is at least `edge`, or over it where `strictly`.
double firstFrom(const ValueGrid& grid, SampleType type, double edge, bool strictly) {
    const double nearest = std::round((edge * grid.divisor - grid.origin) / grid.step);
    const double exact = (grid.origin + nearest * grid.step) / grid.divisor;
    const double stored = type == SampleType::F32 ? static_cast<float>(exact) : exact;
    return nearest + (stored < edge || (strictly && stored == edge) ? 1 : 0);
}

} // namespace

ValueGrid gridOf(std::vector<double> samples, SampleType type) {
    sortDistinct(samples);
    ValueGrid grid = evenGridOf(samples, type).value_or(ValueGrid{.step = isFloat(type) ? 0.0 : 1.0});
    for (const Value value : isFloat(type) ? std::span(samples) : std::span<double>()) {
        int exponent = 0;
        const auto digits = static_cast<std::uint64_t>(std::ldexp(std::abs(std::frexp(value, &exponent)), 64));
        grid.precision = std::max<unsigned>(grid.precision, 64 - std::countr_zero(digits));
    }
    grid.precision = isFloat(type) && samples.size() < fewestForAnyStep ? precisionOf(type) : grid.precision;
    return grid;
}

std::optional<ValueGrid> finestGridOf(std::vector<double> samples, SampleType type) {
    sortDistinct(samples);
    const bool areEnough = samples.size() >= fewestForAnyStep;
    const ValueGrid grid = gridOf(std::move(samples), type);
    return areEnough && (isFloat(type) ? grid.step == 0 && grid.precision == precisionOf(type) : grid.step == 1)
               ? std::optional(grid)
               : std::nullopt;
}

bool areUnequal(const BinSpec& bins, const ValueGrid& grid, SampleType type, Value low, Value high) {
    constexpr double mostValuesInABin = 1000;
    const std::span<const double> edges = bins.edges();
    const double width = bins.high() / bins.size() - bins.low() / bins.size();
    low = std::max<Value>(low, bins.low());
    high = std::min<Value>(high, bins.high());
    if (bins.spacing() != Spacing::Even || high - low < width || (!isFloat(type) && width == 1)) {
        return false;
    }
    if (grid.step == 0) {
        const double gap = widestGap(grid, type, low, high);
        return width < mostValuesInABin / 10 * gap && (std::fmod(width, gap) != 0 || std::fmod(bins.low(), gap) != 0);
    }
    if (width > mostValuesInABin * grid.step / grid.divisor || std::max(-low, high) > 0x1p52L * grid.step) {
        return false;
    }
    const auto valuesIn = [&](unsigned bin) {
        const bool isClosed = bin + 1 == bins.size() && bins.upperEnd() == UpperEnd::Closed && high == bins.high();
        return firstFrom(grid, type, edges[bin + 1], isClosed) - firstFrom(grid, type, edges[bin], false);
    };
    const unsigned first = std::min(bins.slotOf(static_cast<double>(low)), bins.size() - 1);
    const unsigned last = std::min(bins.slotOf(static_cast<double>(high)), bins.size() - 1);
    const double usual = valuesIn(first);
    for (unsigned bin = first; bin <= last && bin < first + 4096; ++bin) { // A comb repeats, so its start tells.
        if (valuesIn(bin) != usual) {
            return true;
        }
    }
    return valuesIn(last) != usual || usual == 0;
}

BinSpec binsOnGrid(const ValueGrid& grid, SampleType type, double low, double high, std::uint64_t most, UpperEnd end) {
    // Floats of few bits are spaced evenly only between powers of two. With two of the widest gaps to a bin, and edges
    // on their multiples, a bin at such a power is off by an eighth at most.
    const double gap = widestGap(grid, type, low, high);
    const bool spansPowers = low * high <= 0 || std::ilogb(low) != std::ilogb(high);
    const double unit = grid.step != 0 ? grid.step / grid.divisor : gap * (spansPowers ? 2 : 1);
    const double width =
        unit *
        std::exp2(std::max(std::ceil(std::log2((high / unit - low / unit + 1) / static_cast<double>(most))), 0.0));
    // Edges lie halfway between floats, where no rounding can move a sample across.
    const double start =
        grid.step == 0 ? 0 : (std::fmod(grid.origin, grid.step) - (isFloat(type) ? grid.step / 2 : 0)) / grid.divisor;
    const double first = std::floor((low - start) / width);
    const double beyond = std::floor((high - start) / width) + 1;
    return BinSpec::even(static_cast<std::uint64_t>(beyond - first), std::min(start + first * width, low),
                         std::max(start + beyond * width, high), end);
}

} // namespace warptally

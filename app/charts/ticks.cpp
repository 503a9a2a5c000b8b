#include "app/charts/ticks.h"

#include "engine/core/wording.h"

#include <algorithm>
#include <cmath>

namespace warptally {
namespace {

Value stepFor(Value span, int most, TickSteps steps) {
    const Value least = std::max<Value>(span / std::max(most, 1), steps == TickSteps::Decimal ? 0 : 1);
    if (steps == TickSteps::Binary) {
        return std::exp2(std::ceil(std::log2(least)));
    }
    const Value decade = std::pow(Value{10}, std::floor(std::log10(least)));
    for (const int factor : {1, 2, 5}) {
        if (decade * factor >= least) {
            return decade * factor;
        }
    }
    return decade * 10;
}

} // namespace

double Scale::placeOf(long double value) const {
    return static_cast<double>(logarithmic ? std::log(value / low) / std::log(high / low)
                                           : (value - low) / (high - low));
}

long double Scale::valueAt(double place) const {
    return logarithmic ? low * std::pow(high / low, Value{place}) : low + (high - low) * place;
}

std::vector<Tick> ticksFor(const Scale& scale, int most, TickSteps steps) {
    const bool byDecades = scale.logarithmic && scale.high / scale.low >= 10;
    const Value low = byDecades ? std::log10(scale.low) : scale.low;
    const Value high = byDecades ? std::log10(scale.high) : scale.high;
    const Value step = stepFor(high - low, most, byDecades ? TickSteps::Whole : steps);
    const Value magnitude = std::max(std::abs(low), std::abs(high));
    const int digits = byDecades ? 7 : std::clamp(static_cast<int>(std::log10(magnitude / step)) + 2, 6, 17);
    const Value first = std::ceil(low / step - 1e-9L);
    std::vector<Tick> ticks;
    for (int i = 0; i <= most && first + i <= high / step + 1e-9L; ++i) {
        const Value value = byDecades ? std::pow(Value{10}, (first + i) * step) : (first + i) * step + 0;
        ticks.push_back(
            {std::clamp(scale.placeOf(value), 0.0, 1.0), QString::fromStdString(readable(value, digits)), value});
    }
    return ticks;
}

double roundCeiling(double value, int most, TickSteps steps) {
    const Value step = stepFor(value, most, steps);
    return static_cast<double>(std::ceil(value / step) * step);
}

} // namespace warptally

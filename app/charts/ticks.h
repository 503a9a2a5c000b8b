// Axis ticks on round values.
#pragma once

#include <QString>

#include <vector>

namespace warptally {

/// Maps values to 0…1 along an axis.
struct Scale {
    long double low = 0;
    long double high = 1;
    bool logarithmic = false;

    double placeOf(long double value) const;
    long double valueAt(double place) const;
};

struct Tick {
    double place;
    QString label;
    long double value = 0;

    bool operator==(const Tick&) const = default;
};

enum class TickSteps {
    Decimal, ///< 1, 2 or 5 times a power of ten.
    Whole,   ///< The same, but never a fraction.
    Binary,  ///< Powers of two, for integers that span a power of two.
};

/// At most about `most` of them.
std::vector<Tick> ticksFor(const Scale& scale, int most, TickSteps steps);

/// The end of a linear axis from zero that holds `value`.
double roundCeiling(double value, int most, TickSteps steps);

} // namespace warptally

#include "engine/inspect/profile.h"

#include <fmt/format.h>

#include <numeric>

namespace warptally {

std::string percentileName(std::size_t index) {
    return fmt::format("{}", perMilles.at(index) / 10.0);
}

RankedPlace::RankedPlace(unsigned perMille, std::uint64_t samples)
    : rank((samples - 1) / 1000 * perMille + (samples - 1) % 1000 * perMille / 1000),
      fraction(static_cast<Value>((samples - 1) % 1000 * perMille % 1000) / 1000) {}

std::vector<Value> percentilesOf(std::uint64_t samples, const std::function<Value(std::uint64_t)>& valueOfRank) {
    std::vector<Value> percentiles;
    for (std::size_t i = 0; i < perMilles.size() && samples != 0; ++i) {
        const RankedPlace place(perMilles.at(i), samples);
        percentiles.push_back(place.between(valueOfRank(place.rank), valueOfRank(place.nextRank())));
    }
    return percentiles;
}

Profile profileOf(const ValueTable& values, unsigned channel) {
    const std::vector<ValueTable::Occurrence> found = values.occurrences(channel);
    Profile profile;
    if (found.empty()) {
        return profile;
    }
    std::vector<std::uint64_t> ends;
    ends.reserve(found.size());
    for (const ValueTable::Occurrence& occurrence : found) {
        ends.push_back((ends.empty() ? 0 : ends.back()) + occurrence.count);
    }
    profile.percentiles = percentilesOf(ends.back(), [&](std::uint64_t rank) {
        return found[std::ranges::upper_bound(ends, rank) - ends.begin()].value;
    });
    profile.peak = *std::ranges::max_element(found, {}, &ValueTable::Occurrence::count);
    profile.mode = profile.peak.value;
    profile.distinct = found.size();
    profile.bottom = profile.top = {found.front().count};
    if (found.size() > 1) {
        profile.bottom = {found.front().count, found[1].count, found[1].value};
        profile.top = {found.back().count, found.end()[-2].count, found.end()[-2].value};
    }
    if (isFloat(values.type())) {
        return profile;
    }
    const auto distance = [&](std::size_t i) {
        return static_cast<std::uint64_t>(static_cast<double>(found[i].value - found[i - 1].value));
    };
    for (std::size_t i = 1; i < found.size() && profile.step != 1; ++i) {
        profile.step = std::gcd(profile.step, distance(i));
    }
    // Between two values this common, chance leaves a third empty once in a billion times.
    constexpr std::uint64_t common = 21;
    std::int64_t smoothness = 0;
    for (std::size_t i = 2; i + 1 < found.size(); ++i) {
        if (const auto [fewer, more] = std::minmax(found[i - 1].count, found[i].count); fewer >= common) {
            profile.gaps += distance(i) / profile.step - 1;
            smoothness += more <= fewer + fewer / 2 ? 1 : -2;
        }
    }
    // Measurements have neighbours that are about as common. Tokens and labels do not, and may well skip a number.
    profile.gaps = smoothness > 0 ? profile.gaps : 0;
    return profile;
}

} // namespace warptally

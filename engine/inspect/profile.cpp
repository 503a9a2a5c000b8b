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
    const auto at = [&](std::uint64_t rank) {
        return found[std::ranges::upper_bound(ends, rank) - ends.begin()].value;
    };
    for (const unsigned perMille : perMilles) {
        const RankedPlace place(perMille, ends.back());
        profile.percentiles.push_back(place.between(at(place.rank), at(place.nextRank())));
    }
    profile.mode = std::ranges::max_element(found, {}, &ValueTable::Occurrence::count)->value;
    profile.distinct = found.size();
    profile.bottom = {found.front().count, found.size() > 1 ? found[1].count : 0};
    profile.top = {found.back().count, found.size() > 1 ? found[found.size() - 2].count : 0};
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
    for (std::size_t i = 2; i + 1 < found.size(); ++i) {
        if (std::min(found[i - 1].count, found[i].count) >= common) {
            profile.gaps += distance(i) / profile.step - 1;
        }
    }
    return profile;
}

} // namespace warptally

#include "engine/inspect/cut_search.h"

#include "engine/core/bin_options.h"
#include "engine/core/errors.h"
#include "engine/core/value_range.h"
#include "engine/core/value_table.h"
#include "engine/core/wording.h"

#include <bit>

namespace warptally {
namespace {

using Levels = std::vector<ValueTable::Occurrence>;

/// The cut with the greatest variance between the two sides (Otsu, 1979). Of several, the lowest.
Value otsuOf(const Levels& levels) {
    const Value origin = levels.front().value;
    Value samples = 0;
    Value total = 0;
    for (const auto& [value, count] : levels) {
        samples += count;
        total += (value - origin) * count;
    }
    Value below = 0;
    Value mass = 0;
    std::pair<Value, Value> best{-1, origin};
    for (const auto& [value, count] : std::span(levels).first(levels.size() - 1)) {
        below += count;
        mass += (value - origin) * count;
        const Value gap = mass * samples - total * below;
        if (const Value score = gap * gap / (below * (samples - below)); score > best.first) {
            best = {score, value};
        }
    }
    return best.second;
}

/// The level that lies farthest below the line from the peak to the end of the longer tail (Zack, Rogers and Latt,
/// 1977). The levels are evenly spaced.
Value triangleOf(Levels levels) {
    auto peak =
        static_cast<std::size_t>(std::ranges::max_element(levels, {}, &ValueTable::Occurrence::count) - levels.begin());
    if (peak < levels.size() - 1 - peak) {
        std::ranges::reverse(levels);
        peak = levels.size() - 1 - peak;
    }
    const auto depth = [&](std::size_t at) {
        return Value{1} * levels[peak].count * at - Value{1} * peak * levels[at].count;
    };
    std::size_t best = 0;
    for (std::size_t at = 1; at < peak; ++at) {
        best = depth(at) > depth(best) ? at : best;
    }
    return levels[best].value;
}

/// As scikit-image has them: each integer, and 256 bins of floats. Integers that span more than 65,536 share bins.
BinSpec levelBinsFor(SampleType type, const Summary& summary) {
    return isFloat(type) || !summary.min || !summary.max
               ? chooseBins({.bins = defaultBins}, SampleType::F64, summary)
               : wholeBins(summary.min->value, summary.max->value, UpperEnd::Open, 1 << 16);
}

/// From the first bin that is not empty to the last. Each stands for its greatest integer, or for its middle.
Levels levelsIn(const BinSpec& bins, std::span<const std::uint64_t> counts, SampleType type) {
    Levels levels;
    for (unsigned bin = 0; bin < bins.size(); ++bin) {
        const Value low = bins.edges()[bin];
        const Value high = bins.edges()[bin + 1];
        if (counts[bin] != 0 || !levels.empty()) {
            levels.push_back(
                {isFloat(type) ? static_cast<double>((low + high) / 2) : std::ceil(high) - 1, counts[bin]});
        }
    }
    while (!levels.empty() && levels.back().count == 0) {
        levels.pop_back();
    }
    return levels;
}

} // namespace

ThresholdRule thresholdRuleSpelt(const std::string& text) {
    const std::string word = lowerCase(std::string(trimmed(text)));
    if (word == "otsu" || word == "triangle") {
        return {word == "otsu" ? ThresholdRule::Otsu : ThresholdRule::Triangle};
    }
    const bool isShare = word.ends_with('%');
    const std::optional<ValueRange> number = valueRangeSpelt(trimmed(word.substr(0, word.size() - (isShare ? 1 : 0))));
    if (!number || number->low != number->high || !std::isfinite(number->low) ||
        (isShare && (number->low < 0 || number->low > 100))) {
        throw UsageError(Option::Threshold,
                         "'" + printable(text) + "' is not otsu, triangle, a number, or a percentage up to 100%.");
    }
    return {isShare ? ThresholdRule::Percentile : ThresholdRule::Given, number->low};
}

std::string spell(const ThresholdRule& rule) {
    const std::string number = spell(ValueRange{rule.value, rule.value});
    return std::array<std::string, 4>{number, "otsu", "triangle", number + "%"}.at(rule.kind);
}

CutSearch::CutSearch(const ThresholdRule& rule, SampleType type, Summary summary) : m_rule(rule), m_type(type) {
    if (rule.kind == ThresholdRule::Given || !summary.min || !summary.max) {
        if (rule.symmetric && rule.value < 0) {
            throw UsageError(Option::Threshold, "a symmetric one cuts magnitudes, so it cannot be below 0.");
        }
        m_cut = rule.kind == ThresholdRule::Given ? std::optional(rule.value) : std::nullopt;
        m_isDone = true;
        return;
    }
    if (rule.symmetric) {
        summary.max->value = std::max(std::abs(summary.min->value), std::abs(summary.max->value));
        summary.min->value = 0;
    }
    m_cut = summary.max->value;
    if (rule.kind == ThresholdRule::Percentile) {
        // In whole numbers, because 99.9 as a float may be a little more than 99.9.
        const Value rank = std::ceil(std::round(rule.value * 1e6L) * summary.finite / 1e8L);
        m_rank = static_cast<std::uint64_t>(std::clamp<Value>(rank, 1, summary.finite));
        narrowTo({summary.finite, summary.min->value, summary.max->value});
    } else if (rule.kind == ThresholdRule::Triangle || !isNarrow(type) || !isFloat(type)) {
        m_bins = levelBinsFor(type, summary);
        m_counts.resize(m_bins->size() + kernels::OutsideSlots);
    }
}

/// It rises with the value, and is 0 for the least that is left.
std::uint64_t CutSearch::orderOf(Value value) const {
    const auto ofFloat = [](Value each) {
        constexpr std::uint64_t sign = std::uint64_t{1} << 63;
        const auto bits = std::bit_cast<std::uint64_t>(static_cast<double>(each) + 0.0);
        return (bits & sign) != 0 ? ~bits : bits | sign;
    };
    return isFloat(m_type) ? ofFloat(value) - ofFloat(m_left.low) : static_cast<std::uint64_t>(value - m_left.low);
}

void CutSearch::narrowTo(const Bucket& bucket) {
    m_left = bucket;
    m_cut = m_left.low;
    m_isDone = m_left.low >= m_left.high;
    m_shift = m_isDone ? 0 : std::max(static_cast<int>(std::bit_width(orderOf(m_left.high))) - 16, 0);
    m_buckets.assign(m_isDone ? 0 : (orderOf(m_left.high) >> m_shift) + 1, {});
}

void CutSearch::add(Value value, std::uint64_t count) {
    value = m_rule.symmetric ? std::abs(value) : value;
    if (m_bins) {
        m_counts[m_bins->exactSlotOf(value)] += count;
    } else if (m_rule.kind == ThresholdRule::Otsu) {
        m_values[value] += count;
    } else if (!m_isDone && value >= m_left.low && value <= m_left.high) {
        Bucket& bucket = m_buckets[orderOf(value) >> m_shift];
        bucket = {bucket.count + count, std::min(bucket.low, value), std::max(bucket.high, value)};
    }
}

void CutSearch::endPass() {
    if (m_isDone) {
        return;
    }
    if (m_rule.kind == ThresholdRule::Percentile) {
        auto bucket = m_buckets.begin();
        for (; bucket + 1 != m_buckets.end() && bucket->count < m_rank; ++bucket) {
            m_rank -= bucket->count;
        }
        narrowTo(*bucket);
        return;
    }
    Levels levels = m_bins ? levelsIn(*m_bins, m_counts, m_type) : Levels();
    for (const auto& [value, count] : m_values) {
        levels.push_back({value, count});
    }
    if (levels.size() > 1) {
        m_cut = m_rule.kind == ThresholdRule::Otsu ? otsuOf(levels) : triangleOf(levels);
    }
    m_isDone = true;
}

} // namespace warptally

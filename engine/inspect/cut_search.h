// Where a rule cuts one channel in two.
#pragma once

#include "engine/core/bin_spec.h"
#include "engine/core/summary.h"

#include <cmath>
#include <map>

namespace warptally {

struct ThresholdRule {
    enum Kind { Given, Otsu, Triangle, Percentile };

    Kind kind = Given;
    Value value = 0;        ///< That is given, or the percentage.
    bool symmetric = false; ///< It cuts the magnitudes, as a clip before quantisation does.

    bool operator==(const ThresholdRule&) const = default;
};

/// "otsu", "triangle", a number, or a percentage such as "99.9%". Throws UsageError.
ThresholdRule thresholdRuleSpelt(const std::string& text);
std::string spell(const ThresholdRule& rule);

/// Until it is done, it is given all the finite values, again and again. It takes at most 3 MiB.
class CutSearch {
public:
    /// Throws UsageError.
    CutSearch(const ThresholdRule& rule, SampleType type, Summary summary);

    bool isDone() const { return m_isDone; }
    void add(Value value, std::uint64_t count);
    void endPass();
    /// Nothing where the rule has no finite sample to go by. A percentile is the least value with at least that share
    /// of the samples at or below it.
    std::optional<Value> cut() const { return m_cut; }

private:
    struct Bucket {
        std::uint64_t count = 0;
        Value low = std::numeric_limits<Value>::max();
        Value high = std::numeric_limits<Value>::lowest();
    };

    std::uint64_t orderOf(Value value) const;
    void narrowTo(const Bucket& bucket);

    ThresholdRule m_rule;
    SampleType m_type;
    std::optional<Value> m_cut;
    bool m_isDone = false;
    // For Otsu's and the triangle's: counts in bins, or of each value.
    std::optional<BinSpec> m_bins;
    std::vector<std::uint64_t> m_counts;
    std::map<Value, std::uint64_t> m_values;
    // For a percentile, of which each pass settles 16 bits.
    Bucket m_left;
    std::uint64_t m_rank = 0; ///< Among those, from 1.
    int m_shift = 0;
    std::vector<Bucket> m_buckets;
};

/// Calls `visit(value, 1)` for each finite sample of one channel that is not left out.
template <class Visit>
void forEachFinite(const SampleView& run, unsigned channel, Visit visit) {
    const kernels::Encoding encoding = encodingOf(run.type);
    kernels::withWord(encoding.bytes, [&]<class Word>(Word) {
        for (std::uint64_t i = channel; i < run.samples(); i += run.channels) {
            if (const Value value = valueAt(run.type, run.data + i * sizeof(Word));
                std::isfinite(value) && !run.isLeftOut<Word>(i, encoding)) {
                visit(value, 1);
            }
        }
    });
}

} // namespace warptally

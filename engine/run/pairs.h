// Two series of samples that are read side by side.
#pragma once

#include "engine/dataset/read_cache.h"
#include "engine/inspect/matches.h"
#include "engine/run/source.h"

namespace warptally {

struct PairSource {
    Source x;
    std::optional<Source> y = {};          ///< With none, both are of `x`.
    std::optional<std::string> xName = {}; ///< A channel, a column or an entry.
    std::optional<std::string> yName = {};
    bool withNext = false; ///< Each sample of x goes with the one after it.

    bool operator==(const PairSource&) const = default;
};

/// The pairs in a rectangle of a joint histogram.
struct PairSelection {
    PairSource pairs;
    std::array<KeyRange, 2> keys;

    bool operator==(const PairSelection&) const = default;
};

class Pairs {
public:
    struct Side {
        std::shared_ptr<Dataset> dataset;
        unsigned channel = 0;
        std::string name = {};
    };

    /// Throws UsageError where they are not named clearly, FileError where they differ in shape, or Cancelled.
    Pairs(const PairSource& source, const std::stop_token& stop);

    const std::array<Side, 2>& sides() const { return m_sides; }
    std::uint64_t size() const;
    /// Gives a run of pixels of each side, of equal length.
    void forEachRun(const std::stop_token& stop,
                    const std::function<void(const std::array<SampleView, 2>&)>& visit) const;

private:
    std::array<Side, 2> m_sides;
    std::uint64_t m_lag = 0;
};

/// By the index of each pair's x.
HitSource hitsOf(const PairSelection& selection, const std::stop_token& stop);

} // namespace warptally

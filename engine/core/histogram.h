#pragma once

#include "engine/core/bin_spec.h"

namespace warptally {

using kernels::Outside;

/// The most counters that one histogram may have, over all its channels: half a gigabyte.
inline constexpr std::uint64_t maxCounters = 4 * (maxBins + kernels::OutsideSlots);

/// Throws UsageError past `maxCounters`.
void requireRoom(const BinSpec& bins, unsigned channels);

/// Of one channel's bins.
struct Evenness {
    double entropy = 0;   ///< In bits.
    double chiSquare = 0; ///< Pearson's, against the same count in every bin.
};

/// For each channel, its bins and what fell outside them. Every sample is in exactly one counter.
class Histogram {
public:
    Histogram(BinSpec bins, unsigned channels);
    /// `all` has each channel's bins and then its Outside tallies, for one channel after another.
    Histogram(BinSpec bins, std::vector<std::uint64_t> all) : m_bins(std::move(bins)), m_slots(std::move(all)) {}

    const BinSpec& bins() const { return m_bins; }
    unsigned channels() const { return static_cast<unsigned>(m_slots.size() / slotsPerChannel()); }

    std::span<std::uint64_t> counters(unsigned channel);
    std::span<const std::uint64_t> counters(unsigned channel) const;
    std::span<const std::uint64_t> counts(unsigned channel) const { return counters(channel).first(m_bins.size()); }
    std::uint64_t outside(unsigned channel, Outside which) const { return counters(channel)[m_bins.size() + which]; }
    std::uint64_t samples(unsigned channel) const;
    /// Nothing where the bins are all empty.
    std::optional<Evenness> evenness(unsigned channel) const;

    bool operator==(const Histogram&) const = default;

private:
    std::size_t slotsPerChannel() const { return m_bins.size() + kernels::OutsideSlots; }

    BinSpec m_bins;
    std::vector<std::uint64_t> m_slots;
};

} // namespace warptally

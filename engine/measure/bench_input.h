#pragma once

#include "engine/core/host_buffer.h"
#include "engine/measure/bench_run.h"

namespace warptally {

/// A case's input, whole in host memory and on the card, with the CPU's counts to hold every method against.
class BenchInput {
public:
    /// `card` may be null. Input that does not fit is cut down, and `description().note` says so.
    BenchInput(const BenchCase& benchCase, Device* card, const std::stop_token& stop);

    /// With no rows yet.
    const CaseResult& description() const { return m_description; }
    const BinSpec& bins() const { return m_bins; }

    /// The first of `parts` equal parts of the input.
    SampleView share(std::uint64_t parts, bool onCard) const;
    const Histogram& expected(std::uint64_t parts);

private:
    void load(Dataset& dataset, Device* card, const std::stop_token& stop);

    HostBuffer m_host;
    kernels::Buffer m_onCard;
    SampleView m_view; ///< In host memory.
    BinSpec m_bins = BinSpec::even(1, 0, 1);
    CaseResult m_description;
    std::map<std::uint64_t, Histogram> m_expected;
};

/// Where samples lie on the last of even edges: as many bins, which end at a value of the type just above it.
std::optional<BinSpec> withRoomForMaximum(const BinSpec& bins, const SampleView& samples);

} // namespace warptally

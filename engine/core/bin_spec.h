// The one home of the counting rule: a sample is in bin i when edge[i] <= x < edge[i + 1], compared exactly.
#pragma once

#include "engine/core/diagnostic.h"
#include "engine/core/sample_type.h"
#include "kernels/runtime/thresholds.h"

#include <memory>
#include <span>
#include <vector>

namespace warptally {

inline constexpr std::uint64_t maxBins = std::uint64_t{1} << 24;

/// Whether the last bin also takes samples that equal the last edge.
enum class UpperEnd { Closed, Open };
enum class Spacing { Even, Logarithmic, Given };

/// Edges that are finite and rise. Cheap to copy.
class BinSpec {
public:
    /// Throws UsageError, which names `option`, unless the edges are finite and rise.
    BinSpec(std::vector<double> edges, UpperEnd end, Spacing spacing = Spacing::Given, Option option = Option::Edges);

    /// The edges of numpy.linspace(low, high, bins + 1). Throws UsageError.
    static BinSpec even(std::uint64_t bins, double low, double high, UpperEnd end = UpperEnd::Closed);

    std::span<const double> edges() const { return *m_edges; }
    unsigned size() const { return static_cast<unsigned>(m_edges->size() - 1); }
    double low() const { return m_edges->front(); }
    double high() const { return m_edges->back(); }
    UpperEnd upperEnd() const { return m_end; }
    Spacing spacing() const { return m_spacing; }

    /// The bin of a finite value, or `size()` plus where it is outside.
    unsigned slotOf(double value) const;
    /// The same for a 64-bit integer that float64 would round.
    unsigned exactSlotOf(Value value) const;
    /// The same rule in the keys of a type, so that counting compares only integers.
    kernels::Thresholds thresholdsFor(SampleType type) const;

    bool operator==(const BinSpec& other) const {
        return m_end == other.m_end && (m_edges == other.m_edges || *m_edges == *other.m_edges);
    }

private:
    std::shared_ptr<const std::vector<double>> m_edges;
    UpperEnd m_end;
    Spacing m_spacing;
    double m_binsPerUnit = 0; ///< On average.
};

/// Throws UsageError unless there are 1 to `maxBins`.
void requireBinCount(std::uint64_t bins);
/// Throws UsageError unless both are finite and in order.
void requireRange(double low, double high);

// These edges may fail to rise, where float64 has too few values in the range.
std::vector<double> evenEdges(std::uint64_t bins, double low, double high);
std::vector<double> logarithmicEdges(std::uint64_t bins, double low, double high);
bool edgesRise(std::span<const double> edges);

} // namespace warptally

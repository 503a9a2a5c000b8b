// The samples of a pair as bins and as numbers, and the sums that tell how they go together.
#pragma once

#include "engine/core/bin_options.h"
#include "engine/run/pairs.h"

#include <cmath>

namespace warptally {

/// Sums over pairs of finite samples.
struct Association {
    Value pairs = 0;
    std::array<Value, 2> means{};   ///< Less each side's origin.
    std::array<Value, 2> squares{}; ///< Of the deviations from those.
    Value products = 0;
    std::array<Value, 2> sums{};
    std::array<Value, 2> sumsWithOther{}; ///< Where the other side is above its threshold.

    /// By the update of Chan, Golub and LeVeque.
    void add(const Association& other) {
        if (other.pairs == 0) {
            return;
        }
        const Value all = pairs + other.pairs;
        const std::array gaps{other.means[0] - means[0], other.means[1] - means[1]};
        products += other.products + gaps[0] * gaps[1] * pairs * other.pairs / all;
        for (std::size_t side = 0; side < 2; ++side) {
            squares[side] += other.squares[side] + gaps[side] * gaps[side] * pairs * other.pairs / all;
            means[side] += gaps[side] * other.pairs / all;
            sums[side] += other.sums[side];
            sumsWithOther[side] += other.sumsWithOther[side];
        }
        pairs = all;
    }
};

/// One side's samples, as bins and as numbers.
class JointAxis {
public:
    struct Sample {
        double offset = 0; ///< From the origin. NaN where it is not finite.
        unsigned bin = 0;  ///< Or `outside` where it is in no bin, or `leftOut`.
        bool isAbove = false;
    };

    static constexpr unsigned outside = ~0U;
    static constexpr unsigned leftOut = ~0U - 1;

    JointAxis(const Pairs::Side& side, const Summary& summary, const BinOptions& options, Value threshold)
        : m_type(side.dataset->info().type), m_channel(side.channel), m_bins(chooseBins(options, m_type, summary)),
          m_origin(summary.mean), m_threshold(threshold) {
        for (std::uint32_t bits = 0; isNarrow(m_type) && bits >> 8 * bytesOf(m_type) == 0; ++bits) {
            m_table.push_back(sampleOf(valueAt(m_type, reinterpret_cast<const std::byte*>(&bits))));
        }
    }

    const BinSpec& bins() const { return m_bins; }
    Value origin() const { return m_origin; }
    const Sample& sampleWithBits(unsigned bits) const { return m_table[bits]; }

    std::vector<Sample> samplesOf(const SampleView& run) const {
        std::vector<Sample> samples(run.width);
        kernels::withWord(bytesOf(m_type), [&]<class Word>(Word) {
            const kernels::Encoding encoding = encodingOf(m_type);
            for (std::uint64_t pixel = 0, i = m_channel; pixel < run.width; ++pixel, i += run.channels) {
                samples[pixel] = run.leftOut.any() && run.isLeftOut<Word>(i, encoding) ? Sample{std::nan(""), leftOut}
                                 : sizeof(Word) <= 2 ? m_table[wordAt<Word>(run.data, i)]
                                                     : sampleOf(valueAt(m_type, run.data + i * sizeof(Word)));
            }
        });
        return samples;
    }

private:
    Sample sampleOf(Value value) const {
        if (!std::isfinite(value)) {
            return {std::nan(""), outside};
        }
        const unsigned slot = m_bins.exactSlotOf(value);
        return {static_cast<double>(value - m_origin), slot < m_bins.size() ? slot : outside, value > m_threshold};
    }

    SampleType m_type;
    unsigned m_channel;
    BinSpec m_bins;
    Value m_origin;
    Value m_threshold;
    std::vector<Sample> m_table; ///< By the bits of a narrow sample.
};

using JointSamples = std::array<std::vector<JointAxis::Sample>, 2>;

inline Association associationOf(const JointSamples& samples, const std::array<JointAxis, 2>& axes) {
    const auto forEachFinitePair = [&](auto visit) {
        for (std::size_t i = 0; i < samples[0].size(); ++i) {
            if (!std::isnan(samples[0][i].offset) && !std::isnan(samples[1][i].offset)) {
                visit(samples[0][i], samples[1][i]);
            }
        }
    };
    Association sums;
    std::array<Value, 2> withOther{};
    forEachFinitePair([&](const JointAxis::Sample& x, const JointAxis::Sample& y) {
        ++sums.pairs;
        sums.sums = {sums.sums[0] + x.offset, sums.sums[1] + y.offset};
        sums.sumsWithOther = {sums.sumsWithOther[0] + (y.isAbove ? x.offset : 0),
                              sums.sumsWithOther[1] + (x.isAbove ? y.offset : 0)};
        withOther = {withOther[0] + (y.isAbove ? 1 : 0), withOther[1] + (x.isAbove ? 1 : 0)};
    });
    for (std::size_t side = 0; side < 2 && sums.pairs != 0; ++side) {
        sums.means[side] = sums.sums[side] / sums.pairs;
        sums.sums[side] += axes[side].origin() * sums.pairs;
        sums.sumsWithOther[side] += axes[side].origin() * withOther[side];
    }
    forEachFinitePair([&](const JointAxis::Sample& x, const JointAxis::Sample& y) {
        const Value across = x.offset - sums.means[0];
        const Value up = y.offset - sums.means[1];
        sums.squares = {sums.squares[0] + across * across, sums.squares[1] + up * up};
        sums.products += across * up;
    });
    return sums;
}

} // namespace warptally

#include "engine/measure/request_classes.h"

#include "engine/core/host_buffer.h"

#include <cmath>
#include <random>

namespace warptally {
namespace {

using enum Distribution;
using enum SampleType;

enum class Edges { Span, OnValues, Shifted, Logarithmic, Quantiles };

struct Cell {
    Distribution distribution;
    SampleType type;
    unsigned channels;
    std::uint64_t bins;
    Edges edges = Edges::Span;
};

struct RequestClass {
    const char* name;
    std::vector<SampleType> types;
    std::uint64_t fewestCounters;
    std::uint64_t mostCounters;
    std::vector<Cell> hard;
    std::vector<Edges> edges = {Edges::Span, Edges::OnValues, Edges::Shifted};
    std::uint64_t bytes = 1 << 30;
    unsigned channels = 0; ///< Zero for any from one to four.
};

std::vector<RequestClass> allClasses() {
    const std::vector<SampleType> narrow{U16, I16, F16, BF16};
    const std::vector<SampleType> wide{U32, I32, F32, U64, I64, F64};
    const std::vector<SampleType> multiByte{U16, I16, F16, BF16, U32, I32, F32, U64, I64, F64};
    std::vector<SampleType> all = multiByte;
    all.insert(all.end(), {U8, I8});
    return {
        {"Even edges, up to 57,000 counters",
         all,
         16,
         57'000,
         {{Normal, F16, 4, 256}, {Uniform, U16, 3, 4096}, {Uniform, F32, 1, 30'000, Edges::OnValues}}},
        {"Up to 115,000",
         multiByte,
         57'001,
         115'000,
         {{Binary, U16, 1, 65536}, {Sorted, U16, 1, 65536}, {Normal, F32, 1, 65536}}},
        {"Up to 225,000",
         multiByte,
         115'001,
         225'000,
         {{Uniform, U16, 3, 65536},
          {Flat, U16, 3, 65536},
          {Zipf, I32, 1, 128'256, Edges::OnValues},
          {Zipf, I64, 1, 128'256, Edges::OnValues}}},
        {"Up to 1,048,576",
         wide,
         225'001,
         1 << 20,
         {{Normal, F32, 1, 1'000'000}, {Uniform, U32, 1, 1 << 20, Edges::OnValues}}},
        {"Up to 1,048,576, of 16 bits", narrow, 225'001, 1 << 20, {{Uniform, U16, 4, 65536}, {Flat, U16, 4, 65536}}},
        {"Uneven edges, up to 4,096 bins",
         all,
         64,
         4096,
         {{Normal, F32, 1, 1000, Edges::Quantiles}, {Normal, F32, 1, 256, Edges::Logarithmic}},
         {Edges::Logarithmic, Edges::Quantiles}},
        {"A 1920×1080 RGB frame",
         {U8},
         6,
         768,
         {{Image, U8, 3, 256}, {Image, U8, 3, 16}},
         {Edges::Span},
         std::uint64_t{1920} * 1080 * 3,
         3},
        {"8 MiB of 16-bit samples",
         narrow,
         16,
         65536,
         {{Uniform, U16, 1, 65536}, {Normal, BF16, 1, 2048}},
         {Edges::Span, Edges::Shifted},
         8 * mebibyte,
         1}};
}

/// The standard's distributions differ from one library to the next, and its engines do not.
class Draws {
public:
    explicit Draws(std::uint64_t seed) : m_engine(seed) {}

    double fraction() { return static_cast<double>(m_engine() >> 11) * 0x1p-53; }

    template <class Items>
    auto oneOf(const Items& items) {
        return items[m_engine() % std::size(items)];
    }

private:
    std::mt19937_64 m_engine;
};

Cell drawCell(const RequestClass& from, Draws& draws) {
    Cell cell{draws.oneOf(std::array{Uniform, Constant, Normal, Zipf, Hot90, Image, Sorted, Binary, Flat, Relu}),
              draws.oneOf(from.types), from.channels != 0 ? from.channels : draws.oneOf(std::array{1U, 2U, 3U, 4U}), 0,
              draws.oneOf(from.edges)};
    // The square root favours the upper end, which is the harder.
    const auto fewest = static_cast<double>(from.fewestCounters);
    const double counters =
        fewest * std::pow(static_cast<double>(from.mostCounters) / fewest, std::sqrt(draws.fraction()));
    cell.bins = static_cast<std::uint64_t>(counters) / (cell.edges >= Edges::Logarithmic ? 1 : cell.channels);
    return cell;
}

BenchCase caseOf(const RequestClass& from, const Cell& cell, Draws& draws) {
    Synthetic data{cell.distribution, cell.type, from.bytes / bytesOf(cell.type)};
    data.channels = cell.channels;
    // A float on every third edge is the harder case, because the scale is then no power of two.
    const std::uint64_t binsPerValue = isFloat(cell.type) ? 3 : 1;
    const bool onValues = cell.edges == Edges::OnValues && cell.bins / binsPerValue <= largestAlphabet(cell.type);
    data.alphabet = onValues ? cell.bins / binsPerValue : 0;
    const auto [low, high] = rangeOf(data);
    const double width = high - low;
    BinOptions bins{onValues ? data.alphabet * binsPerValue : cell.bins, Interval{low, high}};
    if (cell.edges == Edges::Shifted) {
        bins.range = {low + width * (0.4 * draws.fraction() - 0.1), high - width * (0.4 * draws.fraction() - 0.1)};
    } else if (cell.edges == Edges::Logarithmic) {
        bins.range = {high / 1000, high};
        bins.logarithmic = true;
    } else if (cell.edges == Edges::Quantiles) {
        bins = {};
        for (std::uint64_t edge = 0; edge <= cell.bins; ++edge) {
            // Those of a logistic bell as wide as the normal one.
            const double share = (static_cast<double>(edge) + 0.5) / (static_cast<double>(cell.bins) + 1);
            bins.edges.push_back(low + width * (0.5 + 0.056 * std::log(share / (1 - share))));
        }
    }
    return {.source = data, .bins = bins, .configs = {{"auto"}, {"cub"}}, .requestClass = from.name};
}

} // namespace

std::vector<BenchCase> classCases(std::uint64_t seed, unsigned drawn) {
    Draws draws(seed);
    std::vector<BenchCase> cases;
    for (const RequestClass& each : allClasses()) {
        for (std::size_t i = 0; i < each.hard.size() + drawn; ++i) {
            const Cell cell = i < each.hard.size() ? each.hard[i] : drawCell(each, draws);
            cases.push_back(caseOf(each, cell, draws));
        }
    }
    return cases;
}

std::vector<const CaseResult*> worstOfEachClass(const BenchRun& run) {
    const auto shareOf = [](const CaseResult* result) {
        return result->shareOfCeiling(result->rows.front()).value_or(0);
    };
    std::vector<const CaseResult*> worst;
    for (const CaseResult& result : run.cases) {
        if (result.requestClass.empty() || !result.ceiling || result.rows.empty()) {
            continue;
        }
        if (worst.empty() || worst.back()->requestClass != result.requestClass) {
            worst.push_back(&result);
        }
        worst.back() = shareOf(&result) < shareOf(worst.back()) ? &result : worst.back();
    }
    return worst;
}

} // namespace warptally

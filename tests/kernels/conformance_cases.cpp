#include "tests/kernels/conformance_cases.h"

#include "engine/synthetic/synthetic.h"

#include <fmt/format.h>

#include <cmath>
#include <numeric>
#include <random>

namespace warptally::tests {
namespace {

using Cases = std::vector<ConformanceCase>;
using enum SampleType;

/// Leaves some of the type's values below and some above.
BinSpec partialBins(SampleType type, unsigned bins) {
    if (isFloat(type)) {
        return BinSpec::even(bins, -3, 5);
    }
    const auto lowest = static_cast<double>(valueOfKey(type, 0));
    const double span = std::ldexp(1, static_cast<int>(8 * bytesOf(type)));
    return BinSpec::even(bins, lowest + span / 16, lowest + span * 13 / 16);
}

BinSpec byteBins(unsigned bins = 256) {
    return BinSpec::even(bins, 0, 256);
}

Cases types() {
    Cases cases;
    for (const SampleType type : allSampleTypes) {
        for (unsigned channels = 1; channels <= 5; ++channels) {
            cases.push_back({fmt::format("{} × {}", nameOf(type), channels), type,
                             partialBins(type, channels == 1 ? 48 : 12),
                             randomBytes(std::size_t{701} * channels * bytesOf(type), channels), channels});
        }
    }
    for (unsigned channels = 1; channels <= 4; ++channels) {
        cases.push_back({fmt::format("every byte × {}", channels), U8, byteBins(),
                         randomBytes(std::size_t{5003} * channels), channels, 0, 1, 0, true});
    }
    return cases;
}

Cases lengths() {
    Cases cases;
    for (const SampleType type : {U8, U16, F32, I64}) {
        // In vectors: none, one, a warp's, a small block's, a small grid's, and one turn of that grid's main loop.
        for (const unsigned vectors : {0, 1, 32, 64, 192, 768}) {
            for (int extra = vectors == 0 ? 0 : -1; extra <= 1; ++extra) {
                const std::size_t samples = vectors * 16 / bytesOf(type) + extra;
                cases.push_back({fmt::format("{} {}", samples, nameOf(type)), type,
                                 type == U8 ? byteBins(64) : partialBins(type, 7),
                                 randomBytes(samples * bytesOf(type), samples)});
            }
        }
    }
    // In samples, for methods that take one at a time; and around the vectors of a block of 1,024 threads.
    for (const std::size_t samples :
         {2, 3, 4, 5, 31, 32, 33, 63, 64, 65, 191, 192, 193, 255, 256, 257, 16383, 16384, 16385}) {
        cases.push_back(
            {fmt::format("{} bytes", samples), U8, byteBins(), randomBytes(samples), 1, 0, 1, 0, samples > 200});
    }
    return cases;
}

Cases alignment() {
    Cases cases;
    for (const SampleType type : {U8, I16, U32, F64}) {
        for (unsigned skipped = 1; skipped < 16 / bytesOf(type); ++skipped) {
            const unsigned channels = skipped % 4 + 1;
            const BinSpec bins = type == U8 ? byteBins(skipped % 2 == 0 ? 256 : 16) : partialBins(type, 12);
            for (const std::size_t pixels : {2, 333}) {
                cases.push_back({fmt::format("{} {} pixels after {}", pixels, nameOf(type), skipped), type, bins,
                                 randomBytes((skipped + pixels * channels) * bytesOf(type)), channels, skipped});
            }
            for (const std::size_t width : {3, 16, 61}) {
                const unsigned gap = skipped % 3 == 0 ? 16 - width * channels % 16 : skipped;
                cases.push_back({fmt::format("rows of {} {} pixels after {}", width, nameOf(type), skipped), type, bins,
                                 randomBytes((skipped + 9 * (width * channels + gap)) * bytesOf(type)), channels,
                                 skipped, 9, gap});
            }
        }
    }
    return cases;
}

Cases distributions() {
    Cases cases;
    const auto add = [&](const Synthetic& data, const BinSpec& bins, bool ownLaunch) {
        cases.push_back({fmt::format("{} {} in {}", nameOf(data.distribution), nameOf(data.type), bins.size()),
                         data.type, bins, readAll(*openSynthetic(data)), 1, 0, 1, 0, ownLaunch});
    };
    for (const Distribution distribution : allDistributions) {
        add({distribution, U8, 20011}, byteBins(), true);
        add({distribution, U8, 9001}, byteBins(64), false);
        add({distribution, U16, 5003}, BinSpec::even(1024, 0, 65536), false);
        add({distribution, F32, 3001}, BinSpec::even(200, 0, 1), false);
    }
    for (const Distribution distribution : {Distribution::Uniform, Distribution::Hot90}) {
        add({distribution, U16, 9001}, BinSpec::even(65536, 0, 65536), false);
        add({distribution, U32, 9001, 100000}, BinSpec::even(100000, 0, 100000), false);
    }

    // Enough for every thread's narrow counters to fill several times.
    add({Distribution::Constant, U8, 200003}, byteBins(), false);
    add({Distribution::Constant, U8, 200003}, byteBins(64), false);
    return cases;
}

template <class Word, class ValueAt>
Bytes samplesFrom(std::size_t count, ValueAt valueAt) {
    std::vector<Word> values;
    for (std::size_t i = 0; i < count; ++i) {
        values.push_back(static_cast<Word>(valueAt(i)));
    }
    return bytesFrom(values);
}

/// What tries hardest to break counters that wrap, in blocks of 1,024 threads that each see over 65,535 of one value.
Cases overflow() {
    const auto halves = [](const char* name, auto valueAt) -> ConformanceCase {
        return {name, U16, BinSpec::even(65536, 0, 65536), samplesFrom<std::uint16_t>(300'000, valueAt), 1, 0, 1,
                0,    true};
    };
    return {
        halves("one value", [](std::size_t) { return 40000; }),
        halves("two neighbours that share a word", [](std::size_t i) { return 40000 + i % 2; }),
        halves("one value that never looks like a run", [](std::size_t i) { return i % 8 == 0 ? i : 40001; }),
        halves("a word of counters that fill in step, unseen by the cache",
               [](std::size_t i) { return i % 8 < 4 ? i * 7919 : 40000 + i % 4; }),
        halves("a carry that runs through full counters",
               [](std::size_t i) { return i % 8 < 4  ? i * 7919 % 30000
                                          : i < 1530 ? 40001 + i % 3
                                                     : 40000; }),
        halves("more common values than the cache has room for",
               [](std::size_t i) { return (i * i / 8 + i / 64) % 45 * 1021; }),
        halves("sorted", [](std::size_t i) { return i / 700; }),
        {"sorted colour", U16, BinSpec::even(65536, 0, 65536),
         samplesFrom<std::uint16_t>(150'000, [](std::size_t i) { return i / 900 + i % 3; }), 3},
        {"flat colour", U16, BinSpec::even(65536, 0, 65536),
         samplesFrom<std::uint16_t>(120'000, [](std::size_t i) { return i % 4 * 20'000; }), 4},
        halves("long runs", [](std::size_t i) { return 6 + i / 9999 % 2; }),
        halves("noise, then one value", [](std::size_t i) { return i < 150'000 ? i * 7919 : 65535; }),
        {"bytes in turn", U8, byteBins(), samplesFrom<std::uint8_t>(450'000, [](std::size_t i) { return 4 + i % 2; })}};
}

/// More counters than shared memory holds, with samples beyond the range and on its last edge.
Cases manyBins() {
    Cases cases;
    for (const unsigned bins : {12'286, 12'287, 60'000, 250'000, 1'048'576}) {
        const auto scattered = [bins](std::size_t i) {
            return i % 97 == 0 ? bins - 1 + i % 3 : i * 7919 % (bins + 99);
        };
        const UpperEnd end = bins % 3 == 0 ? UpperEnd::Open : UpperEnd::Closed;
        const Bytes data = samplesFrom<std::uint32_t>(20'004, scattered);
        cases.push_back({fmt::format("u32 values in {}", bins), U32, BinSpec::even(bins, 0, bins, end), data, 1, 1});
    }
    const BinSpec wide = BinSpec::even(300'000, -3, 5);
    cases.push_back({"f32 in 300,000", F32, wide, readAll(*openSynthetic({Distribution::Normal, F32, 20'000}))});
    cases.push_back({"i64 in 300,000", I64, partialBins(I64, 300'000), randomBytes(80'000)});
    cases.push_back({"a busy bucket", U32, BinSpec::even(70'000, 0, 70'000),
                     readAll(*openSynthetic({Distribution::Hot90, U32, 200'000, 70'000})), 1, 0, 1, 0, true});
    cases.push_back(
        {"deep colour rows", U16, BinSpec::even(65536, 0, 65536), randomBytes(2 + 40 * 2 * 605), 3, 1, 40, 5});
    cases.push_back({"many bands", U8, byteBins(), randomBytes(70'000), 700});
    return cases;
}

/// Long enough for the CPU's bit planes, and with stretches of equal pixels between others.
Cases stretches() {
    Cases cases;
    for (const auto& [type, channels] :
         {std::pair(U8, 1U), {U8, 2}, {U8, 3}, {U8, 4}, {U8, 5}, {U16, 1}, {U16, 2}, {F16, 3}, {F32, 1}, {I64, 2}}) {
        const std::size_t pixelBytes = std::size_t{channels} * bytesOf(type);
        Bytes data = randomBytes(150'000 / pixelBytes * pixelBytes, channels);
        for (std::size_t i = 9000; i < data.size(); ++i) {
            const bool repeats = i < 35'000 || (i < 55'000 && i % 1000 != 0);
            data[i] = repeats ? data[i - pixelBytes] : data[i] & std::byte(i < 75'000 ? 0x3f : 0xff);
        }
        cases.push_back({fmt::format("stretches of {} × {}", nameOf(type), channels), type,
                         type == U8 ? byteBins() : partialBins(type, 50), data, channels});
    }
    return cases;
}

BinSpec randomBins(SampleType type, std::mt19937_64& random) {
    const auto between = [&](double low, double high) { return std::uniform_real_distribution(low, high)(random); };
    const std::array sizes{1U, 2U, 7U, 60U, 100U, 256U, 257U, 1000U, 4096U};
    const auto top = static_cast<double>(valueOfKey(type, encodingOf(type).lastFinite));
    for (;;) {
        const double reach = isFloat(type) ? std::pow(top, between(-1.05, 1)) : std::pow(top, between(0.5, 1.02));
        double low = reach * between(encodingOf(type).flip == 0 ? -0.1 : -1, 0.6);
        double high = low + reach * (random() % 4 == 0 ? std::pow(10, between(-9, 0)) : between(0.1, 1));
        const unsigned bins = sizes.at(random() % sizes.size());
        if (random() % 2 == 0) {
            low = std::floor(low);
            high = low + std::ceil((high - low) / bins) * bins;
        }
        const bool logarithmic = low > 0 && random() % 3 == 0;
        std::vector<double> edges = logarithmic ? logarithmicEdges(bins, low / 1000, high) : evenEdges(bins, low, high);
        if (edgesRise(edges)) {
            return {std::move(edges), random() % 3 == 0 ? UpperEnd::Open : UpperEnd::Closed,
                    logarithmic ? Spacing::Logarithmic : Spacing::Even};
        }
    }
}

/// The values on and beside edges, the ends of the type, both zeros, NaN and the infinities.
ConformanceCase besideEdges(std::string name, SampleType type, const BinSpec& bins, unsigned channels,
                            std::mt19937_64& random) {
    const kernels::Encoding& encoding = encodingOf(type);
    std::vector<std::uint64_t> centres{encoding.firstFinite, encoding.lastFinite, encoding.zeroKey()};
    for (std::size_t i = 0; i < 120; ++i) {
        const double edge = i < 2 ? bins.edges()[i * bins.size()] : bins.edges()[random() % bins.edges().size()];
        centres.push_back(firstKeyFrom(type, edge).value_or(encoding.lastFinite));
    }
    centres.push_back(std::midpoint(centres.back(), centres[centres.size() - 2]));
    Bytes data;
    for (const std::uint64_t centre : centres) {
        for (std::uint64_t key = centre - 3; key != centre + 3; ++key) {
            const Bytes bits = bytesFrom(std::vector{encoding.bitsOf(key)});
            data.insert(data.end(), bits.begin(), bits.begin() + encoding.bytes);
        }
    }
    return {std::move(name), type, bins, data, channels};
}

Cases edges() {
    Cases cases;
    std::mt19937_64 random(2024);
    for (const SampleType type : allSampleTypes) {
        for (unsigned i = 0; i < 16; ++i) {
            const BinSpec bins = randomBins(type, random);
            cases.push_back(
                besideEdges(fmt::format("{} in {} from {} to {}", nameOf(type), bins.size(), bins.low(), bins.high()),
                            type, bins, i % 4 == 0 ? i / 4 + 1 : 1, random));
        }
        const std::vector<BinSpec> awkward{BinSpec::even(3, 1e300, 2e300),
                                           BinSpec::even(3, -2e300, -1e300),
                                           BinSpec::even(2, 0.25, 0.75),
                                           BinSpec::even(10, -1.7e308, 1.7e308),
                                           BinSpec::even(4, -1, 0),
                                           BinSpec::even(4, -1e-320, 1e-320),
                                           {{-1e9, -1, 0, 1e-9, 3, 1e30}, UpperEnd::Open}};
        for (const BinSpec& bins : awkward) {
            cases.push_back(besideEdges(fmt::format("{} from {} to {}", nameOf(type), bins.low(), bins.high()), type,
                                        bins, 1, random));
        }
    }
    return cases;
}

Cases few() {
    return {{"bytes", U8, byteBins(), randomBytes(40003), 1, 3, 1, 0, true},
            {"equal bytes", U8, byteBins(), Bytes(60001), 1, 1},
            {"64 bins", U8, byteBins(64), randomBytes(9001), 1, 1},
            {"RGB rows", U8, byteBins(), randomBytes(5 + 9 * (3 * 61 + 4)), 3, 5, 9, 4},
            {"u16", U16, BinSpec::even(65536, 0, 65536), randomBytes(9002), 1, 1},
            {"i16", I16, partialBins(I16, 3000), randomBytes(9002), 2, 1},
            {"u32", U32, BinSpec::even(300'000, 0, 0x1p32), randomBytes(40004), 1, 1},
            {"f32", F32, partialBins(F32, 50), randomBytes(9004), 1, 1},
            {"f64", F64, {{-1e9, 0, 1, 1e9}, UpperEnd::Open}, randomBytes(9008), 1, 1}};
}

} // namespace

SampleView ConformanceCase::view(const std::byte* base, bool onDevice) const {
    const std::uint64_t perRow = (data.size() / bytesOf(type) - skipped) / rows;
    return {base + std::size_t{skipped} * bytesOf(type),
            type,
            channels,
            (perRow - gap) / channels,
            rows,
            perRow * bytesOf(type),
            onDevice};
}

const std::map<std::string, std::vector<ConformanceCase>>& conformanceGroups() {
    static const std::map<std::string, Cases> groups{{"types", types()},         {"lengths", lengths()},
                                                     {"alignment", alignment()}, {"distributions", distributions()},
                                                     {"edges", edges()},         {"few", few()},
                                                     {"overflow", overflow()},   {"many", manyBins()},
                                                     {"stretches", stretches()}};
    return groups;
}

} // namespace warptally::tests

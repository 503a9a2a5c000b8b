#include "tests/kernels/left_out_cases.h"

#include "tests/support/opening.h"

#include <fmt/format.h>

namespace warptally::tests {
namespace {

struct LeftOutCase {
    SampleType type;
    unsigned channels;
    std::vector<ValueRange> ignored;
    bool masked;
    BinOptions bins;
};

std::vector<LeftOutCase> leftOutCases() {
    using enum SampleType;
    const BinOptions fixed{.bins = 16, .range = Interval{0, 64}, .openEnd = true};
    std::vector<LeftOutCase> cases{{U8, 1, {{0, 0}}, false, {}},
                                   {U8, 1, {}, true, {}},
                                   {U8, 3, {{7, 7}}, true, fixed},
                                   {F32, 1, {{NAN, NAN}}, false, {}},
                                   {F64, 1, {{INFINITY, INFINITY}}, false, fixed}};
    for (const SampleType type : {U8, I16, F16, U32, F32, I64}) {
        cases.push_back({type, 1, {{0, 0}}, false, fixed});
        cases.push_back({type, 2, {{99, 99}}, false, {.bins = 9}});
        cases.push_back({type, 1, {{40, 99}, {3, 3}}, false, {.bins = 9}});
        cases.push_back({type, 2, {}, true, fixed});
    }
    return cases;
}

/// Whole numbers below 50, of which a fifth are 99 instead. Floats also have NaN, infinity and both zeros.
Bytes leftOutSamples(SampleType type, std::uint64_t count) {
    Bytes bytes;
    const kernels::Encoding& encoding = encodingOf(type);
    for (const std::byte random : randomBytes(count)) {
        const auto number = std::to_integer<unsigned>(random);
        std::uint64_t key = firstKeyFrom(type, number < 200 ? number % 50 : 99).value();
        if (isFloat(type) && number >= 250) {
            key = std::array{encoding.lastFinite + 1, encoding.lastFinite + 2, encoding.zeroKey()}.at(number % 3);
        }
        const std::uint64_t bits = encoding.bitsOf(key);
        bytes.insert(bytes.end(), reinterpret_cast<const std::byte*>(&bits),
                     reinterpret_cast<const std::byte*>(&bits) + bytesOf(type));
    }
    return bytes;
}

std::string channelFault(const LeftOutCase& test, const Bytes& data, const std::string& mask, const Result& result,
                         unsigned channel, const Folder& folder) {
    Bytes kept;
    std::vector<std::uint64_t> places;
    const unsigned bytes = bytesOf(test.type);
    for (std::uint64_t pixel = 0; pixel < mask.size(); ++pixel) {
        const std::byte* const sample = &data[(pixel * test.channels + channel) * bytes];
        const auto covers = [value = valueAt(test.type, sample)](const ValueRange& range) {
            return range.isNan() ? std::isnan(value) : range.low <= value && value <= range.high;
        };
        if ((!test.masked || mask[pixel] != 0) && std::ranges::none_of(test.ignored, covers)) {
            kept.insert(kept.end(), sample, sample + bytes);
            places.push_back(pixel);
        }
    }
    const FileSource only{folder.write("kept.bin", kept), {.type = test.type}};
    const Result expected =
        Session(FallbackPolicy::Strict, leaveCardAlone).count({only, optionsFor(result.histogram.bins()), "reference"});
    const Summary& got = result.summaries[channel];
    const Summary& want = expected.summaries[0];
    if (!std::ranges::equal(result.histogram.counters(channel), expected.histogram.counters(0)) ||
        result.leftOut(channel) != mask.size() - places.size()) {
        return "counts";
    }
    if (got.finite != want.finite || std::abs(got.mean - want.mean) > 1e-9 ||
        std::abs(got.standardDeviation() - want.standardDeviation()) > 1e-9) {
        return "moments";
    }
    if (got.min.value().index != places.at(want.min.value().index) ||
        got.max.value().index != places.at(want.max.value().index)) {
        return "extremes";
    }
    const Analysis analysis = analyzeData(result.countedData(), openWhole(result.whole->source), result.subset());
    return analysis.profiles.at(channel).percentiles ==
                   analyzeData(expected.countedData(), openWhole(only), {}).profiles.at(0).percentiles
               ? ""
               : "percentiles";
}

} // namespace

std::string leftOutFault(const std::string& method, const CardOpener& openCard, bool onDevice, std::uint64_t pixels) {
    const Folder folder;
    std::string mask;
    for (const std::byte random : randomBytes(pixels, 2)) {
        mask += static_cast<char>(std::to_integer<int>(random) % 3);
    }
    const std::string maskPath = fileWith("mask.npy", npy("|u1", fmt::format("{},", pixels), mask)).path;
    unsigned taken = 0;
    for (unsigned number = 0; const LeftOutCase& test : leftOutCases()) {
        const Bytes data = leftOutSamples(test.type, pixels * test.channels);
        FileSource file{folder.write("data.bin", data), {.type = test.type, .channels = test.channels}};
        file.subset.ignored.values = test.ignored;
        file.mask = test.masked ? std::optional(maskPath) : std::nullopt;
        std::string fault;
        const std::optional<Diagnostic> failure = attempt([&] {
            const Result result = Session(FallbackPolicy::Strict, openCard)
                                      .count({file, test.bins, method, {}, onDevice ? std::optional(0) : std::nullopt});
            fault = result.execution.device.has_value() == onDevice ? "" : "the device";
            for (unsigned channel = 0; channel < test.channels; ++channel) {
                fault += channelFault(test, data, mask, result, channel, folder);
            }
            ++taken;
        });
        if (!fault.empty() || (failure && failure->kind != Diagnostic::Declined)) {
            return fmt::format("case {}: {}", number, failure ? failure->text : fault);
        }
        ++number;
    }
    return taken != 0 ? "" : "it declined every case";
}

} // namespace warptally::tests

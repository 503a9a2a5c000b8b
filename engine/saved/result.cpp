#include "engine/saved/result.h"

#include "engine/core/errors.h"
#include "engine/core/wording.h"
#include "engine/io/input_file.h"
#include "engine/report/count_json.h"
#include "engine/saved/read_saved.h"
#include "engine/saved/values.h"

#include <fmt/format.h>

#include <fstream>
#include <numeric>

namespace warptally {
namespace {

std::uint64_t savedCount(const Json& json) {
    if (!json.is_number_unsigned()) {
        throw UsageError("a count is not a whole number from 0 up");
    }
    return json.get<std::uint64_t>();
}

std::uint64_t sumWithin64Bits(std::uint64_t a, std::uint64_t b) {
    if (a + b < a) {
        throw UsageError("its counts add up past 64 bits");
    }
    return a + b;
}

/// A float64 would round a large integer.
Value savedValue(const Json& json) {
    if (json.is_number_unsigned()) {
        return json.get<std::uint64_t>();
    }
    return json.is_number_integer() ? static_cast<Value>(json.get<std::int64_t>()) : json.get<double>();
}

void readCounters(const Json& json, const BinSpec& bins, std::span<std::uint64_t> counters) {
    const bool exact = json.contains("values");
    const auto places = json.at(exact ? "values" : "edges").get<std::vector<double>>();
    const Json& counts = json.at("counts");
    if (counts.size() + (exact ? 0 : 1) != places.size() || (!exact && !std::ranges::equal(places, bins.edges()))) {
        throw UsageError("its edges do not go with its counts, or differ between channels");
    }
    const std::span<const double> lowerEdges = bins.edges().first(bins.size());
    for (std::size_t i = 0; i < counts.size(); ++i) {
        const auto edge = exact ? std::ranges::lower_bound(lowerEdges, places[i])
                                : lowerEdges.begin() + static_cast<std::ptrdiff_t>(i);
        if (edge == lowerEdges.end() || *edge != places[i]) {
            throw UsageError("it lists a value that its type lacks");
        }
        counters[edge - lowerEdges.begin()] = savedCount(counts.at(i));
    }
    for (unsigned which = 0; which < outsideNames.size(); ++which) {
        counters[bins.size() + which] = savedCount(json.at(outsideNames.at(which)));
    }
    if (std::accumulate(counters.begin(), counters.end(), std::uint64_t{0}, sumWithin64Bits) !=
        savedCount(json.at("samples"))) {
        throw UsageError("its counts do not add up to its samples");
    }
}

Summary savedSummary(const Json& json) {
    Summary summary;
    summary.finite = savedCount(json.at("samples")) - savedCount(json.at("nan")) - savedCount(json.at("pos_inf")) -
                     savedCount(json.at("neg_inf"));
    if (summary.finite != 0) {
        summary.min = {savedValue(json.at("min")), savedCount(json.at("min_index"))};
        summary.max = {savedValue(json.at("max")), savedCount(json.at("max_index"))};
        summary.mean = savedValue(json.at("mean"));
        summary.meanRemainder = json.value("mean_remainder", 0.0);
        summary.squaredDeviations = savedValue(json.at("stddev")) * savedValue(json.at("stddev")) * summary.finite;
    }
    return summary;
}

/// A result with a bin for each value lists only those that occur. Spread over all of its type, any two have equal
/// bins.
BinSpec everyValueOf(SampleType type) {
    Summary whole;
    whole.min = {valueOfKey(type, encodingOf(type).firstFinite)};
    whole.max = {valueOfKey(type, encodingOf(type).lastFinite)};
    return chooseBins({.exact = true}, type, whole);
}

/// Back to the bins from its least value to its greatest, as `count` has them.
Histogram withoutUnusedValues(const Result& result) {
    const Histogram& wide = result.histogram;
    Histogram narrow(chooseBins({.exact = true}, result.source.type, pooled(result.summaries)), wide.channels());
    const std::span<const double> edges = wide.bins().edges();
    const auto first = static_cast<std::size_t>(std::ranges::lower_bound(edges, narrow.bins().low()) - edges.begin());
    for (unsigned channel = 0; channel < wide.channels(); ++channel) {
        const std::span<std::uint64_t> counters = narrow.counters(channel);
        std::ranges::copy(wide.counts(channel).subspan(first, narrow.bins().size()), counters.begin());
        std::ranges::copy(wide.counters(channel).last(kernels::OutsideSlots),
                          counters.last(kernels::OutsideSlots).begin());
        if (narrow.samples(channel) != wide.samples(channel)) {
            throw FileError(result.source.path,
                            "some values lie outside the minimum and maximum that are given. Count again.");
        }
    }
    return narrow;
}

BinSpec savedBins(const Json& json, bool openEnd) {
    const BinSpec given(json.get<std::vector<double>>(), openEnd ? UpperEnd::Open : UpperEnd::Closed, Spacing::Given);
    if (std::vector<double> even = evenEdges(given.size(), given.low(), given.high());
        std::ranges::equal(even, given.edges())) {
        return {std::move(even), given.upperEnd(), Spacing::Even};
    }
    const bool logarithmic =
        given.low() > 0 && std::ranges::equal(logarithmicEdges(given.size(), given.low(), given.high()), given.edges());
    return {{given.edges().begin(), given.edges().end()},
            given.upperEnd(),
            logarithmic ? Spacing::Logarithmic : Spacing::Given};
}

/// A saved result may lack the percentiles, the findings or both.
Analysis savedAnalysis(const Json& json) {
    Analysis analysis;
    for (const Json& channel : json.at("channels")) {
        Profile& profile = analysis.profiles.emplace_back();
        const Json percentiles = channel.value("percentiles", Json());
        for (std::size_t i = 0; i < perMilles.size() && !percentiles.is_null(); ++i) {
            profile.percentiles.push_back(savedValue(percentiles.at(percentileName(i))));
        }
        if (const Json mode = channel.value("mode", Json()); !mode.is_null()) {
            profile.mode = savedValue(mode);
        }
    }
    for (const Json& finding : json.value("findings", Json::array())) {
        const auto severity =
            std::ranges::find(severityNames, finding.at("severity").get<std::string>()) - severityNames.begin();
        analysis.findings.push_back({finding.at("kind"), static_cast<Severity>(severity % std::ssize(severityNames)),
                                     printable(finding.at("title").get<std::string>()),
                                     printable(finding.at("detail").get<std::string>()),
                                     finding.at("samples").is_null() ? 0 : savedCount(finding.at("samples"))});
        finding.at("pages").get_to(analysis.findings.back().pages);
    }
    return analysis;
}

Result resultFrom(const Json& json, const std::string& path) {
    const Json& channels = json.at("channels");
    const Json& first = channels.at(0);
    if (channels.size() > maxChannels) {
        throw UsageError("it has too many channels");
    }
    DatasetInfo info{path, "result", sampleTypeNamed(json.at("source").at("type").get<std::string>()), {}};
    info.pixels = sumWithin64Bits(savedCount(first.at("samples")), savedCount(first.value("ignored", Json(0U))));
    info.channels.clear();
    const Json& source = json.at("source");
    info.savedFrom = printable(std::filesystem::path(source.value("path", "data")).filename().string());
    for (const char* const part : {"tensor", "column", "page", "roi"}) {
        if (source.contains(part) && source.at(part) != 0) {
            const Json& which = source.at(part);
            info.savedFrom +=
                fmt::format(", {} {}", part, printable(which.is_string() ? which.get<std::string>() : which.dump()));
        }
    }
    info.declared.unit = source.value("unit", "");
    info.declared.significantBits = source.value("significant_bits", 0U);
    const bool exact = first.contains("values");
    const BinSpec bins = exact ? everyValueOf(info.type) : savedBins(first.at("edges"), json.value("open_end", false));
    Result result{info, Histogram(bins, static_cast<unsigned>(channels.size())), {}, {}, {{"merge"}}, {}, exact};
    result.execution.saved = true;
    for (const std::string& notice : json.value("notices", std::vector<std::string>())) {
        result.notices.emplace_back(printable(notice));
    }
    result.analysis = std::make_shared<Analysis>(savedAnalysis(json));
    result.execution.reliable = json.value("reliable", true);
    const auto isValue = [&](const Extreme& extreme) {
        return std::ranges::binary_search(bins.edges().first(bins.size()), static_cast<double>(extreme.value));
    };
    for (const Json& channel : channels) {
        readCounters(channel, bins, result.histogram.counters(result.source.channelCount()));
        result.source.channels.push_back(channelNamed(channel.at("name")));
        result.ignored.push_back(savedCount(channel.value("ignored", Json(0U))));
        const Summary& summary = result.summaries.emplace_back(savedSummary(channel));
        if (exact && summary.min && summary.max &&
            !(isValue(*summary.min) && isValue(*summary.max) && summary.min->value <= summary.max->value)) {
            throw UsageError("its minimum or maximum is not a value of its type");
        }
    }
    return result;
}

/// A result with a bin for each value that occurs gets one for every value of its type, so that any two add up.
Result readResult(const std::string& path) {
    constexpr std::uint64_t mostBytes = std::uint64_t{1} << 30;
    const InputFile file(path, {});
    if (file.size() > mostBytes) {
        throw FileError(path, fmt::format("it is past the limit of {} for a saved result.", byteSize(mostBytes)));
    }
    std::string text(file.size(), '\0');
    file.read(0, std::as_writable_bytes(std::span(text)));
    return readSaved(text, path, "result", "Choose a JSON file that holds counts.",
                     [&](const Json& json) { return resultFrom(json, path); });
}

/// Derives what the counts still tell. An analysis that was saved with them knew more, and stays.
Result withDerived(Result result) {
    if (result.exactValues) {
        result.histogram = withoutUnusedValues(result);
    }
    result.values = valueTableOf(result.histogram, result.source.type);
    result.extent = {result.histogram.bins().low(), result.histogram.bins().high()};
    if (!result.analysis || result.analysis->findings.empty()) {
        Analysis derived = analyzeCounts(result.countedData());
        derived.profiles = !result.values && result.analysis ? result.analysis->profiles : derived.profiles;
        result.analysis = std::make_shared<Analysis>(std::move(derived));
    }
    return result;
}

void requireAlike(const Result& first, const Result& shard) {
    const auto refuse = [&](const char* what, const char* remedy) {
        throw FileError(shard.source.path, fmt::format("its {} from those of {}. {}", what, first.source.path, remedy));
    };
    if (shard.source.type != first.source.type || shard.source.channels != first.source.channels ||
        shard.source.unit() != first.source.unit()) {
        refuse("sample type, channels or unit differ", "Merge only results of one kind of data.");
    }
    if (shard.histogram.bins() != first.histogram.bins() || shard.exactValues != first.exactValues) {
        refuse("bins differ", "Count every shard with the same bins and range.");
    }
}

} // namespace

bool isSavedResult(const std::string& path) {
    std::error_code unreadable;
    if (!std::filesystem::is_regular_file(path, unreadable)) {
        return false;
    }
    std::string head(4096, ' ');
    std::ifstream(path, std::ios::binary).read(head.data(), std::ssize(head));
    const auto has = [&](const char* key) { return head.find(key) != std::string::npos; };
    return head[head.find_first_not_of("\xef\xbb\xbf \t\r\n") % head.size()] == '{' &&
           ((has("\"schema\"") && has("\"source\"") && has("\"format\"")) ||
            (has("\"channels\"") && has("\"counts\"")));
}

Result loadResult(const std::string& path) {
    return withDerived(readResult(path));
}

Result mergeResults(const std::vector<std::string>& paths) {
    Result all = readResult(paths.at(0));
    for (const std::string& path : std::span(paths).subspan(1)) {
        const Result shard = readResult(path);
        all.analysis.reset();
        requireAlike(all, shard);
        for (unsigned channel = 0; channel < all.histogram.channels(); ++channel) {
            const std::uint64_t before = all.histogram.samples(channel) + all.ignored[channel];
            if (before + shard.histogram.samples(channel) + shard.ignored[channel] < before) {
                throw FileError(path, "with it, the counts add up past 64 bits.");
            }
            const std::span<std::uint64_t> sums = all.histogram.counters(channel);
            std::ranges::transform(sums, shard.histogram.counters(channel), sums.begin(), std::plus());
            all.ignored[channel] += shard.ignored[channel];
            all.summaries[channel].append(shard.summaries[channel], before);
        }
        unsigned& bits = all.source.declared.significantBits;
        bits = bits == shard.source.declared.significantBits ? bits : 0;
        all.source.pixels += shard.source.pixels;
        all.execution.reliable = all.execution.reliable && shard.execution.reliable;
    }
    all.notices.clear(); // They were about one shard.
    all.source.savedFrom.clear();
    all.source.path = counted(paths.size(), "result");
    return withDerived(std::move(all));
}

} // namespace warptally

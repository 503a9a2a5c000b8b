#include "engine/remote/fields.h"

#include "engine/formats/format.h"
#include "engine/io/file_bytes.h"
#include "engine/saved/run.h"

namespace warptally::wire {

void Codec<std::filesystem::file_time_type>::put(Writer& out, const std::filesystem::file_time_type& value) {
    wire::put<std::int64_t>(out, value.time_since_epoch().count());
}

std::filesystem::file_time_type Codec<std::filesystem::file_time_type>::take(Reader& in) {
    return std::filesystem::file_time_type(std::filesystem::file_time_type::duration(wire::take<std::int64_t>(in)));
}

/// Even edges go by their number and their ends.
void Codec<BinSpec>::put(Writer& out, const BinSpec& value) {
    const bool isEven = std::ranges::equal(value.edges(), evenEdges(value.size(), value.low(), value.high()));
    wire::put(out, value.upperEnd());
    wire::put(out, value.spacing());
    wire::put(out, isEven ? value.size() : 0);
    isEven ? putItems(out, std::array{value.low(), value.high()}) : putItems(out, value.edges());
}

BinSpec Codec<BinSpec>::take(Reader& in) {
    const auto end = wire::take<UpperEnd>(in);
    const auto spacing = wire::take<Spacing>(in);
    const auto evenBins = wire::take<unsigned>(in);
    const auto edges = wire::take<std::vector<double>>(in);
    require(edges.size() >= 2 && edges.size() <= maxBins + 1 && evenBins <= maxBins && edgesRise(edges));
    require(spacing != Spacing::Logarithmic || edges.front() > 0);
    in.reserve(sizeof(double) * evenBins); // Their counts come with them.
    std::vector<double> all = evenBins != 0 ? evenEdges(evenBins, edges.front(), edges.back()) : edges;
    require(edgesRise(all));
    return {std::move(all), end, spacing};
}

void Codec<Histogram>::put(Writer& out, const Histogram& value) {
    wire::put(out, value.bins());
    out.number(value.channels() * value.counters(0).size());
    for (unsigned channel = 0; channel < value.channels(); ++channel) {
        std::ranges::for_each(value.counters(channel), std::bind_front(&Writer::number, &out));
    }
}

Histogram Codec<Histogram>::take(Reader& in) {
    const auto bins = wire::take<BinSpec>(in);
    auto counters = wire::take<std::vector<std::uint64_t>>(in);
    require(!counters.empty() && counters.size() % (bins.size() + kernels::OutsideSlots) == 0);
    return {bins, std::move(counters)};
}

void Codec<ValueTable>::put(Writer& out, const ValueTable& value) {
    wire::put(out, value.type());
    wire::put(out, value.patterns());
}

ValueTable Codec<ValueTable>::take(Reader& in) {
    const auto type = wire::take<SampleType>(in);
    auto patterns = wire::take<Histogram>(in);
    require(isNarrow(type) && patterns.bins() == ValueTable::patternBins(type));
    return {type, std::move(patterns)};
}

void Codec<FileSource>::put(Writer& out, const FileSource& value) {
    PlacedFile placed{value};
    if (out.placePath) {
        const std::uint64_t needed = bytesNeeded(value);
        placed.path = out.placePath(value.path, needed);
        placed.mask = value.mask ? std::optional(out.placePath(*value.mask, ~std::uint64_t{0})) : std::nullopt;
        std::ranges::for_each(placed.otherPaths, [&](std::string& path) { path = out.placePath(path, needed); });
    }
    wire::put(out, placed);
}

FileSource Codec<FileSource>::take(Reader& in) {
    return static_cast<const FileSource&>(wire::take<PlacedFile>(in));
}

void Codec<std::shared_ptr<const SourceInfo>>::put(Writer& out, const std::shared_ptr<const SourceInfo>& value) {
    wire::put(out, value != nullptr);
    if (value) {
        out.number(out.identities.numberOf(value));
        wire::put(out, *value);
    }
}

std::shared_ptr<const SourceInfo> Codec<std::shared_ptr<const SourceInfo>>::take(Reader& in) {
    if (!wire::take<bool>(in)) {
        return nullptr;
    }
    const std::uint64_t number = in.number();
    return in.identities.intern(number, wire::take<SourceInfo>(in));
}

/// As it is saved.
void Codec<BenchRun>::put(Writer& out, const BenchRun& value) {
    wire::put(out, benchJson(value));
    wire::put(out, value.progress);
}

BenchRun Codec<BenchRun>::take(Reader& in) {
    BenchRun run;
    const Blob json = wire::take<Blob>(in);
    require(!attempt([&] { run = parseBenchJson(json.bytes, "a run"); }));
    run.progress = wire::take<double>(in);
    require(run.progress >= 0 && run.progress <= 1);
    return run;
}

template <>
Channel blank() {
    return ChannelRole::Unnamed;
}

template <>
Diagnostic blank() {
    return {""};
}

template <>
Result blank() {
    return {{}, {BinSpec::even(1, 0, 1), 1}, {}, {}, {}, {}};
}

template <>
JointResult blank() {
    return {{}, {BinSpec::even(1, 0, 1), BinSpec::even(1, 0, 1)}};
}

template <>
void check(const Declared& value) {
    require(!value.whiteLevel || !value.blackLevels.empty());
}

template <>
void check(const DatasetInfo& value) {
    require(!value.channels.empty() && value.channels.size() <= maxChannels &&
            value.storedBits <= 8 * bytesOf(value.type));
    require(value.pages != 0 && value.page.value_or(0) < value.pages && value.axes.size() <= 64);
    // A picture has pixels, and as many pages as its axes say.
    require(value.height == 0 ||
            (value.width != 0 && cappedProduct(value.width, value.height) < std::uint64_t{1} << 63 &&
             elementsOf(pageAxesOf(value.axes)) != 0));
    require(!value.leftOut.rank || *value.leftOut.rank >> 1 >> (8 * bytesOf(value.type) - 1) == 0);
    require(value.content != Content::Table || !value.entries.empty());
}

template <>
void check(const LaunchPlan& value) {
    require(value.smCount <= 4096 && value.occupancy.blocksPerSm <= 64 && (value.grid == 0 || value.smCount != 0));
}

template <>
void check(const Profile& value) {
    require(value.percentiles.empty() || value.percentiles.size() == perMilles.size());
}

template <>
void check(const Result& value) {
    const unsigned channels = value.source.channelCount();
    require(value.histogram.channels() == channels && value.summaries.size() == channels &&
            value.channel.value_or(0) < channels);
    require(!value.values ||
            (value.values->type() == value.source.type && value.values->patterns().channels() == channels));
    require(value.progress >= 0 && value.progress <= 1 && std::isfinite(value.extent.low) &&
            std::isfinite(value.extent.high));
    require(!value.analysis || value.analysis->profiles.empty() || value.analysis->profiles.size() == channels);
    require(value.grid.step >= 0 && value.grid.divisor > 0 && value.grid.precision <= 53);
    if (value.whole) {
        const DatasetInfo& whole = value.whole->info;
        require(whole.channelCount() >= channels && (whole.pixels != 0 || value.source.pixels == 0));
    }
    for (const Summary& summary : value.summaries) {
        require(summary.min.has_value() == summary.max.has_value());
        require(!summary.min || !summary.max ||
                (std::isfinite(summary.min->value) && std::isfinite(summary.max->value) &&
                 summary.min->value <= summary.max->value && value.source.pixels != 0));
    }
}

template <>
void check(const Grid& value) {
    require(value.step != 0);
}

template <>
void check(const Thumbnail& value) {
    require(value.leftOut.size() == cappedProduct(value.grid.columns(), value.grid.rows()) &&
            value.samples.size() == value.leftOut.size() * value.channels.size());
}

template <>
void check(const Marks& value) {
    require(value.cells.size() == cappedProduct(value.grid.columns(), value.grid.rows()));
}

template <>
void check(const Matches& value) {
    require(value.first.size() <= mostListedMatches);
}

template <>
void check(const JointResult& value) {
    require(value.counts.size() == std::uint64_t{value.bins[0].size()} * value.bins[1].size());
}

template <>
void check(const OverviewRow::Figures& value) {
    require(value.percentiles.empty() || value.percentiles.size() == perMilles.size());
}

template <>
void check(const Overview& value) {
    require(std::ranges::count(value.rows, nullptr) == 0);
}

template <>
void check(const TraceInput& value) {
    require(value.channels != 0 && value.channels <= maxChannels && value.sms != 0);
}

} // namespace warptally::wire

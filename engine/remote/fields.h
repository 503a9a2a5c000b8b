// The Engine's questions and answers on the wire. A struct that gains a field does not compile until it is listed here,
// and the field must be its last. An enum may gain values only at its end.
#pragma once

#include "engine/kernel_file/kernel_method.h"
#include "engine/remote/wire.h"
#include "engine/run/engine.h"

namespace warptally::wire {

// clang-format off
#define WARPTALLY_LAST(Enum, last) template <> inline constexpr std::optional<Enum> lastOf<Enum> = last;
#define WARPTALLY_FIELDS(Struct, ...) template <> struct Fields<Struct> { \
    static auto of(auto& whole) { auto& [__VA_ARGS__] = whole; return std::tie(__VA_ARGS__); } };

WARPTALLY_LAST(SampleType, SampleType::F64)
WARPTALLY_LAST(UpperEnd, UpperEnd::Open)
WARPTALLY_LAST(Spacing, Spacing::Given)
WARPTALLY_LAST(Option, Option::Preset)
WARPTALLY_LAST(Diagnostic::Kind, Diagnostic::Other)
WARPTALLY_LAST(ChannelRole, ChannelRole::Other)
WARPTALLY_LAST(Axis::Role, Axis::Other)
WARPTALLY_LAST(Layout, Layout::ColumnMajor)
WARPTALLY_LAST(Content, Content::Bytes)
WARPTALLY_LAST(PaletteUse, PaletteUse::Color)
WARPTALLY_LAST(DecimalMark, DecimalMark::Comma)
WARPTALLY_LAST(ValueKind, ValueKind::Physical)
WARPTALLY_LAST(Distribution, static_cast<Distribution>(allDistributions.size() - 1))
WARPTALLY_LAST(Generator, std::max(Generator::Threefry2x32, Generator::Threefry2x64))
WARPTALLY_LAST(Stage, Stage::Complete)
WARPTALLY_LAST(Severity, Severity::Warning)
WARPTALLY_LAST(ThresholdRule::Kind, ThresholdRule::Percentile)
WARPTALLY_LAST(RowKind, RowKind::Channel)
WARPTALLY_LAST(std::byte, std::byte{0xff})

WARPTALLY_FIELDS(Interval, low, high)
WARPTALLY_FIELDS(KeyRange, first, last)
WARPTALLY_FIELDS(ValueRange, low, high)
WARPTALLY_FIELDS(ValueGrid, origin, step, divisor, precision)
WARPTALLY_FIELDS(Remedy, option, value)
WARPTALLY_FIELDS(Diagnostic, text, kind, option, remedies)
WARPTALLY_FIELDS(Extreme, value, index)
WARPTALLY_FIELDS(Summary, min, max, minPositive, finite, mean, squaredDeviations, meanRemainder)
WARPTALLY_FIELDS(BinOptions, bins, range, width, exact, edges, openEnd, logarithmic, zoom, alsoCover, grid)
WARPTALLY_FIELDS(Channel, name, role, color)
WARPTALLY_FIELDS(Axis, length, role, name, labels)
WARPTALLY_FIELDS(Entry, name, type, axes, layout, countable, holdsLabels, problem)
WARPTALLY_FIELDS(Declared, noData, scales, scaledByDefault, unit, significantBits, colorKeys, blank, wholeType,
    filler, isPrescaled, blackLevels, whiteLevel, orientation)
WARPTALLY_FIELDS(LeftOut, rank, flagged, nan)
WARPTALLY_FIELDS(TableLines, header, first, last)
WARPTALLY_FIELDS(Tiling, shape, tile)
WARPTALLY_FIELDS(DatasetInfo, path, format, type, channels, pixels, width, height, content, storedBits, firstByte,
    notices, declared, isScaled, isCompressed, hasMaskBand, noData, leftOut, lines, tileOrder, entries, entry,
    entryNoun, axes, layout, files, fileOfPage, pages, page, savedFrom)
WARPTALLY_FIELDS(RawOptions, forced, type, bigEndian, offset, length, channels, width, stride)
WARPTALLY_FIELDS(Selection, entry, channelAxis, page, allPages, asOneRow)
WARPTALLY_FIELDS(PixelRegion, x, y, width, height)
WARPTALLY_FIELDS(Ignored, values, transparent)
WARPTALLY_FIELDS(Subset, roi, luma, ignored)
WARPTALLY_FIELDS(Place, page, x, y)
WARPTALLY_FIELDS(SampleSource, id, subset)
WARPTALLY_FIELDS(Synthetic, distribution, type, samples, alphabet, seed, generator, channels)
WARPTALLY_FIELDS(Request, source, bins, method, settings, device, emulate, sharedKilobytes, automaticBins, channel,
    reloads)
WARPTALLY_FIELDS(DeviceProperties, name, major, minor, smCount, threadsPerSm, blocksPerSm, registersPerSm,
    sharedPerSm, sharedPerBlock, sharedReserved, l2Bytes, memoryBytes, emulated, index)
WARPTALLY_FIELDS(kernels::CudaVersions, driver, runtime, cub)
WARPTALLY_FIELDS(kernels::CardList, cards, versions, whyNone)
WARPTALLY_FIELDS(kernels::BlockNeeds, threads, sharedBytes, registersPerThread)
WARPTALLY_FIELDS(kernels::Occupancy, blocksPerSm, share, limitedBy)
WARPTALLY_FIELDS(LaunchPlan, grid, smCount, block, occupancy, detail, canOverlap)
WARPTALLY_FIELDS(Plan, method, reason, cpuThreads, launch)
WARPTALLY_FIELDS(Timing, read, upload, count, download, total, start)
WARPTALLY_FIELDS(Execution, plan, device, timing, reliable, rebinned, saved)
WARPTALLY_FIELDS(FileStamp, size, written)
WARPTALLY_FIELDS(SourceInfo, source, stamp, info)
WARPTALLY_FIELDS(ValueTable::Occurrence, value, count)
WARPTALLY_FIELDS(Tail, outer, inner, innerValue)
WARPTALLY_FIELDS(Profile, percentiles, bottom, top, step, peak, mode, distinct, gaps)
WARPTALLY_FIELDS(ValueSelection, title, type, channels, keys, ofLeftOut, isOfTransparent)
WARPTALLY_FIELDS(Finding, kind, severity, title, detail, samples, selection, pages, remedy)
WARPTALLY_FIELDS(Analysis, profiles, findings, estimated)
WARPTALLY_FIELDS(ThresholdRule, kind, value, symmetric)
WARPTALLY_FIELDS(Threshold::Side, samples, mean)
WARPTALLY_FIELDS(Threshold, value, atOrBelow, above, rms, errors)
WARPTALLY_FIELDS(TopValues, distinct, commonest)
WARPTALLY_FIELDS(Questions, channels, top, threshold)
WARPTALLY_FIELDS(Answers, top, thresholds)
WARPTALLY_FIELDS(Grid, page, area, step)
WARPTALLY_FIELDS(Thumbnail, grid, channels, origin, samples, leftOut, anyLeftOut)
WARPTALLY_FIELDS(Envelope::Column, low, high)
WARPTALLY_FIELDS(Envelope, grid, isEntropy, columns)
WARPTALLY_FIELDS(Marks, grid, cells)
WARPTALLY_FIELDS(Matches, pixels, first, byPage)
WARPTALLY_FIELDS(PairSource, x, y, xName, yName, withNext)
WARPTALLY_FIELDS(PairSelection, pairs, keys)
WARPTALLY_FIELDS(DataQuery, data, grid, channels, subset, selection, pairs)
WARPTALLY_FIELDS(JointRequest, pairs, bins, thresholds, counting)
WARPTALLY_FIELDS(JointResult, names, bins, counts, pairs, outside, ignored, pearson, manders, thresholds, types,
    execution, notices)
WARPTALLY_FIELDS(OverviewRequest, source, by, miniatureChannels)
WARPTALLY_FIELDS(Miniature, range, counts)
WARPTALLY_FIELDS(OverviewRow::Figures, name, samples, ignored, nan, summary, percentiles, miniature)
WARPTALLY_FIELDS(OverviewRow, name, problem, type, shape, channels, findings, notices)
WARPTALLY_FIELDS(Overview, rows, progress)
WARPTALLY_FIELDS(EntryRow, entry, summary, nan, infinite, problem)
WARPTALLY_FIELDS(Excerpt, source, place, samples)
WARPTALLY_FIELDS(TraceInput, data, type, channels, bins, recipe, notices, sms)
WARPTALLY_FIELDS(MethodConfig, method, settings)
WARPTALLY_FIELDS(StridedRegion, stride, left, width)
WARPTALLY_FIELDS(BenchCase, source, bins, configs, region, sweep, requestClass)
WARPTALLY_FIELDS(BenchSettings, runs, secondsPerRun, sharedKilobytes)
WARPTALLY_FIELDS(BenchRequest, cases, settings, device)
WARPTALLY_FIELDS(KernelHistogram, type, bins, distribution, findsTallest)
WARPTALLY_FIELDS(KernelMethodSource, id, reliable, file)
WARPTALLY_FIELDS(Processor, name, cores)
WARPTALLY_FIELDS(FolderContent::Item, name, isFolder, bytes)
WARPTALLY_FIELDS(FolderContent, path, items)
// clang-format on

/// Its indexes and answers are made where they are needed.
template <>
struct Fields<Result> {
    static auto of(auto& result) {
        auto& [source, histogram, summaries, values, execution, notices, exactValues, stage, progress, request, extent,
               analysis, whole, ignored, channel, binsFollowGrid, grid, indexes, answers] = result;
        return std::tie(source, histogram, summaries, values, execution, notices, exactValues, stage, progress, request,
                        extent, analysis, whole, ignored, channel, binsFollowGrid, grid);
    }
};

/// One with a problem is never sent.
template <>
struct Fields<KernelFile> {
    static auto of(auto& file) { return std::tie(file.name, file.text, file.histogram, file.ptx); }
};

/// A FileSource as it is sent, which is without `glimpses`.
struct PlacedFile : FileSource {};

template <>
struct Fields<PlacedFile> {
    static auto of(auto& file) {
        auto& [path, raw, selection, palette, asTable, decimal, lines, skipRowNumbers, values, keepsNoData, mask,
               subset, glimpses, otherPaths] = file;
        return std::tie(path, raw, selection, palette, asTable, decimal, lines, skipRowNumbers, values, keepsNoData,
                        mask, subset, otherPaths);
    }
};

// clang-format off
#define WARPTALLY_CODEC(Type) template <> struct Codec<Type> { \
    static void put(Writer& out, const Type& value); static Type take(Reader& in); };

WARPTALLY_CODEC(std::filesystem::file_time_type)
WARPTALLY_CODEC(BinSpec)
WARPTALLY_CODEC(Histogram)
WARPTALLY_CODEC(ValueTable)
WARPTALLY_CODEC(FileSource)
WARPTALLY_CODEC(std::shared_ptr<const SourceInfo>)
WARPTALLY_CODEC(BenchRun)

template <> Channel blank();
template <> Diagnostic blank();
template <> Result blank();
template <> JointResult blank();

template <> void check(const Declared& value);
template <> void check(const DatasetInfo& value);
template <> void check(const LaunchPlan& value);
template <> void check(const Profile& value);
template <> void check(const Result& value);
template <> void check(const Grid& value);
template <> void check(const Thumbnail& value);
template <> void check(const Marks& value);
template <> void check(const Matches& value);
template <> void check(const JointResult& value);
template <> void check(const OverviewRow::Figures& value);
template <> void check(const Overview& value);
template <> void check(const TraceInput& value);
// clang-format on

} // namespace warptally::wire

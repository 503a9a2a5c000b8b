#include "engine/report/descriptions.h"

#include "engine/core/wording.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>

namespace warptally {
namespace {

std::string describeChannels(const Channels& channels) {
    using enum ChannelRole;
    const std::array<std::pair<Channels, const char*>, 6> known{{{colorChannels(3), "RGB"},
                                                                 {colorChannels(4), "RGBA"},
                                                                 {cmykChannels(), "CMYK"},
                                                                 {{Gray}, "gray"},
                                                                 {{Gray, Alpha}, "gray and alpha"},
                                                                 {{Index}, "palette indexes"}}};
    const auto* const found = std::ranges::find(known, channels, &decltype(known)::value_type::first);
    return found != known.end() ? found->second : counted(channels.size(), "channel");
}

/// Enough significant digits to tell two different numbers apart, and one more.
int digitsToTell(Value low, Value high) {
    return std::clamp(static_cast<int>(std::log10(std::max(std::abs(low), std::abs(high)) / (high - low) * 2)) + 3, 3,
                      17);
}

std::string describeSamples(const DatasetInfo& info) {
    if (!info.savedFrom.empty()) {
        return fmt::format("Saved result of {} · {}", info.savedFrom, nameOf(info.type));
    }
    if (info.files > 1) {
        return fmt::format("{} · {} · {} · {}", counted(info.files, "file"),
                           info.height != 0 ? grouped(info.width) + " × " + grouped(info.height)
                                            : counted(info.pixels, pixelNoun(info)),
                           describeChannels(info.channels), nameOf(info.type));
    }
    if (info.isAmongArrays()) {
        return fmt::format("{} · {} · {} · {}", printable(info.entry), describeShape(info.axes), nameOf(info.type),
                           counted(info.entries.size(), info.entryNoun));
    }
    if (info.content == Content::Array && info.height != 0) {
        return fmt::format("shape {} · {}", describeShape(info.axes), nameOf(info.type));
    }
    if (info.height == 0) {
        const std::string channels = info.channels.size() == 1 ? "" : " · " + describeChannels(info.channels);
        const std::string column =
            info.entries.size() > 1 ? fmt::format("{} {} · ", info.entryNoun, printable(info.entry)) : "";
        const std::string size =
            info.hasOffsets() ? byteSize(info.bytes()) : column + counted(info.pixels, pixelNoun(info));
        return fmt::format("{}{} · {}", size, channels,
                           info.storedBits != 0 ? std::to_string(info.storedBits) + "-bit"
                                                : std::string(nameOf(info.type)));
    }
    const unsigned bits = info.bitsPerSample();
    const char* const kind = isSigned(info.type) ? " signed" : "";
    return fmt::format("{} × {} · {} · {}-bit{}{}", grouped(info.width), grouped(info.height),
                       describeChannels(info.channels), bits, isFloat(info.type) ? " float" : kind,
                       info.pages > 1 ? " · " + counted(info.pages, "page") : "");
}

} // namespace

std::string describeExtreme(Value value, SampleType type, const Summary& summary) {
    const bool differ = summary.min && summary.max && summary.min->value < summary.max->value;
    const int digits = differ ? digitsToTell(summary.min->value, summary.max->value) : 0;
    return digits > 6 ? readable(value, digits) : describeValue(value, type);
}

std::string describeMean(const Summary& summary, SampleType type, int digits) {
    const bool isNoise =
        !isNarrow(type) && summary.mean != 0 && std::abs(summary.mean) < 0x1p-48L * summary.standardDeviation();
    return isNoise ? "≈ 0" : rounded(summary.mean, digits);
}

std::string shortName(const DatasetInfo& info) {
    const std::filesystem::path path = info.path; // That of a folder may end with a slash.
    return path == "-" ? "Standard input"
                       : printable((path.has_filename() ? path : path.parent_path()).filename().string());
}

std::string describePosition(const DatasetInfo& info, std::uint64_t x) {
    return info.hasOffsets() ? fmt::format("0x{:X}", info.firstByte + x * info.pixelBytes()) : grouped(x);
}

std::string describePlace(const DatasetInfo& info, const Place& place) {
    if (info.height == 0) {
        return (info.hasOffsets() ? "offset " : "sample ") + describePosition(info, place.x);
    }
    if (info.content != Content::Array) {
        return fmt::format("{}x {}, y {}", info.page ? "" : fmt::format("page {}, ", place.page), grouped(place.x),
                           grouped(place.y));
    }
    const std::vector<std::uint64_t> ofPage = indexesOf(pageAxesOf(info.axes), info.page.value_or(place.page));
    std::vector<std::string> indexes;
    for (auto next = ofPage.begin(); const Axis& axis : info.axes) {
        const std::uint64_t index = axis.turnsPages() ? *next++ : axis.role == Axis::X ? place.x : place.y;
        indexes.push_back(axis.role == Axis::Channel ? ":" : std::to_string(index));
    }
    return fmt::format("[{}]", fmt::join(indexes, ", "));
}

std::string nameWithPart(const DatasetInfo& info) {
    std::string text = shortName(info) + (info.entries.size() > 1 ? ", " + printable(info.entry) : "");
    if (info.pages > 1 && !info.isFlat()) {
        text += info.page ? fmt::format(", page {}", *info.page) : ", all pages";
    }
    return text;
}

std::string describeShape(const Axes& axes, const char* times) {
    return axes.empty() ? "scalar" : fmt::format("{}", fmt::join(shapeOf(axes), times));
}

std::string describeSubject(const Result& result) {
    const DatasetInfo& info = result.source;
    std::string text = nameWithPart(info);
    if (const std::optional<PixelRegion> roi = result.subset().roi; roi && info.height != 0) {
        text += fmt::format(", {} × {} at x {}, y {}", roi->width, roi->height, roi->x, roi->y);
    } else if (roi) {
        text += fmt::format(", {} to {}", describePosition(info, roi->x), describePosition(info, roi->x + roi->width));
    }
    return text;
}

const char* pixelNoun(const DatasetInfo& info) {
    if (info.content == Content::Table) {
        return "row";
    }
    if (info.channelCount() == 1 && (info.height == 0 || info.content == Content::Array)) {
        return "sample";
    }
    return info.content == Content::Sound ? "frame" : "pixel";
}

std::string describeData(const DatasetInfo& info) {
    return describeSamples(info) + (info.unit().empty() ? "" : " · in " + printable(info.unit()));
}

std::string describeExecution(const Execution& execution) {
    const Timing& timing = execution.timing;
    const Plan& plan = execution.plan;
    if (execution.emulated()) {
        return plan.method + " in the emulator, on the CPU: not timed";
    }
    if (execution.saved) {
        return "from saved results";
    }
    if (execution.rebinned) {
        return fmt::format("rebinned in {} from {}'s count of every value", duration(timing.total), plan.method);
    }
    std::string text =
        fmt::format("{} on {}: ", plan.method, execution.device ? "the GPU" : counted(plan.cpuThreads, "core"));
    const std::array<std::pair<const char*, double>, 5> steps{{{"start", timing.start > 0.01 ? timing.start : 0},
                                                               {"read", timing.read},
                                                               {"upload", timing.upload},
                                                               {execution.device ? "kernel" : "count", timing.count},
                                                               {"download", timing.download}}};
    for (const auto& [name, seconds] : steps) {
        text += seconds > 0 ? fmt::format("{} {}, ", name, duration(seconds)) : "";
    }
    return text + duration(timing.total) + " in all";
}

std::string describeGrid(const LaunchPlan& launch) {
    if (launch.grid % launch.smCount != 0) {
        return fmt::format("{} on {}", counted(launch.grid, "block"), counted(launch.smCount, "SM"));
    }
    return fmt::format("{} × {} = {}", counted(launch.smCount, "SM"), launch.grid / launch.smCount,
                       counted(launch.grid, "block"));
}

std::string describeOccupancy(const LaunchPlan& launch) {
    return fmt::format("{}%, limited by {}", readable(launch.occupancy.share * 100, 3), launch.occupancy.limitedBy);
}

std::string describeShared(std::size_t bytes) {
    return bytes < 1024 ? counted(bytes, "byte") : readable(static_cast<Value>(bytes) / 1024, 3) + " KB";
}

std::string describeBins(const Result& result, unsigned first, unsigned last) {
    return describeBins(result, pooled(result.summaries), first, last);
}

std::string describeBins(const Result& result, const Summary& all, unsigned first, unsigned last) {
    const BinSpec& bins = result.histogram.bins();
    const SampleType type = result.source.type;
    const double low = bins.edges()[first];
    const double high = bins.edges()[result.exactValues ? last : last + 1];
    if (!isFloat(type)) {
        // The last edge is named only where a sample may be on it.
        const std::optional<Extreme> max = last + 1 == bins.size() ? all.max : std::nullopt;
        const bool closed = result.exactValues || (max && max->value >= high && bins.upperEnd() == UpperEnd::Closed);
        const Value lowest = std::max<Value>(std::ceil(low), valueOfKey(type, 0));
        const Value highest = std::min(closed ? std::floor(high) : Value{std::ceil(high)} - 1,
                                       valueOfKey(type, encodingOf(type).lastFinite));
        if (lowest <= highest) {
            return lowest == highest ? readable(lowest) : readable(lowest) + " to " + readable(highest);
        }
    }
    if (const std::optional<Value> only = first == last ? onlyValueOf(type, bins, first) : std::nullopt) {
        return readable(*only, type == SampleType::F32 ? 9 : 17);
    }
    if (low == high) {
        return describeValue(low, type);
    }
    // An edge's digits depend only on itself and the width, so that both of its bins spell it alike.
    const auto spelt = [width = Value{high} - low](Value edge) {
        return rounded(edge, digitsToTell(std::abs(edge) - width, std::abs(edge)));
    };
    return spelt(low) + " to " + spelt(high);
}

} // namespace warptally

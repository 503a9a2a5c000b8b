#include "engine/measure/sweep.h"

#include "engine/core/errors.h"
#include "engine/core/wording.h"
#include "engine/run/catalog.h"

#include <fmt/format.h>

#include <utility>

namespace warptally {
namespace {

const std::map<std::string, std::vector<unsigned>>& parameterValues() {
    static const std::map<std::string, std::vector<unsigned>> values{{"k", {1, 3, 7, 15, 23, 31, 39, 47, 55, 63}},
                                                                     {"copies", {1, 2, 4, 8, 16, 32}},
                                                                     {"grid", {16, 32, 64, 128, 256, 512, 1024, 2048}},
                                                                     {"block", {32, 64, 128, 256, 512, 1024}}};
    return values;
}

Synthetic& syntheticOf(Heat& heat, const std::string& axis) {
    auto* const data = std::get_if<Synthetic>(&heat.source);
    if (data == nullptr) {
        throw UsageError(
            fmt::format("A sweep over {} makes its own data. Pick a distribution in place of the file.", axis));
    }
    return *data;
}

Heat withBins(Heat heat, unsigned bins) {
    heat.bins = {.bins = bins, .range = heat.bins.range, .logarithmic = heat.bins.logarithmic};
    if (auto* const data = std::get_if<Synthetic>(&heat.source); data != nullptr && !isFloat(data->type)) {
        // Every bin is to be in use, at the same number of bytes.
        const SampleType type = largestAlphabet(data->type) < 65536 ? SampleType::U16 : data->type;
        *data = {data->distribution, type, data->samples * bytesOf(data->type) / bytesOf(type), bins, data->seed};
        heat.bins = naturalBins(*data);
    }
    return heat;
}

Heat withParameter(Heat heat, const std::string& name) {
    for (const Entrant& entrant : std::exchange(heat.entrants, {})) {
        if (std::ranges::count(methodNamed(entrant.method).info().parameters, name, &Parameter::name) == 0) {
            continue;
        }
        for (const unsigned value : parameterValues().at(name)) {
            heat.entrants.emplace_back(entrant).settings[name] = value;
        }
    }
    if (heat.entrants.empty()) {
        throw UsageError(fmt::format("None of the chosen methods has the parameter {}.", name));
    }
    return heat;
}

std::optional<SweepPoint> pointOf(const HeatResult& heat, const Row& row, double heatIndex) {
    const double speed = row.gigabytesPerSecond();
    if (heat.sweep == "bins") {
        return SweepPoint{static_cast<double>(heat.bins), grouped(heat.bins), speed};
    }
    if (heat.sweep == "size") {
        return SweepPoint{static_cast<double>(heat.bytes), byteSize(heat.bytes), speed};
    }
    if (heat.sweep == "data") {
        return SweepPoint{heatIndex, heat.data, speed};
    }
    const auto setting = row.entrant.settings.find(heat.sweep);
    if (setting == row.entrant.settings.end()) {
        return std::nullopt;
    }
    return SweepPoint{static_cast<double>(setting->second), grouped(setting->second), speed};
}

} // namespace

const std::vector<std::string>& sweepAxes() {
    static const std::vector<std::string> axes{"bins", "size", "data", "k", "copies", "grid", "block"};
    return axes;
}

std::vector<Heat> sweepHeats(const Heat& base, const std::string& axis) {
    std::vector<Heat> heats;
    if (axis == "bins") {
        for (unsigned bins = 4; bins <= 65536; bins *= 4) {
            heats.push_back(withBins(base, bins));
        }
    } else if (axis == "size") {
        for (std::uint64_t bytes = 64 << 10; bytes <= 1 << 30; bytes *= 4) {
            Synthetic& data = syntheticOf(heats.emplace_back(base), axis);
            data.samples = bytes / bytesOf(data.type);
        }
    } else if (axis == "data") {
        for (const Distribution distribution : allDistributions) {
            syntheticOf(heats.emplace_back(base), axis).distribution = distribution;
        }
    } else {
        heats.push_back(withParameter(base, axis));
    }
    for (Heat& heat : heats) {
        heat.sweep = axis;
    }
    return heats;
}

std::vector<SweepLine> sweepLines(const BenchRun& run, const std::string& axis) {
    std::vector<SweepLine> lines;
    double heatIndex = 0;
    for (const HeatResult& heat : run.heats) {
        if (heat.sweep != axis) {
            continue;
        }
        ++heatIndex;
        for (const Row& row : heat.rows) {
            const std::optional<SweepPoint> point = pointOf(heat, row, heatIndex);
            if (!row.ran() || !point) {
                continue;
            }
            Entrant entrant = row.entrant;
            entrant.settings.erase(axis);
            auto line = std::ranges::find(lines, entrant.label(), &SweepLine::name);
            line = line != lines.end() ? line : lines.insert(line, {entrant.label(), row.onGpu});
            line->points.push_back(*point);
            line->verdict = row.verdict == Verdict::Exact ? line->verdict : row.verdict;
        }
    }
    return lines;
}

} // namespace warptally

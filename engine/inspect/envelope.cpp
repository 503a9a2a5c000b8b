#include "engine/inspect/envelope.h"

#include "engine/core/clock.h"
#include "engine/core/parallel.h"
#include "engine/cpu/cpu_methods.h"
#include "engine/dataset/read_cache.h"

#include <cmath>

namespace warptally {
namespace {

constexpr std::uint64_t fewestBlockBytes = 256;
constexpr std::uint64_t mostBlockBytes = 2048;

/// `terms[n]` is n × log2(n).
float blockEntropy(const SampleView& block, const std::vector<double>& terms) {
    const std::size_t size = block.bytes();
    if (std::memcmp(block.data, block.data + 1, size - 1) == 0) {
        return 0;
    }
    std::array<std::array<std::uint32_t, 256>, 2> counts{};
    for (std::size_t at = 0; at < size; ++at) {
        ++counts[at % 2][std::to_integer<std::size_t>(block.data[at])];
    }
    double sum = 0;
    for (std::size_t value = 0; value < 256; ++value) {
        sum += terms[counts[0][value] + counts[1][value]];
    }
    return static_cast<float>((terms[size] - sum) / static_cast<double>(size));
}

Envelope scanEntropy(Dataset& data, const Grid& grid, const Progress<Envelope>& progress) {
    const std::uint64_t pixelBytes = data.info().pixelBytes();
    Envelope envelope{
        gridOver(grid.area, frameOf(data.info()), std::max(grid.step, divideUp(fewestBlockBytes, pixelBytes)))};
    const PixelRegion area = envelope.grid.area;
    const std::uint64_t step = envelope.grid.step;
    const std::uint64_t blockPixels =
        std::min(step, std::bit_floor(std::max<std::uint64_t>(mostBlockBytes / pixelBytes, 1)));
    std::vector<double> terms(blockPixels * pixelBytes + 1);
    for (std::size_t count = 1; count < terms.size(); ++count) {
        terms[count] = static_cast<double>(count) * std::log2(count);
    }

    std::vector<float> entropies;
    double sum = 0;
    Throttle throttle;
    const auto take = [&](const SampleView& run, std::uint64_t first) {
        entropies.resize(divideUp(run.width, blockPixels));
        parallelPieces(entropies.size(), 64, [&](std::uint64_t start, std::uint64_t count) {
            for (std::uint64_t block = start; block < start + count; ++block) {
                entropies[block] = blockEntropy(run.run(block * blockPixels, blockPixels), terms);
            }
        });
        for (std::size_t block = 0; block < entropies.size(); ++block) {
            const std::uint64_t before = (first - area.x + block * blockPixels) % step / blockPixels;
            if (before == 0) {
                envelope.columns.emplace_back();
                sum = 0;
            }
            sum += entropies[block];
            envelope.columns.back() = {sum / static_cast<double>(before + 1),
                                       std::max<Value>(envelope.columns.back().high, entropies[block])};
        }
        if (progress.onPartial && throttle.isDue()) {
            progress.onPartial(envelope);
        }
    };
    forEachRun(data, area.x, area.x + area.width, progress.stop, take, blockPixels);
    return envelope;
}

Envelope scanValues(Dataset& data, const Grid& grid, const Progress<Envelope>& progress) {
    Envelope envelope{grid, false};
    const std::unique_ptr<Summarizer> summarizer = cpuSummarizer();
    Throttle throttle;
    const auto take = [&](const SampleView& run, std::uint64_t first) {
        for (std::uint64_t done = 0; done < run.width;) {
            const std::uint64_t before = (first + done - grid.area.x) % grid.step;
            const SampleView part = run.run(done, grid.step - before);
            Envelope::Column& column =
                before == 0 ? envelope.columns.emplace_back(Envelope::Column{NAN, NAN}) : envelope.columns.back();
            const Summary all =
                summarizer
                    ->summarize({part.data, part.type, 1, part.samples(), 1, 0, false, part.leftOut, part.flags}, false)
                    .front();
            if (all.min && all.max) {
                column = {std::fmin(column.low, all.min->value), std::fmax(column.high, all.max->value)};
            }
            done += part.width;
        }
        if (progress.onPartial && throttle.isDue()) {
            progress.onPartial(envelope);
        }
    };
    forEachRun(data, grid.area.x, grid.area.x + grid.area.width, progress.stop, take);
    return envelope;
}

} // namespace

Envelope::Column Envelope::span() const {
    Column all{NAN, NAN};
    for (const Column& column : columns) {
        all = {std::fmin(all.low, column.low), std::fmax(all.high, column.high)};
    }
    return isEntropy ? Column{0, 8} : all;
}

Envelope scanEnvelope(Dataset& data, const Grid& grid, const Progress<Envelope>& progress) {
    return (data.info().hasOffsets() ? scanEntropy : scanValues)(data, grid, progress);
}

} // namespace warptally

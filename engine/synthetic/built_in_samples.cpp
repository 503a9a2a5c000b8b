#include "engine/synthetic/built_in_samples.h"

#include "engine/core/choice_named.h"
#include "engine/core/parallel.h"
#include "kernels/device/synthetic.h"

#include <cmath>

namespace warptally {
namespace {

constexpr std::array<BuiltInSample, 4> listedSamples{{
    {"sunset", "Sunset", "An 8-bit colour picture"},
    {"cells", "Cells", "12-bit microscopy in 16-bit samples"},
    {"weights", "Model weights", "Four million 32-bit floats"},
    {"firmware", "Firmware", "Text, tables and packed bytes"},
}};

/// From 0 to 1.
double uniform(std::uint64_t index) {
    return static_cast<double>(kernels::synthetic::randomBits({}, index)) * 0x1p-64;
}

/// Roughly normal, with a standard deviation of 1.
double noise(std::uint64_t index) {
    return (static_cast<double>(kernels::synthetic::normalFraction({}, index)) * 0x1p-64 - 0.5) / 0.102;
}

/// Fills a dataset from `pixelAt(index)`, which returns one pixel's samples.
template <class PixelAt>
std::unique_ptr<Dataset> drawn(DatasetInfo info, PixelAt pixelAt) {
    auto dataset = std::make_unique<MemoryDataset>(std::move(info));
    parallelPieces(dataset->info().pixels, 1 << 14, [&](std::uint64_t first, std::uint64_t count) {
        for (std::uint64_t i = first; i < first + count; ++i) {
            const auto pixel = pixelAt(i);
            std::memcpy(dataset->row(0) + i * sizeof pixel, &pixel, sizeof pixel);
        }
    });
    return dataset;
}

using Color = std::array<double, 3>;

Color mix(const Color& from, const Color& to, double share) {
    share = std::clamp(share, 0.0, 1.0);
    return {std::lerp(from[0], to[0], share), std::lerp(from[1], to[1], share), std::lerp(from[2], to[2], share)};
}

/// `x` and `y` run from 0 to 1.
Color sunsetAt(double x, double y) {
    Color color = mix(mix({38, 62, 148}, {186, 104, 138}, y / 0.38), {246, 168, 84}, (y - 0.3) / 0.36);
    const double fromSun = std::hypot((x - 0.64) * 1.5, y - 0.5);
    color = mix(mix(color, {250, 206, 128}, 0.75 * std::exp(-fromSun * 6)), {253, 240, 196}, (0.055 - fromSun) * 300);
    for (int ridge = 0; ridge < 4; ++ridge) {
        const double crest = 0.56 + 0.105 * ridge + 0.04 * std::sin(x * (7 - ridge) + 2.1 * ridge) +
                             0.014 * std::sin(x * 19 + 5 * ridge) + 0.005 * std::sin(x * 53 + ridge);
        const Color rock = mix({136, 82, 118}, {16, 24, 46}, ridge / 3.0);
        color = mix(color, mix(rock, {206, 128, 120}, (y - crest) * (2.6 - 0.7 * ridge)), (y - crest) * 500);
    }
    return color;
}

std::unique_ptr<Dataset> sunset(const std::string& title) {
    constexpr std::uint64_t width = 1200;
    constexpr std::uint64_t height = 800;
    return drawn(pictureInfo(title, "sample", SampleType::U8, colorChannels(3), width, height), [](std::uint64_t i) {
        const std::uint64_t row = i / width;
        const Color color = sunsetAt(static_cast<double>(i % width) / width, static_cast<double>(row) / height);
        const double grain = 2.5 * noise(i) + 0.5;
        const auto stored = [&](double level) {
            return static_cast<std::uint8_t>(std::clamp(level + grain, 0.0, 255.0));
        };
        return std::array{stored(color[0]), stored(color[1]), stored(color[2])};
    });
}

std::unique_ptr<Dataset> cells(const std::string& title) {
    constexpr std::uint64_t side = 1024;
    constexpr std::uint64_t pitch = 128; // One cell in each square of this size.
    return drawn(pictureInfo(title, "sample", SampleType::U16, {ChannelRole::Gray}, side, side), [](std::uint64_t i) {
        const std::uint64_t cell = (i / side / pitch * side + i % side / pitch) * 4;
        const double radius = 30 + 22 * uniform(cell);
        const double slack = pitch - 2 * radius;
        const double distance = std::hypot(static_cast<double>(i % pitch) - radius - slack * uniform(cell + 1),
                                           static_cast<double>(i / side % pitch) - radius - slack * uniform(cell + 2)) /
                                radius;
        const double body = std::clamp((1 - distance) * 6, 0.0, 1.0) * (0.55 + std::exp(-distance * distance * 6));
        const double light = 420 + (1500 + 1300 * uniform(cell + 3)) * body;
        return static_cast<std::uint16_t>(std::clamp(light + 4 * std::sqrt(light) * noise(i), 0.0, 4095.0));
    });
}

std::unique_ptr<Dataset> weights(const std::string& title) {
    return drawn({title, "sample", SampleType::F32, {ChannelRole::Unnamed}, 4'000'000},
                 [](std::uint64_t i) { return static_cast<float>(noise(i) * (i % 16 == 0 ? 0.05 : 0.02)); });
}

std::unique_ptr<Dataset> firmware(const std::string& title) {
    constexpr std::uint64_t section = 256 << 10;
    return drawn({title, "sample", SampleType::U8, {ChannelRole::Unnamed}, 16 * section, 0, 0, Content::Bytes},
                 [](std::uint64_t i) -> std::uint8_t {
                     constexpr std::string_view letters = "    eeeeettttaaaooiinnsshhrrddlcumwfgypb\n";
                     const double chance = uniform(i);
                     if (i < 5 * section) {
                         return static_cast<std::uint8_t>(i % 4 == 3 ? 224 + 12 * chance
                                                                     : 200 * chance * chance * chance);
                     }
                     if (i < 7 * section) {
                         return static_cast<std::uint8_t>(
                             letters[static_cast<std::size_t>(chance * letters.size()) % letters.size()]);
                     }
                     return i >= 8 * section && i < 14 * section ? static_cast<std::uint8_t>(255.999 * chance) : 0xff;
                 });
}

} // namespace

std::span<const BuiltInSample> builtInSamples() {
    return listedSamples;
}

std::unique_ptr<Dataset> openBuiltInSample(std::string_view id) {
    constexpr std::array<decltype(&sunset), listedSamples.size()> makers{sunset, cells, weights, firmware};
    const BuiltInSample listed = choiceNamed(listedSamples, id, Option::Sample, &BuiltInSample::id);
    const auto make = makers.at(std::ranges::find(listedSamples, id, &BuiltInSample::id) - listedSamples.begin());
    std::unique_ptr<Dataset> sample = make(std::string(listed.title));
    addPixelAxes(sample->mutableInfo());
    return sample;
}

} // namespace warptally

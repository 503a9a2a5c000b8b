#include "app/views/explore/preview_images.h"

#include "app/widgets/theme.h"

#include <cmath>

namespace warptally {

Interval levelsFor(Contrast contrast, const DatasetInfo& info, const Thumbnail& overview, const Interval& chart) {
    if (contrast == Contrast::AsChart) {
        return chart;
    }
    if (contrast == Contrast::AsStored) {
        return {0, isFloat(info.type) ? 1 : static_cast<double>(info.ceiling())};
    }
    // A few tens of thousands of pixels place the two percentiles well enough.
    const std::size_t channels = overview.channels.size();
    const std::size_t stride =
        contrast == Contrast::Stretched ? (overview.samples.size() >> 16 | 1) * channels : channels;
    std::vector<float> finite;
    for (std::size_t pixel = 0; pixel < overview.samples.size(); pixel += stride) {
        std::copy_if(&overview.samples[pixel], &overview.samples[pixel] + std::min<std::size_t>(channels, 3),
                     std::back_inserter(finite), [](float sample) { return std::isfinite(sample); });
    }
    if (finite.empty()) {
        return {0, 1};
    }
    const auto ranked = [&](std::size_t rank) {
        std::nth_element(finite.begin(), finite.begin() + static_cast<std::ptrdiff_t>(rank), finite.end());
        return overview.origin + finite[rank];
    };
    const std::size_t cut = contrast == Contrast::Stretched ? finite.size() / 200 : 0;
    const Interval levels{ranked(cut), ranked(finite.size() - 1 - cut)};
    return levels.low < levels.high || cut == 0 ? levels : levelsFor(Contrast::FullRange, info, overview, chart);
}

QImage imageOf(const Thumbnail& thumbnail, const Interval& levels) {
    const std::size_t channels = thumbnail.channels.size();
    QImage image(static_cast<int>(thumbnail.grid.columns()), static_cast<int>(thumbnail.grid.rows()),
                 channels == 4 || thumbnail.anyLeftOut ? QImage::Format_ARGB32 : QImage::Format_RGB32);
    const bool flat = levels.low == levels.high;
    const auto low = static_cast<float>(levels.low - thumbnail.origin);
    const auto gain = static_cast<float>(flat ? 0 : 255 / (levels.high - levels.low));
    const auto level = [=](float sample) { // NaN is black.
        return static_cast<int>(std::min(255.0F, std::max(0.0F, (sample - low) * gain + (flat ? 128 : 0.5F))));
    };
    auto* pixel = reinterpret_cast<QRgb*>(image.bits());
    for (std::size_t at = 0; at < thumbnail.samples.size(); at += channels) {
        const float* const samples = &thumbnail.samples[at];
        const int first = level(samples[0]);
        *pixel++ = thumbnail.leftOut[at / channels] != 0 ? 0
                   : channels == 1
                       ? qRgb(first, first, first)
                       : qRgba(first, level(samples[1]), level(samples[2]),
                               channels == 4 && !std::isnan(samples[3]) ? static_cast<int>(samples[3]) : 255);
    }
    return image;
}

bool isComposite(const DatasetInfo& info) {
    return info.channelCount() > 1 &&
           std::ranges::all_of(info.channels,
                               [](const Channel& channel) {
                                   return channel.color || channel.role >= ChannelRole::Numbered ||
                                          channel.role <= ChannelRole::Blue;
                               }) &&
           !info.hasColors();
}

std::vector<Interval> channelLevelsFor(Contrast contrast, const DatasetInfo& info, const Thumbnail& overview,
                                       const Interval& chart) {
    std::vector<Interval> levels;
    const std::size_t channels = overview.channels.size();
    const std::size_t stride =
        contrast == Contrast::FullRange ? channels : (overview.samples.size() >> 17 | 1) * channels;
    for (std::size_t channel = 0; channel < channels; ++channel) {
        Thumbnail alone{overview.grid, {0}, overview.origin, {}};
        for (std::size_t at = channel; at < overview.samples.size(); at += stride) {
            alone.samples.push_back(overview.samples[at]);
        }
        levels.push_back(levelsFor(contrast, info, alone, chart));
    }
    return levels;
}

QImage compositeOf(const Thumbnail& thumbnail, const std::vector<Interval>& levels, const Channels& channels) {
    struct Light {
        float low;
        float gain;
        QRgb color;
    };
    std::vector<Light> lights;
    for (std::size_t index = 0; index < thumbnail.channels.size(); ++index) {
        const auto [low, high] = levels.at(index);
        lights.push_back({static_cast<float>(low - thumbnail.origin),
                          static_cast<float>(low < high ? 256 / (high - low) : 0),
                          lightOf(channels, thumbnail.channels[index]).rgb()});
    }
    QImage image(static_cast<int>(thumbnail.grid.columns()), static_cast<int>(thumbnail.grid.rows()),
                 thumbnail.anyLeftOut ? QImage::Format_ARGB32 : QImage::Format_RGB32);
    auto* pixel = reinterpret_cast<QRgb*>(image.bits());
    const float* sample = thumbnail.samples.data();
    for (const std::uint8_t isLeftOut : thumbnail.leftOut) {
        std::array<int, 3> sum{};
        for (const Light& light : lights) {
            const auto level = static_cast<int>(std::min(256.0F, std::max(0.0F, (*sample++ - light.low) * light.gain)));
            sum = {sum[0] + qRed(light.color) * level, sum[1] + qGreen(light.color) * level,
                   sum[2] + qBlue(light.color) * level};
        }
        *pixel++ = isLeftOut != 0
                       ? 0
                       : qRgb(std::min(sum[0] >> 8, 255), std::min(sum[1] >> 8, 255), std::min(sum[2] >> 8, 255));
    }
    return image;
}

QImage imageOf(const Marks& marks, const QColor& color, double cellPixels) {
    const auto columns = static_cast<int>(marks.grid.columns());
    const auto rows = static_cast<int>(marks.grid.rows());
    const bool few = std::ranges::count(marks.cells, 1) * 500 <= std::ssize(marks.cells);
    const int reach = few ? static_cast<int>(1.75 / cellPixels) : 0;
    QImage image(columns, rows, QImage::Format_ARGB32_Premultiplied);
    image.fill(QColor(0, 0, 0, 110));
    auto* const pixels = reinterpret_cast<QRgb*>(image.bits());
    for (int cell = 0; cell < std::ssize(marks.cells); ++cell) {
        if (marks.cells[cell] != 0) {
            const int left = std::max(cell % columns - reach, 0);
            for (int y = std::max(cell / columns - reach, 0); y < std::min(cell / columns + reach + 1, rows); ++y) {
                std::fill_n(pixels + y * columns + left, std::min(cell % columns + reach + 1, columns) - left,
                            color.rgb());
            }
        }
    }
    return image;
}

} // namespace warptally

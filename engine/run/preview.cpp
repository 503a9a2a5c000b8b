#include "engine/run/preview.h"

#include "engine/core/histogram.h"

namespace warptally {
namespace {

constexpr std::uint64_t longestSide = 800;
constexpr std::uint64_t mostPlaces = 256;
constexpr std::uint64_t fewestWindowBytes = 256;
constexpr std::uint64_t mostWindowBytes = 4096;

} // namespace

PreviewBuilder::PreviewBuilder(const DatasetInfo& info) : m_info(info) {
    if (info.height != 0) {
        m_preview.step = divideUp(std::max(info.width, info.height), longestSide);
        m_preview.width = static_cast<unsigned>(divideUp(info.width, m_preview.step));
        m_preview.height = static_cast<unsigned>(divideUp(info.height, m_preview.step));
        m_preview.channels = std::min(info.channelCount(), 4U);
    } else {
        m_preview.places =
            static_cast<unsigned>(std::min({divideUp(info.bytes(), fewestWindowBytes), mostPlaces, info.pixels}));
    }
}

void PreviewBuilder::advanceTo(std::uint64_t end, const Fetch& fetch) {
    m_preview.channels != 0 ? addPixels(end, fetch) : addEntropy(end, fetch);
}

void PreviewBuilder::addPixels(std::uint64_t end, const Fetch& fetch) {
    for (std::uint64_t i = m_preview.samples.size() / m_preview.channels;; ++i) {
        const std::uint64_t pixel = (i / m_preview.width * m_info.width + i % m_preview.width) * m_preview.step;
        if (pixel >= std::min(end, m_info.width * m_info.height)) { // Of all pages, the first is shown.
            return;
        }
        const std::byte* const samples = fetch(pixel, 1);
        for (std::size_t channel = 0; channel < m_preview.channels; ++channel) {
            m_preview.samples.push_back(
                static_cast<float>(valueAt(m_info.type, samples + channel * bytesOf(m_info.type))));
        }
    }
}

void PreviewBuilder::addEntropy(std::uint64_t end, const Fetch& fetch) {
    static const BinSpec byteBins = BinSpec::even(256, 0, 256);
    while (m_preview.entropy.size() < m_preview.places) {
        const std::uint64_t first = m_info.pixels * m_preview.entropy.size() / m_preview.places;
        if (first >= end) {
            return;
        }
        const std::uint64_t count =
            std::min({divideUp(mostWindowBytes, m_info.pixelBytes()), m_info.pixels / m_preview.places, end - first});
        Histogram bytes(byteBins, 1);
        const std::span<std::uint64_t> counts = bytes.counters(0);
        for (const std::byte byte : std::span(fetch(first, count), count * m_info.pixelBytes())) {
            ++counts[std::to_integer<std::size_t>(byte)];
        }
        m_preview.entropy.push_back(static_cast<float>(bytes.entropy(0).value_or(0)));
    }
}

} // namespace warptally

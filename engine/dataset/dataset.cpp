#include "engine/dataset/dataset.h"

#include "engine/core/parallel.h"
#include "engine/io/file_bytes.h"

#include <cmath>

namespace warptally {

Value DatasetInfo::ceiling() const {
    const int signBits = isSigned(type) ? 1 : 0;
    return isFloat(type) ? valueOfKey(type, encodingOf(type).lastFinite)
                         : std::ldexp(Value{1}, static_cast<int>(bitsPerSample()) - signBits) - 1;
}

bool DatasetInfo::hasColors() const {
    return channels.size() >= 3 && std::ranges::equal(std::span(channels).first(3), colorChannels(3));
}

DatasetInfo pictureInfo(std::string path, std::string format, SampleType type, Channels channels, std::uint64_t width,
                        std::uint64_t height) {
    return {std::move(path), std::move(format), type, std::move(channels), width * height, width,
            height,          Content::Picture};
}

DatasetInfo arrayInfo(std::string path, std::string format, SampleType type, const Entry& entry) {
    return {std::move(path), std::move(format), type, {ChannelRole::Unnamed}, elementsOf(entry.axes)};
}

void addPixelAxes(DatasetInfo& info) {
    info.axes.insert(info.axes.end(), info.height != 0 ? 1 : 0, {info.height, Axis::Y});
    info.axes.push_back({info.height != 0 ? info.width : info.pixels, Axis::X});
    info.axes.insert(info.axes.end(), info.channelCount() > 1 ? 1 : 0, {info.channelCount(), Axis::Channel});
}

MemoryDataset::MemoryDataset(DatasetInfo description) : Dataset(std::move(description)) {
    requireDecodable(info().path, info().pixels, info().pixelBytes());
    m_pixels = std::make_unique_for_overwrite<std::byte[]>(info().bytes());
}

void MemoryDataset::read(std::uint64_t first, std::uint64_t count, std::byte* target) {
    const std::byte* const source = m_pixels.get() + first * info().pixelBytes();
    parallelPieces(count * info().pixelBytes(), 1 << 20,
                   [&](std::uint64_t start, std::uint64_t size) { std::copy_n(source + start, size, target + start); });
}

} // namespace warptally

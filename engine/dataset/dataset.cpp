#include "engine/dataset/dataset.h"

#include "engine/core/parallel.h"
#include "engine/core/wording.h"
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

unsigned channelIndex(const DatasetInfo& info, const ChannelChoice& choice) {
    const auto* const index = std::get_if<unsigned>(&choice);
    if (index != nullptr && *index < info.channelCount()) {
        return *index;
    }
    const std::string text = index != nullptr ? std::to_string(*index) : std::get<std::string>(choice);
    if (const auto named = std::ranges::find(info.channels, text, &Channel::name); named != info.channels.end()) {
        return static_cast<unsigned>(named - info.channels.begin());
    }
    std::vector<unsigned> matches;
    for (unsigned each = 0; each < info.channelCount(); ++each) {
        const std::string name = lowerCase(info.channels[each].name);
        if (const std::string wanted = lowerCase(text);
            wanted == name || wanted == name.substr(0, 1) || wanted == std::to_string(each)) {
            matches.push_back(each);
        }
    }
    if (matches.size() != 1) {
        throw UsageError(Option::Channel, "'" + text + "' does not name one channel of " + info.path + ". It has " +
                                              someNames(namesOf(info.channels)) + ".");
    }
    return matches.front();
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

std::unique_ptr<MemoryDataset> MemoryDataset::topRows(std::uint64_t rows) const {
    auto top = std::make_unique<MemoryDataset>(
        pictureInfo(info().path, info().format, info().type, info().channels, info().width, rows));
    top->mutableInfo().declared = info().declared;
    top->mutableInfo().storedBits = info().storedBits;
    std::copy_n(m_pixels.get(), top->info().bytes(), top->row(0));
    return top;
}

void MemoryDataset::read(std::uint64_t first, std::uint64_t count, std::byte* target) {
    const std::byte* const source = m_pixels.get() + first * info().pixelBytes();
    parallelPieces(count * info().pixelBytes(), 1 << 20,
                   [&](std::uint64_t start, std::uint64_t size) { std::copy_n(source + start, size, target + start); });
}

} // namespace warptally

#include "engine/dataset/luma.h"

#include "engine/core/errors.h"
#include "engine/core/host_buffer.h"
#include "engine/core/parallel.h"

#include <bit>
#include <cmath>

namespace warptally {
namespace {

template <class Number>
Number weighted(Number red, Number green, Number blue) {
    return 2126 * red + 7152 * green + 722 * blue;
}

constexpr unsigned allWeights = 10000;

template <class Word>
void lumaOfUnsigned(const SampleView& colors, std::byte* target) {
    for (std::uint64_t pixel = 0; pixel < colors.width; ++pixel) {
        const auto color = [&](unsigned channel) -> std::uint32_t {
            return wordAt<Word>(colors.data, pixel * colors.channels + channel);
        };
        const auto luma = static_cast<Word>((weighted(color(0), color(1), color(2)) + allWeights / 2) / allWeights);
        std::memcpy(target + pixel * sizeof luma, &luma, sizeof luma);
    }
}

std::uint64_t bitsOfLuma(Value luma, SampleType type) {
    if (type == SampleType::F32) {
        return std::bit_cast<std::uint32_t>(static_cast<float>(luma));
    }
    if (type == SampleType::F64) {
        return std::bit_cast<std::uint64_t>(static_cast<double>(luma));
    }
    const Value rounded = std::min(std::floor(luma + 0.5L), valueOfKey(type, encodingOf(type).lastFinite));
    return rounded < 0 ? -static_cast<std::uint64_t>(-rounded) : static_cast<std::uint64_t>(rounded);
}

void lumaOfAny(const SampleView& colors, SampleType type, std::byte* target) {
    const unsigned colorBytes = bytesOf(colors.type);
    const unsigned lumaBytes = bytesOf(type);
    for (std::uint64_t pixel = 0; pixel < colors.width; ++pixel) {
        const auto color = [&](unsigned channel) {
            return valueAt(colors.type, colors.data + (pixel * colors.channels + channel) * colorBytes);
        };
        const std::uint64_t bits = bitsOfLuma(weighted(color(0), color(1), color(2)) / allWeights, type);
        std::memcpy(target + pixel * lumaBytes, &bits, lumaBytes);
    }
}

class LumaDataset final : public Dataset {
public:
    LumaDataset(DatasetInfo description, std::shared_ptr<Dataset> picture)
        : Dataset(std::move(description)), m_picture(std::move(picture)) {}

    std::uint64_t granule() const override { return m_picture->granule(); }
    bool readsAnywhere() const override { return m_picture->readsAnywhere(); }

    void read(std::uint64_t first, std::uint64_t count, std::byte* target) override {
        const DatasetInfo& stored = m_picture->info();
        const std::uint64_t most = roundUp(divideUp(8 * mebibyte, stored.pixelBytes()), granule());
        const HostBuffer buffer(std::min(count, most) * stored.pixelBytes());
        for (std::uint64_t done = 0; done < count; done += most) {
            const SampleView colors = stored.view(buffer.get(), std::min(most, count - done));
            m_picture->read(first + done, colors.width, buffer.get());
            parallelPieces(colors.width, 1 << 16, [&](std::uint64_t start, std::uint64_t size) {
                convert(colors.run(start, size), target + (done + start) * info().pixelBytes());
            });
        }
    }

private:
    void convert(const SampleView& colors, std::byte* target) const {
        if (colors.type == SampleType::U8) {
            lumaOfUnsigned<std::uint8_t>(colors, target);
        } else if (colors.type == SampleType::U16) {
            lumaOfUnsigned<std::uint16_t>(colors, target);
        } else {
            lumaOfAny(colors, info().type, target);
        }
    }

    std::shared_ptr<Dataset> m_picture;
};

} // namespace

std::shared_ptr<Dataset> lumaOf(std::shared_ptr<Dataset> picture) {
    DatasetInfo info = picture->info();
    if (!info.hasColors()) {
        throw UsageError(Option::Luma, info.path + " has no red, green and blue to derive it from.");
    }
    info.declared.significantBits = 0;
    info.declared.colorKeys.clear(); // A key is a colour, which luma does not have.
    info.channels = {ChannelRole::Luma};
    info.type = isFloat(info.type) && isNarrow(info.type) ? SampleType::F32 : info.type;
    return std::make_shared<LumaDataset>(std::move(info), std::move(picture));
}

} // namespace warptally

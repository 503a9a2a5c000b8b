#include "engine/dataset/palette.h"

#include "engine/core/errors.h"

namespace warptally {
namespace {

class PaletteDataset final : public Dataset {
public:
    PaletteDataset(DatasetInfo description, std::unique_ptr<Dataset> indexes, Palette palette)
        : Dataset(std::move(description)), m_indexes(std::move(indexes)), m_palette(std::move(palette)) {}

    std::uint64_t granule() const override { return m_indexes->granule(); }
    bool readsAnywhere() const override { return m_indexes->readsAnywhere(); }

    void read(std::uint64_t first, std::uint64_t count, std::byte* target) override {
        const unsigned indexBytes = bytesOf(m_indexes->info().type);
        const unsigned colorBytes = bytesOf(m_palette.type);
        std::vector<std::byte> indexes(count * indexBytes);
        m_indexes->read(first, count, indexes.data());
        for (std::uint64_t pixel = 0; pixel < count; ++pixel) {
            std::size_t index = std::to_integer<std::size_t>(indexes[pixel * indexBytes]);
            index |= indexBytes == 2 ? std::to_integer<std::size_t>(indexes[pixel * 2 + 1]) << 8 : 0;
            if ((index + 1) * m_palette.channels > m_palette.colors.size()) {
                throw DecodeError(info().path, "it is damaged: a pixel names a colour that its palette lacks.");
            }
            for (unsigned channel = 0; channel < m_palette.channels; ++channel) {
                const std::uint16_t color = m_palette.colors[index * m_palette.channels + channel];
                *target++ = static_cast<std::byte>(color);
                if (colorBytes == 2) {
                    *target++ = static_cast<std::byte>(color >> 8);
                }
            }
        }
    }

private:
    std::unique_ptr<Dataset> m_indexes;
    Palette m_palette;
};

} // namespace

std::unique_ptr<Dataset> withPalette(std::unique_ptr<Dataset> indexes, Palette palette) {
    DatasetInfo info = indexes->info();
    info.type = palette.type;
    info.storedBits = 0;
    info.declared.colorKeys.clear(); // Alpha stands for them.
    info.channels = colorChannels(palette.channels);
    return std::make_unique<PaletteDataset>(std::move(info), std::move(indexes), std::move(palette));
}

} // namespace warptally

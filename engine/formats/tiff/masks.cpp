#include "engine/formats/tiff/masks.h"

#include "engine/formats/tiff/tags.h"

#include <tiff.h>

#include <algorithm>

namespace warptally {
namespace {

class TiffMask final : public Dataset {
public:
    TiffMask(DatasetInfo description, std::unique_ptr<Dataset> band)
        : Dataset(std::move(description)), m_band(std::move(band)) {}

    std::uint64_t granule() const override { return m_band ? m_band->granule() : 1; }

    void read(std::uint64_t first, std::uint64_t count, std::byte* target) override {
        if (m_band) {
            m_band->read(first, count, target);
        } else {
            std::fill_n(target, count, std::byte{1});
        }
    }

private:
    std::unique_ptr<Dataset> m_band;
};

} // namespace

TiffMasks tiffMasksOf(const InputFile& file, const std::vector<TiffDirectory>& directories) {
    const auto keyOf = [](const TiffDirectory& directory) {
        return std::tuple(directory.original, directory.width, directory.height);
    };
    TiffMasks masks;
    std::map<decltype(keyOf({})), std::uint64_t> usable;
    TiffTags tags(file);
    for (std::uint64_t number = 1; number < directories.size(); ++number) {
        const TiffDirectory& mask = directories[number];
        if (!mask.mask) {
            continue;
        }
        tags.moveTo(mask.offset);
        const bool isBand = tags.value(TIFFTAG_SAMPLESPERPIXEL, 1) == 1 && tags.value(TIFFTAG_BITSPERSAMPLE, 1) <= 8;
        if (isBand) {
            usable.try_emplace(keyOf(mask), number);
        }
        if (!mask.reduced) {
            masks.unusable.insert(mask.original);
        }
    }
    for (std::uint64_t number = 0; !usable.empty() && number < directories.size(); ++number) {
        if (const auto found = usable.find(keyOf(directories[number]));
            found != usable.end() && !directories[number].mask) {
            masks.ofPicture[number] = found->second;
            masks.unusable.erase(number);
        }
    }
    return masks;
}

std::unique_ptr<Dataset> asTiffMask(const std::string& path, const TiffDirectory& picture,
                                    std::unique_ptr<Dataset> band) {
    DatasetInfo info = pictureInfo(path, "tiff", SampleType::U8, {ChannelRole::Unnamed}, picture.width, picture.height);
    if (band && (band->info().pixels != info.pixels || band->info().pixelBytes() != 1)) {
        throw DecodeError(path, "it is damaged: a mask band does not fit its picture.");
    }
    return std::make_unique<TiffMask>(std::move(info), std::move(band));
}

} // namespace warptally

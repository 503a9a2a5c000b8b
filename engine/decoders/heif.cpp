// HEIF and AVIF through libheif, at their stored depth. The primary picture is page 0.
#include "engine/core/parallel.h"
#include "engine/core/wording.h"
#include "engine/dataset/type_names.h"
#include "engine/decoders/decoder.h"

#include <libheif/heif.h>

namespace warptally {
namespace {

using HeifImage = std::unique_ptr<heif_image, void (*)(const heif_image*)>;

class HeifDecoder final : public Decoder {
public:
    explicit HeifDecoder(InputFile file) : m_file(std::move(file)), m_content(wholeContent(m_file)) {
        requireWholeBoxes();
        require(
            heif_context_read_from_memory_without_copy(m_context.get(), m_content.data(), m_content.size(), nullptr));
        m_ids.resize(static_cast<std::size_t>(heif_context_get_number_of_top_level_images(m_context.get())));
        heif_context_get_list_of_top_level_image_IDs(m_context.get(), m_ids.data(), static_cast<int>(m_ids.size()));
        heif_item_id primary = 0;
        require(heif_context_get_primary_image_ID(m_context.get(), &primary));
        std::erase(m_ids, primary);
        m_ids.insert(m_ids.begin(), primary);
    }

    DecoderListing list(const std::string& /*wanted*/) override {
        DecoderListing listing = DecoderListing::ofPictures(m_ids.size());
        if (m_hasMovie) {
            listing.notices.emplace_back("This file also has an animation. Only its still picture is counted.");
        }
        return listing;
    }

    /// Only decoding tells whether a picture is grey.
    Decoded open(const std::string& /*locator*/, std::uint64_t page, bool /*again*/) override {
        heif_image_handle* opened = nullptr;
        require(heif_context_get_image_handle(m_context.get(), m_ids.at(page), &opened));
        const std::unique_ptr<heif_image_handle, void (*)(const heif_image_handle*)> handle(opened,
                                                                                            heif_image_handle_release);
        const std::uint64_t promised = cappedProduct(static_cast<unsigned>(heif_image_handle_get_width(opened)),
                                                     static_cast<unsigned>(heif_image_handle_get_height(opened)));
        requireDecodable(m_file.path(), promised, 8);
        requirePlausible(m_file.path(), promised, m_file.size());
        allowWorkFor(3 * promised);
        heif_image* decoded = nullptr;
        require(heif_decode_image(opened, &decoded, heif_colorspace_undefined, heif_chroma_undefined, nullptr));
        m_image.reset(decoded);
        const heif_colorspace space = heif_image_get_colorspace(decoded);
        const bool isGray = space != heif_colorspace_RGB && heif_image_has_channel(decoded, heif_channel_Cb) == 0;
        m_planes = space == heif_colorspace_RGB
                       ? std::vector{planeOf(heif_channel_R), planeOf(heif_channel_G), planeOf(heif_channel_B)}
                   : isGray ? std::vector{planeOf(heif_channel_Y)}
                            : std::vector{planeOf(heif_channel_Y), planeOf(heif_channel_Cb), planeOf(heif_channel_Cr)};
        const Plane first = m_planes.front();
        DatasetInfo info =
            pictureInfo(m_file.path(), hasAt(m_content, 8, "avi") ? "avif" : "heif", integerTypeFor(first.bits, false),
                        isGray ? Channels{ChannelRole::Gray} : colorChannels(3), first.width, first.height);
        info.storedBits = first.bits % 8 == 0 ? 0 : first.bits;
        if (heif_image_has_channel(decoded, heif_channel_Alpha) != 0) {
            info.channels.emplace_back(ChannelRole::Alpha);
            m_planes.push_back(planeOf(heif_channel_Alpha));
            if (m_planes.back().bits > first.bits) {
                refuseFeature(m_file, format, "more bits of alpha than of colour");
            }
        }
        const std::optional<Matrix> matrix =
            space == heif_colorspace_RGB || isGray ? std::nullopt : std::optional(matrixOf(opened));
        return {info, {}, {}, [this, info, matrix](std::byte* pixels) {
                    parallelPieces(info.height, 16, [&](std::uint64_t top, std::uint64_t rows) {
                        info.type == SampleType::U8 ? gather<std::uint8_t>(info, matrix, top, top + rows, pixels)
                                                    : gather<std::uint16_t>(info, matrix, top, top + rows, pixels);
                    });
                }};
    }

private:
    static constexpr std::string_view format = "HEIF or AVIF";

    struct Plane {
        const std::uint8_t* data;
        std::uint64_t stride;
        std::uint64_t width;
        std::uint64_t height;
        unsigned bits;

        /// Chroma may have half the pixels each way. It is repeated.
        void expandRow(const DatasetInfo& info, std::uint64_t y, std::vector<float>& values) const {
            const auto* const row = reinterpret_cast<const std::byte*>(
                data + (height < info.height ? std::min(y / 2, height - 1) : y) * stride);
            const unsigned shift = width < info.width ? 1 : 0;
            values.resize(info.width);
            for (std::uint64_t x = 0; x < values.size(); ++x) {
                const std::uint64_t at = std::min(x >> shift, width - 1);
                values[x] = bits > 8 ? wordAt<std::uint16_t>(row, at) : wordAt<std::uint8_t>(row, at);
            }
        }
    };

    /// From Y, Cb and Cr to red, green and blue, as ITU-T H.273 defines it.
    struct Matrix {
        std::array<std::array<float, 3>, 3> weights;
        std::array<float, 3> zeros;
    };

    void require(const heif_error& error) const {
        if (error.code != heif_error_Ok) {
            refuseDamaged(m_file, format, trimmed(error.message));
        }
    }

    /// libheif passes over a cut that spares the picture that is asked for, and decodes what is left of one.
    void requireWholeBoxes() {
        for (std::uint64_t at = 0, size = 0; at < m_content.size(); at += size) {
            requireBytes(m_file, format, at, 8);
            size = bigAt(m_content, at, 4);
            size = size == 1 ? bigAt(m_content, at + 8, 8) : size == 0 ? m_content.size() - at : size;
            const std::string_view kind = std::string_view(m_content).substr(at + 4, 4);
            m_hasMovie |= kind == "moov";
            if (size < 8 || (size > m_content.size() - at && kind != "mdat" && kind != "meta" && kind != "moov")) {
                return; // Some phones append data of their own.
            }
            requireBytes(m_file, format, at, size);
        }
    }

    Plane planeOf(heif_channel channel) const {
        int stride = 0;
        const std::uint8_t* const data = heif_image_get_plane_readonly(m_image.get(), channel, &stride);
        const int width = heif_image_get_width(m_image.get(), channel);
        const int height = heif_image_get_height(m_image.get(), channel);
        const int bits = heif_image_get_bits_per_pixel_range(m_image.get(), channel);
        if (data == nullptr || width < 1 || height < 1 || bits < 1 || bits > 16) {
            refuseDamaged(m_file, format, "a plane of it is missing");
        }
        return {data, static_cast<std::uint64_t>(stride), static_cast<std::uint64_t>(width),
                static_cast<std::uint64_t>(height), static_cast<unsigned>(bits)};
    }

    Matrix matrixOf(const heif_image_handle* handle) const {
        heif_color_profile_nclx* profile = nullptr;
        if (heif_image_handle_get_nclx_color_profile(handle, &profile).code != heif_error_Ok) {
            heif_image_get_nclx_color_profile(m_image.get(), &profile);
        }
        const int kind = profile != nullptr ? static_cast<int>(profile->matrix_coefficients) : 6;
        const int primaries = profile != nullptr ? static_cast<int>(profile->color_primaries) : 1;
        const bool isFull = profile == nullptr || profile->full_range_flag != 0;
        heif_nclx_color_profile_free(profile);
        const auto unit = static_cast<float>(1U << m_planes[0].bits) / 256;
        const float luma = isFull ? 1 : (256 * unit - 1) / (219 * unit);
        const float chroma = isFull ? 1 : (256 * unit - 1) / (224 * unit);
        const float black = isFull ? 0 : 16 * unit;
        const std::array zeros{black, 128 * unit, 128 * unit};
        if (kind == 0) { // The planes are green, blue and red.
            return {{{{0, 0, luma}, {luma, 0, 0}, {0, luma, 0}}}, {black, black, black}};
        }
        if (kind == 8) { // YCgCo
            return {{{{luma, -chroma, chroma}, {luma, chroma, 0}, {luma, -chroma, -chroma}}}, zeros};
        }
        // 1 is BT.709, 4 is FCC, 7 is SMPTE 240M and 9 is BT.2020. 12 follows the primaries, and the rest are BT.601.
        if (kind > 9 && !(kind == 12 && (primaries == 1 || primaries == 9 || primaries == 12))) {
            refuseFeature(m_file, format,
                          "the colour matrix " + std::to_string(kind) + " with the primaries " +
                              std::to_string(primaries));
        }
        using Shares = std::pair<float, float>; // Of red and blue in luma.
        const auto [red, blue] = kind == 1 || (kind == 12 && primaries == 1)   ? Shares(0.2126F, 0.0722F)
                                 : kind == 9 || (kind == 12 && primaries == 9) ? Shares(0.2627F, 0.0593F)
                                 : kind == 12 && primaries == 12               ? Shares(0.2290F, 0.0793F)
                                 : kind == 7                                   ? Shares(0.212F, 0.087F)
                                 : kind == 4                                   ? Shares(0.30F, 0.11F)
                                                                               : Shares(0.299F, 0.114F);
        const float toRed = 2 * (1 - red) * chroma;
        const float toBlue = 2 * (1 - blue) * chroma;
        const float green = 1 - red - blue;
        return {{{{luma, 0, toRed}, {luma, -toBlue * blue / green, -toRed * red / green}, {luma, toBlue, 0}}}, zeros};
    }

    template <class Sample>
    void gather(const DatasetInfo& info, const std::optional<Matrix>& matrix, std::uint64_t top, std::uint64_t end,
                std::byte* pixels) const {
        const std::size_t channels = m_planes.size();
        const auto most = static_cast<float>(info.ceiling());
        std::vector<std::vector<float>> rows(channels);
        for (std::uint64_t y = top; y < end; ++y) {
            for (std::size_t channel = 0; channel < channels; ++channel) {
                m_planes[channel].expandRow(info, y, rows[channel]);
            }
            Sample* const target = reinterpret_cast<Sample*>(pixels) + y * info.width * channels;
            for (std::size_t channel = 0; channel < channels; ++channel) {
                const Matrix* const mixing = matrix && channel < 3 ? &*matrix : nullptr;
                for (std::uint64_t x = 0; x < info.width; ++x) {
                    float value = mixing != nullptr ? 0 : rows[channel][x];
                    for (std::size_t plane = 0; plane < 3 && mixing != nullptr; ++plane) {
                        value += mixing->weights[channel][plane] * (rows[plane][x] - mixing->zeros[plane]);
                    }
                    target[x * channels + channel] = static_cast<Sample>(std::clamp(value + 0.5F, 0.0F, most));
                }
            }
        }
    }

    InputFile m_file;
    std::string m_content;
    bool m_hasMovie = false;
    std::unique_ptr<heif_context, void (*)(heif_context*)> m_context{heif_context_alloc(), heif_context_free};
    std::vector<heif_item_id> m_ids;
    HeifImage m_image{nullptr, heif_image_release};
    std::vector<Plane> m_planes;
};

} // namespace

std::unique_ptr<Decoder> openDecoder(const InputFile& file) {
    return std::make_unique<HeifDecoder>(file);
}

} // namespace warptally

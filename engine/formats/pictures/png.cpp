// PNG through libpng, with no transformation that changes a value.
#include "engine/dataset/palette.h"
#include "engine/formats/format.h"
#include "engine/formats/pictures/decoder_guard.h"
#include "engine/io/file_bytes.h"

#include <png.h>

namespace warptally {
namespace {

class PngDecoder {
public:
    PngDecoder(const InputFile& file, const std::stop_token& stop)
        : m_file(file), m_guard(file, "PNG", stop),
          m_png(png_create_read_struct(PNG_LIBPNG_VER_STRING, &m_guard, onError, onWarning)),
          m_info(png_create_info_struct(m_png)) {
        if (m_info == nullptr) {
            throw std::bad_alloc();
        }
    }
    PngDecoder(const PngDecoder&) = delete;
    PngDecoder& operator=(const PngDecoder&) = delete;
    ~PngDecoder() { png_destroy_read_struct(&m_png, &m_info, nullptr); }

    std::unique_ptr<Dataset> decode(const FileSource& source) {
        m_guard.run([this] { readHeader(); });
        auto picture = std::make_unique<MemoryDataset>(describe());
        const bool hasPalette =
            png_get_color_type(m_png, m_info) == PNG_COLOR_TYPE_PALETTE && source.palette != PaletteUse::Index;
        const auto colored = [&](std::unique_ptr<Dataset> stored) {
            return hasPalette ? withPalette(std::move(stored), palette()) : std::move(stored);
        };
        readRows(*picture, [&](std::uint64_t rows) {
            source.glimpses.offer(static_cast<double>(rows) / static_cast<double>(picture->info().height),
                                  [&] { return colored(picture->topRows(rows)); });
        });
        if (m_animated) {
            picture->addNotice("This PNG is animated. Only its main picture is counted.");
        }
        return colored(std::move(picture));
    }

private:
    static void onError(png_structp png, const char* message) {
        static_cast<DecoderGuard*>(png_get_error_ptr(png))->fail(message);
    }

    /// libpng only warns of pixel data that outruns the header or fails its zlib checksum.
    static void onWarning(png_structp png, const char* message) {
        const std::string_view text = message;
        if (text.starts_with("IDAT") && text.find("Extra compressed data") == std::string_view::npos) {
            onError(png, message);
        }
    }

    static void onRead(png_structp png, png_bytep target, std::size_t size) {
        static_cast<DecoderGuard*>(png_get_io_ptr(png))->read(std::as_writable_bytes(std::span(target, size)), size);
    }

    static int onOtherChunk(png_structp png, png_unknown_chunkp chunk) {
        const std::string_view name(reinterpret_cast<const char*>(chunk->name), 4);
        *static_cast<bool*>(png_get_user_chunk_ptr(png)) |= name == "acTL";
        return (name[0] & 0x20) != 0 ? 1 : -1; // A capital first letter marks a chunk that a reader must understand.
    }

    void readHeader() {
        png_set_read_fn(m_png, &m_guard, onRead);
        png_set_user_limits(m_png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
        png_set_crc_action(m_png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
        // Profiles, gamma and text do not bear on the stored values, so libpng is not to interpret them.
        png_set_keep_unknown_chunks(m_png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
        png_set_keep_unknown_chunks(m_png, PNG_HANDLE_CHUNK_NEVER, reinterpret_cast<png_const_bytep>("acTL"), 1);
        png_set_keep_unknown_chunks(m_png, PNG_HANDLE_CHUNK_AS_DEFAULT, reinterpret_cast<png_const_bytep>("sBIT"), 1);
        png_set_read_user_chunk_fn(m_png, &m_animated, onOtherChunk);
        png_read_info(m_png, m_info);
    }

    Declared declared(int colorType) const {
        Declared declared;
        png_color_8p bits = nullptr;
        if (png_get_sBIT(m_png, m_info, &bits) != 0) {
            declared.significantBits =
                (colorType & PNG_COLOR_MASK_COLOR) != 0 ? std::max({bits->red, bits->green, bits->blue}) : bits->gray;
        }
        png_bytep alphas = nullptr;
        int count = 0;
        png_color_16p key = nullptr;
        if (png_get_tRNS(m_png, m_info, &alphas, &count, &key) == 0) {
            return declared;
        }
        if (colorType == PNG_COLOR_TYPE_PALETTE) {
            for (int index = 0; index < count; ++index) {
                declared.colorKeys.insert(declared.colorKeys.end(), alphas[index] == 0 ? 1 : 0, index);
            }
        } else {
            const auto samples = colorType == PNG_COLOR_TYPE_GRAY ? std::vector{key->gray}
                                                                  : std::vector{key->red, key->green, key->blue};
            declared.colorKeys.assign(samples.begin(), samples.end());
        }
        return declared;
    }

    DatasetInfo describe() const {
        const int colorType = png_get_color_type(m_png, m_info);
        const unsigned depth = png_get_bit_depth(m_png, m_info);
        Channels channels{colorType == PNG_COLOR_TYPE_PALETTE ? ChannelRole::Index : ChannelRole::Gray};
        if (png_get_channels(m_png, m_info) >= 3) {
            channels = colorChannels(3);
        }
        if ((colorType & PNG_COLOR_MASK_ALPHA) != 0) {
            channels.emplace_back(ChannelRole::Alpha);
        }
        DatasetInfo info = pictureInfo(m_file.path(), "png", depth == 16 ? SampleType::U16 : SampleType::U8, channels,
                                       png_get_image_width(m_png, m_info), png_get_image_height(m_png, m_info));
        info.storedBits = depth < 8 ? depth : 0;
        info.declared = declared(colorType);
        constexpr std::uint64_t deflateBestRatio = 1032;
        requireBytes(m_file, "PNG", 0, info.pixels / 8 / deflateBestRatio * depth * channels.size());
        return info;
    }

    void readRows(MemoryDataset& picture, const std::function<void(std::uint64_t)>& onRowsDone) {
        int passes = 0;
        m_guard.run([&] {
            png_set_packing(m_png); // A byte for each small sample, unscaled.
            png_set_swap(m_png);
            passes = png_set_interlace_handling(m_png);
            png_read_update_info(m_png, m_info);
        });
        for (int pass = 0; pass < passes; ++pass) {
            for (std::uint64_t y = 0; y < picture.info().height; ++y) {
                m_guard.run([&] { png_read_row(m_png, reinterpret_cast<png_bytep>(picture.row(y)), nullptr); });
                if (pass + 1 == passes && y % 16 == 15) {
                    onRowsDone(y + 1);
                }
            }
        }
        m_guard.run([this] { png_read_end(m_png, nullptr); });
    }

    Palette palette() const {
        png_colorp colors = nullptr;
        int colorCount = 0;
        png_get_PLTE(m_png, m_info, &colors, &colorCount);
        png_bytep alphas = nullptr;
        int alphaCount = 0;
        png_get_tRNS(m_png, m_info, &alphas, &alphaCount, nullptr);
        Palette result{SampleType::U8, alphaCount > 0 ? 4U : 3U, {}};
        for (int i = 0; i < colorCount; ++i) {
            result.colors.insert(result.colors.end(), {colors[i].red, colors[i].green, colors[i].blue});
            if (alphaCount > 0) {
                result.colors.push_back(i < alphaCount ? alphas[i] : 255);
            }
        }
        return result;
    }

    const InputFile& m_file;
    DecoderGuard m_guard;
    png_structp m_png;
    png_infop m_info;
    bool m_animated = false;
};

std::unique_ptr<Dataset> openPng(const InputFile& file, const FileSource& source, const std::stop_token& stop) {
    return PngDecoder(file, stop).decode(source);
}

} // namespace

Format pngFormat() {
    // Half the signature is enough to claim a file: the other half is there to catch damage.
    return {"PNG", Content::Picture, openSingle<openPng>, {".png"}, {"image/png"}, {"\x89PNG"}};
}

} // namespace warptally

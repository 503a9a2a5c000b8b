// JPEG XL through libjxl, at its stored depth and in its stored orientation. The frames of an animation are pages.
#include "engine/core/parallel.h"
#include "engine/dataset/type_names.h"
#include "engine/decoders/decoder.h"

#include <jxl/decode_cxx.h>
#include <jxl/thread_parallel_runner_cxx.h>
#include <jxl/version.h>

#include <cmath>

namespace warptally {
namespace {

constexpr std::string_view jpegXl = "JPEG XL";

class JpegXlDecoder final : public Decoder {
public:
    explicit JpegXlDecoder(InputFile file) : m_file(std::move(file)), m_content(wholeContent(m_file)) {}

    DecoderListing list(const std::string& /*wanted*/) override {
        start(JXL_DEC_FRAME);
        std::uint64_t frames = 0;
        while (next() != JXL_DEC_SUCCESS) {
            ++frames;
        }
        if (frames > 1) { // Only the decoding of the last frame shows whether the file is cut short.
            decodeFrame(
                frames - 1, m_basicInfo.num_color_channels,
                [](void*, std::size_t, std::size_t, std::size_t, const void*) {}, nullptr);
        }
        return DecoderListing::ofPictures(frames);
    }

    Decoded open(const std::string& /*locator*/, std::uint64_t page, bool /*again*/) override {
        start(0);
        const bool isFloating = m_basicInfo.exponent_bits_per_sample != 0;
        const unsigned bits = std::max(m_basicInfo.bits_per_sample, m_basicInfo.alpha_bits);
        if (!isFloating && bits > 22) { // libjxl works in f32.
            refuseFeature(m_file, jpegXl, "integers of more than 22 bits");
        }
        DatasetInfo info =
            pictureInfo(m_file.path(), "jxl", isFloating ? SampleType::F32 : integerTypeFor(bits, false),
                        m_basicInfo.num_color_channels == 1 ? Channels{ChannelRole::Gray} : colorChannels(3),
                        m_basicInfo.xsize, m_basicInfo.ysize);
        info.storedBits = isFloating || bits == 8 * bytesOf(info.type) ? 0 : bits;
        info.channels.insert(info.channels.end(), m_basicInfo.alpha_bits != 0 ? 1 : 0, ChannelRole::Alpha);
        if (m_basicInfo.num_extra_channels > (m_basicInfo.alpha_bits != 0 ? 1U : 0U)) {
            info.notices.emplace_back(
                "This picture has further channels, such as black or depth, which are not counted.");
        }
        return {info, {}, {}, [this, info, page](std::byte* pixels) { decode(info, page, pixels); }};
    }

private:
    struct Target {
        std::byte* pixels;
        std::uint64_t width;
        unsigned channels;
        unsigned sampleBytes;
        std::array<double, 4> ceilings; ///< Zero for floats.
    };

    void require(JxlDecoderStatus status) const {
        if (status == JXL_DEC_NEED_MORE_INPUT) {
            refuseCutShort(m_file, jpegXl);
        }
        if (status == JXL_DEC_ERROR) {
            refuseDamaged(m_file, jpegXl, "libjxl cannot decode it");
        }
    }

    JxlDecoderStatus next() {
        const JxlDecoderStatus status = JxlDecoderProcessInput(m_decoder.get());
        require(status);
        return status;
    }

    /// Reads as far as the basic info.
    void start(int events) {
        m_decoder = JxlDecoderMake(nullptr);
        require(JxlDecoderSubscribeEvents(m_decoder.get(), JXL_DEC_BASIC_INFO | events));
        require(JxlDecoderSetKeepOrientation(m_decoder.get(), JXL_TRUE));
        require(JxlDecoderSetParallelRunner(m_decoder.get(), JxlThreadParallelRunner, m_threads.get()));
        require(JxlDecoderSetInput(m_decoder.get(), reinterpret_cast<const std::uint8_t*>(m_content.data()),
                                   m_content.size()));
        next();
        require(JxlDecoderGetBasicInfo(m_decoder.get(), &m_basicInfo));
        requireDecodable(m_file.path(), std::uint64_t{m_basicInfo.xsize} * m_basicInfo.ysize, 4);
    }

    /// A lossy picture whose colours only an ICC profile describes would otherwise come in linear light.
    void preferSrgbToLinear() {
        JxlColorEncoding encoding{};
#if JPEGXL_MAJOR_VERSION == 0 && JPEGXL_MINOR_VERSION < 9
        const JxlDecoderStatus named =
            JxlDecoderGetColorAsEncodedProfile(m_decoder.get(), nullptr, JXL_COLOR_PROFILE_TARGET_ORIGINAL, &encoding);
#else
        const JxlDecoderStatus named =
            JxlDecoderGetColorAsEncodedProfile(m_decoder.get(), JXL_COLOR_PROFILE_TARGET_ORIGINAL, &encoding);
#endif
        if (named != JXL_DEC_SUCCESS && m_basicInfo.uses_original_profile == JXL_FALSE) {
            encoding = {};
            encoding.color_space = m_basicInfo.num_color_channels == 1 ? JXL_COLOR_SPACE_GRAY : JXL_COLOR_SPACE_RGB;
            encoding.white_point = JXL_WHITE_POINT_D65;
            encoding.primaries = JXL_PRIMARIES_SRGB;
            encoding.transfer_function = JXL_TRANSFER_FUNCTION_SRGB;
            require(JxlDecoderSetPreferredColorProfile(m_decoder.get(), &encoding));
        }
    }

    /// libjxl would stretch integers to fill their type, so they are asked for as fractions of their own ceiling.
    static void takeRow(void* opaque, std::size_t x, std::size_t y, std::size_t count, const void* fractions) {
        const Target& target = *static_cast<const Target*>(opaque);
        std::byte* const row = target.pixels + (y * target.width + x) * target.channels * target.sampleBytes;
        if (target.ceilings[0] == 0) {
            std::memcpy(row, fractions, count * target.channels * sizeof(float));
            return;
        }
        kernels::withWord(target.sampleBytes, [&]<class Word>(Word) {
            for (std::size_t i = 0, channel = 0; i < count * target.channels;
                 ++i, channel = channel + 1 == target.channels ? 0 : channel + 1) {
                const float fraction = static_cast<const float*>(fractions)[i];
                const auto value = static_cast<Word>(
                    std::lrint((fraction > 0 ? std::min(fraction, 1.0F) : 0) * target.ceilings[channel]));
                std::memcpy(row + i * sizeof value, &value, sizeof value);
            }
        });
    }

    void decode(const DatasetInfo& info, std::uint64_t page, std::byte* pixels) {
        Target target{pixels, info.width, info.channelCount(), bytesOf(info.type), {}};
        for (unsigned channel = 0; channel < info.channelCount() && !isFloat(info.type); ++channel) {
            target.ceilings.at(channel) = (1U << (channel < m_basicInfo.num_color_channels ? m_basicInfo.bits_per_sample
                                                                                           : m_basicInfo.alpha_bits)) -
                                          1;
        }
        decodeFrame(page, info.channelCount(), takeRow, &target);
    }

    void decodeFrame(std::uint64_t page, unsigned channels, JxlImageOutCallback take, void* opaque) {
        // A frame may be drawn over earlier ones, which are then decoded too.
        allowWorkFor(cappedProduct(std::uint64_t{8} * m_basicInfo.xsize * m_basicInfo.ysize, page + 1));
        start(JXL_DEC_COLOR_ENCODING | JXL_DEC_FULL_IMAGE);
        JxlDecoderSkipFrames(m_decoder.get(), page);
        const JxlPixelFormat format{channels, JXL_TYPE_FLOAT, JXL_NATIVE_ENDIAN, 0};
        for (JxlDecoderStatus event = next(); event != JXL_DEC_FULL_IMAGE; event = next()) {
            if (event == JXL_DEC_COLOR_ENCODING) {
                preferSrgbToLinear();
            } else if (event == JXL_DEC_NEED_IMAGE_OUT_BUFFER) {
                require(JxlDecoderSetImageOutCallback(m_decoder.get(), &format, take, opaque));
            } else {
                require(JXL_DEC_ERROR);
            }
        }
    }

    InputFile m_file;
    std::string m_content;
    JxlThreadParallelRunnerPtr m_threads = JxlThreadParallelRunnerMake(nullptr, std::min(workerCount(), 16U));
    JxlDecoderPtr m_decoder;
    JxlBasicInfo m_basicInfo{};
};

} // namespace

std::unique_ptr<Decoder> openDecoder(const InputFile& file) {
    return std::make_unique<JpegXlDecoder>(file);
}

} // namespace warptally

// JPEG 2000 through OpenJPEG, at its stored depth.
#include "engine/core/parallel.h"
#include "engine/core/wording.h"
#include "engine/dataset/type_names.h"
#include "engine/decoders/decoder.h"

#include <openjpeg.h>

namespace warptally {
namespace {

constexpr std::string_view jpeg2000 = "JPEG 2000";

class Jpeg2000Decoder final : public Decoder {
public:
    explicit Jpeg2000Decoder(InputFile file) : m_file(std::move(file)) {}

    DecoderListing list(const std::string& /*wanted*/) override { return DecoderListing::ofPictures(1); }

    /// Only decoding applies a palette, and says which component is alpha.
    Decoded open(const std::string& /*locator*/, std::uint64_t /*page*/, bool /*again*/) override {
        decode();
        const std::span<const opj_image_comp_t> components(m_image->comps, m_image->numcomps);
        requireChannels(m_file, jpeg2000, components.size());
        const bool anySigned = std::ranges::count(components, 0U, &opj_image_comp_t::sgnd) != std::ssize(components);
        unsigned bits = 0;
        std::uint64_t width = 0;
        std::uint64_t height = 0;
        for (const opj_image_comp_t& component : components) {
            require(component.data != nullptr && component.w != 0 && component.h != 0);
            bits = std::max(bits, component.prec + (anySigned && component.sgnd == 0 ? 1 : 0));
            width = std::max<std::uint64_t>(width, component.w);
            height = std::max<std::uint64_t>(height, component.h);
        }
        DatasetInfo info =
            pictureInfo(m_file.path(), "jp2", integerTypeFor(bits, anySigned), channels(), width, height);
        info.storedBits = bits == 8 * bytesOf(info.type) ? 0 : bits;
        if (std::ranges::any_of(components,
                                [&](const opj_image_comp_t& each) { return each.w != width || each.h != height; })) {
            info.notices.emplace_back(
                "Some channels are subsampled. Each of their samples is counted once for every pixel that it covers.");
        }
        return {info, {}, {}, [this, info](std::byte* pixels) { gather(info, pixels); }};
    }

private:
    void require(bool holds) const {
        if (!holds) {
            refuseDamaged(m_file, jpeg2000, m_cause.empty() ? "OpenJPEG cannot decode it" : m_cause);
        }
    }

    /// OpenJPEG leaves the tiles after a cut empty, and at most warns.
    void requireEnd(bool isBare) const {
        std::uint64_t end = m_file.size();
        for (std::uint64_t at = 0, size = 0; !isBare; at += size) {
            const std::string box = bytesAt(m_file, at, 16);
            size = bigAt(box, 0, 4);
            size = size == 1 ? bigAt(box, 8, 8) : size == 0 ? m_file.size() - at : size;
            requireBytes(m_file, jpeg2000, at, std::max<std::uint64_t>(size, 8));
            end = at + size;
            require(size >= 8);
            if (hasAt(box, 4, "jp2c")) {
                break;
            }
        }
        constexpr std::uint64_t mostPadding = 8;
        if (bytesAt(m_file, end - std::min(end, mostPadding), std::min(end, mostPadding)).find("\xff\xd9") ==
            std::string::npos) {
            refuseCutShort(m_file, jpeg2000);
        }
    }

    void decode() {
        const bool isBare = bytesAt(m_file, 0, 1) == "\xff";
        requireEnd(isBare);
        const std::unique_ptr<opj_codec_t, void (*)(opj_codec_t*)> codec(
            opj_create_decompress(isBare ? OPJ_CODEC_J2K : OPJ_CODEC_JP2), opj_destroy_codec);
        const std::unique_ptr<opj_stream_t, void (*)(opj_stream_t*)> stream(
            opj_stream_create_default_file_stream(m_file.handle().alias().c_str(), OPJ_TRUE), opj_stream_destroy);
        require(codec && stream);
        opj_set_error_handler(
            codec.get(),
            [](const char* text, void* cause) {
                auto& first = *static_cast<std::string*>(cause);
                first = first.empty() ? trimmed(text) : first;
            },
            &m_cause);
        opj_dparameters_t parameters{};
        opj_set_default_decoder_parameters(&parameters);
        require(opj_setup_decoder(codec.get(), &parameters) != 0);
        opj_codec_set_threads(codec.get(), static_cast<int>(std::min(workerCount(), 16U)));
        opj_image_t* image = nullptr;
        const bool hasHeader = opj_read_header(stream.get(), codec.get(), &image) != 0;
        m_image.reset(image);
        require(hasHeader);
        const std::uint64_t samples =
            cappedProduct(std::uint64_t{image->x1 - image->x0} * (image->y1 - image->y0), image->numcomps);
        requireDecodable(m_file.path(), samples, 4);
        requirePlausible(m_file.path(), 4 * samples, m_file.size());
        allowWorkFor(samples + m_file.size());
        require(opj_decode(codec.get(), stream.get(), image) != 0 &&
                opj_end_decompress(codec.get(), stream.get()) != 0);
    }

    Channels channels() const {
        const unsigned count = m_image->numcomps;
        const bool hasAlpha = count > 1 && m_image->comps[count - 1].alpha != 0;
        const unsigned colors = count - (hasAlpha ? 1 : 0);
        const OPJ_COLOR_SPACE space = m_image->color_space;
        const bool isYcc = space == OPJ_CLRSPC_SYCC || space == OPJ_CLRSPC_EYCC ||
                           (count == 3 && m_image->comps[1].dx != m_image->comps[0].dx);
        Channels named = colors == 1            ? Channels{ChannelRole::Gray}
                         : colors == 3 && isYcc ? Channels{Channel("Y"), Channel("Cb"), Channel("Cr")}
                         : colors == 3 && space != OPJ_CLRSPC_GRAY ? colorChannels(3)
                         : colors == 4 && space == OPJ_CLRSPC_CMYK ? cmykChannels()
                                                                   : numberedChannels(colors);
        named.insert(named.end(), hasAlpha ? 1 : 0, ChannelRole::Alpha);
        return named;
    }

    void gather(const DatasetInfo& info, std::byte* pixels) const {
        const std::span<const opj_image_comp_t> components(m_image->comps, m_image->numcomps);
        const unsigned finestAcross = std::ranges::min(components, {}, &opj_image_comp_t::dx).dx;
        const unsigned finestDown = std::ranges::min(components, {}, &opj_image_comp_t::dy).dy;
        kernels::withWord(bytesOf(info.type), [&]<class Word>(Word) {
            for (unsigned channel = 0; channel < info.channelCount(); ++channel) {
                const opj_image_comp_t& component = m_image->comps[channel];
                const bool isWhole = component.w == info.width;
                Word* target = reinterpret_cast<Word*>(pixels) + channel;
                for (std::uint64_t y = 0; y < info.height; ++y) {
                    const OPJ_INT32* const row =
                        component.data +
                        std::min<std::uint64_t>(y * finestDown / component.dy, component.h - 1) * component.w;
                    for (std::uint64_t x = 0; x < info.width; ++x, target += m_image->numcomps) {
                        *target = static_cast<Word>(
                            row[isWhole ? x
                                        : std::min<std::uint64_t>(x * finestAcross / component.dx, component.w - 1)]);
                    }
                }
            }
        });
    }

    InputFile m_file;
    std::string m_cause;
    std::unique_ptr<opj_image_t, void (*)(opj_image_t*)> m_image{nullptr, opj_image_destroy};
};

} // namespace

std::unique_ptr<Decoder> openDecoder(const InputFile& file) {
    return std::make_unique<Jpeg2000Decoder>(file);
}

} // namespace warptally

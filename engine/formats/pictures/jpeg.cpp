// JPEG through libjpeg. It would paint over damage and carry on, so here its warnings are failures.
#include "engine/formats/format.h"
#include "engine/formats/pictures/decoder_guard.h"
#include "engine/formats/pictures/jpeg_metadata.h"
#include "engine/io/file_bytes.h"

#include <cstdio> // jpeglib.h needs it first.

#include <jpeglib.h>

#include <jerror.h> // Its codes depend on jpeglib.h.

namespace warptally {
namespace {

class JpegDecoder {
public:
    JpegDecoder(const InputFile& file, const std::stop_token& stop) : m_file(file), m_guard(file, "JPEG", stop) {
        m_jpeg.client_data = this;
        m_jpeg.err = jpeg_std_error(&m_errors);
        m_errors.error_exit = onError;
        m_errors.emit_message = onMessage;
        m_source.init_source = [](j_decompress_ptr) {};
        m_source.term_source = [](j_decompress_ptr) {};
        m_source.fill_input_buffer = onEmpty;
        m_source.skip_input_data = onSkip;
        m_source.resync_to_restart = jpeg_resync_to_restart;
    }
    JpegDecoder(const JpegDecoder&) = delete;
    JpegDecoder& operator=(const JpegDecoder&) = delete;
    ~JpegDecoder() { jpeg_destroy_decompress(&m_jpeg); }

    std::unique_ptr<Dataset> decode(const Glimpses& glimpses) {
        m_guard.run([this] {
            jpeg_create_decompress(&m_jpeg);
            m_jpeg.src = &m_source;
            jpeg_save_markers(&m_jpeg, JPEG_APP0 + 1, 0xffff);
            jpeg_save_markers(&m_jpeg, JPEG_APP0 + 2, 0xffff);
            jpeg_read_header(&m_jpeg, TRUE);
        });
        const std::optional<std::uint64_t> pictures = fromMarkers(picturesInIndex);
        // Huffman codes take at least a bit for each block of 8 × 8 samples, which cover at most 256 pixels.
        requireBytes(m_file, "JPEG", 0,
                     m_jpeg.arith_code != 0 ? 0 : std::uint64_t{m_jpeg.image_width} * m_jpeg.image_height / 256 / 8);
        auto picture = std::make_unique<MemoryDataset>(pictureInfo(
            m_file.path(), "jpeg", SampleType::U8, channelNames(), m_jpeg.image_width, m_jpeg.image_height));
        picture->mutableInfo().declared.orientation = fromMarkers(orientationInExif).value_or(1);
        m_inPixels = true;
        m_guard.run([this] { jpeg_start_decompress(&m_jpeg); });
        for (const JDIMENSION& done = m_jpeg.output_scanline; done < m_jpeg.output_height;) {
            auto* row = reinterpret_cast<JSAMPROW>(picture->row(done));
            m_guard.run([&] { jpeg_read_scanlines(&m_jpeg, &row, 1); });
            glimpses.offer(static_cast<double>(done) / m_jpeg.output_height, [&] { return picture->topRows(done); });
        }
        m_guard.run([this] { jpeg_finish_decompress(&m_jpeg); });
        if (m_jpeg.out_color_space == JCS_CMYK && m_jpeg.saw_Adobe_marker != 0) {
            picture->addNotice("This JPEG stores its inks as Adobe does, where 255 is no ink. They are counted so.");
        }
        if (m_strayBytes) {
            picture->addNotice("This JPEG has stray bytes after its pixel data. Some cameras write them, but they can "
                               "also mean damage: check the preview.");
        }
        if (pictures > 1U) {
            picture->addNotice(
                "This JPEG lists " + std::to_string(*pictures) +
                " pictures, such as the views of a stereo pair or a gain map. Only the first is counted.");
        } else if (!pictures && jpegFollows(m_file, m_guard.position() - m_source.bytes_in_buffer)) {
            picture->addNotice("Another picture follows the first in this JPEG. Only the first is counted.");
        }
        return picture;
    }

private:
    template <class Fact>
    std::optional<Fact> fromMarkers(std::optional<Fact> (*factIn)(std::string_view)) const {
        for (jpeg_saved_marker_ptr marker = m_jpeg.marker_list; marker != nullptr; marker = marker->next) {
            if (const auto fact = factIn({reinterpret_cast<const char*>(marker->data), marker->data_length})) {
                return fact;
            }
        }
        return std::nullopt;
    }

    template <class Jpeg>
    static JpegDecoder& of(Jpeg* jpeg) {
        return *static_cast<JpegDecoder*>(jpeg->client_data);
    }

    static void onError(j_common_ptr jpeg) {
        std::array<char, JMSG_LENGTH_MAX> message{};
        jpeg->err->format_message(jpeg, message.data());
        of(jpeg).m_guard.fail(message.data());
    }

    static void onMessage(j_common_ptr jpeg, int level) {
        const int code = jpeg->err->msg_code;
        if (level >= 0 || code == JWRN_JFIF_MAJOR || code == JWRN_NOT_SEQUENTIAL) {
            return; // Tracing, or a header field that decoding does not use.
        }
        if (code == JWRN_EXTRANEOUS_DATA) {
            of(jpeg).m_strayBytes |= of(jpeg).m_inPixels;
        } else {
            onError(jpeg);
        }
    }

    static boolean onEmpty(j_decompress_ptr jpeg) {
        JpegDecoder& self = of(jpeg);
        self.m_source.bytes_in_buffer = self.m_guard.read(self.m_buffer, 1);
        self.m_source.next_input_byte = reinterpret_cast<const JOCTET*>(self.m_buffer.data());
        return TRUE;
    }

    static void onSkip(j_decompress_ptr jpeg, long wanted) {
        const auto bytes = static_cast<std::size_t>(std::max(wanted, 0L));
        const std::size_t buffered = std::min(bytes, jpeg->src->bytes_in_buffer);
        jpeg->src->next_input_byte += buffered;
        jpeg->src->bytes_in_buffer -= buffered;
        of(jpeg).m_guard.skip(bytes - buffered);
    }

    Channels channelNames() const {
        switch (m_jpeg.out_color_space) {
        case JCS_GRAYSCALE:
            return {ChannelRole::Gray};
        case JCS_RGB:
            return colorChannels(3);
        case JCS_CMYK:
            return cmykChannels();
        default:
            refuseFeature(m_file, "JPEG", "colour other than grey, RGB and CMYK");
        }
    }

    const InputFile& m_file;
    DecoderGuard m_guard;
    jpeg_decompress_struct m_jpeg{};
    jpeg_error_mgr m_errors{};
    jpeg_source_mgr m_source{};
    std::vector<std::byte> m_buffer = std::vector<std::byte>(16 << 10);
    bool m_inPixels = false;
    bool m_strayBytes = false;
};

std::unique_ptr<Dataset> openJpeg(const InputFile& file, const FileSource& source, const std::stop_token& stop) {
    return JpegDecoder(file, stop).decode(source.glimpses);
}

} // namespace

Format jpegFormat() {
    return {"JPEG", Content::Picture, openSingle<openJpeg>, {".jpg", ".jpeg"}, {"image/jpeg"}, {"\xff\xd8\xff"}};
}

} // namespace warptally

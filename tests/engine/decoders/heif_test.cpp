#include "tests/support/damage.h"
#include "tests/support/opening.h"

#include <libheif/heif.h>

namespace warptally::tests {

class HeifTest : public QObject {
    Q_OBJECT

    /// Flat planes of luma and, unless it is grey, of chroma. Empty where there is no encoder.
    static std::string flat(heif_compression_format codec, int bits, const std::vector<int>& values,
                            heif_matrix_coefficients matrix, bool isFull,
                            heif_color_primaries primaries = heif_color_primaries_ITU_R_BT_709_5) {
        const std::unique_ptr<heif_context, void (*)(heif_context*)> context(heif_context_alloc(), heif_context_free);
        heif_encoder* encoder = nullptr;
        if (heif_context_get_encoder_for_format(context.get(), codec, &encoder).code != heif_error_Ok) {
            return {};
        }
        heif_encoder_set_lossless(encoder, 1);
        heif_encoder_set_lossy_quality(encoder, 100);
        const bool isGray = values.size() == 1;
        heif_image* image = nullptr;
        heif_image_create(64, 64, isGray ? heif_colorspace_monochrome : heif_colorspace_YCbCr,
                          isGray ? heif_chroma_monochrome : heif_chroma_420, &image);
        for (std::size_t plane = 0; plane < values.size(); ++plane) {
            const int side = plane == 0 ? 64 : 32;
            int stride = 0;
            heif_image_add_plane(image, static_cast<heif_channel>(plane), side, side, bits);
            std::uint8_t* const data = heif_image_get_plane(image, static_cast<heif_channel>(plane), &stride);
            for (int at = 0; at < stride * side; ++at) {
                data[at] = static_cast<std::uint8_t>(values[plane] >> (bits > 8 ? at % 2 * 8 : 0));
            }
        }
        heif_color_profile_nclx* const profile = heif_nclx_color_profile_alloc();
        profile->matrix_coefficients = matrix;
        profile->color_primaries = primaries;
        profile->full_range_flag = isFull ? 1 : 0;
        heif_image_set_nclx_color_profile(image, profile);
        heif_encoding_options* const options = heif_encoding_options_alloc();
        options->output_nclx_profile = profile;
        options->macOS_compatibility_workaround_no_nclx_profile = 0;
        heif_context_encode_image(context.get(), image, encoder, options, nullptr);
        const std::string path = fileWith("made", "").path;
        heif_context_write_to_file(context.get(), path.c_str());
        heif_encoding_options_free(options);
        heif_nclx_color_profile_free(profile);
        heif_image_release(image);
        heif_encoder_release(encoder);
        return textOf(path);
    }

    static Numbers firstPixelOf(const std::string& content) {
        const FileSource file = fileWith("picture", content);
        Numbers numbers = numbersOf(file);
        numbers.resize(openSource(file)->info().channelCount());
        return numbers;
    }

private slots:
    void lumaAndChromaBecomeColours_data() {
        QTest::addColumn<int>("codec");
        QTest::newRow("HEIC") << static_cast<int>(heif_compression_HEVC);
        QTest::newRow("AVIF") << static_cast<int>(heif_compression_AV1);
    }

    /// By the equations of BT.601 in full range.
    void lumaAndChromaBecomeColours() {
        QFETCH(const int, codec);
        const std::string content = flat(static_cast<heif_compression_format>(codec), 8, {100, 128, 138},
                                         heif_matrix_coefficients_ITU_R_BT_601_6, true);
        if (content.empty()) {
            QSKIP("libheif has no encoder for it.");
        }
        QCOMPARE(firstPixelOf(content), (Numbers{114, 93, 100}));
        QCOMPARE(faultUnderDamage("a.heic", content, {3}), "");
    }

    void theStoredDepthIsKept() {
        const std::string gray = flat(heif_compression_HEVC, 10, {1001}, heif_matrix_coefficients_ITU_R_BT_601_6, true);
        if (gray.empty()) {
            QSKIP("libheif has no encoder for HEIC.");
        }
        QCOMPARE(firstPixelOf(gray), Numbers{1001});
        QCOMPARE(openSource(fileWith("a", gray))->info().storedBits, 10U);
        // By the equations of BT.709 in the range of video, blue is 723.4.
        const std::string video =
            flat(heif_compression_HEVC, 10, {502, 612, 512}, heif_matrix_coefficients_ITU_R_BT_709_5, false);
        QVERIFY(std::abs(firstPixelOf(video).at(2) - 723.4) < 1);
    }

    /// Older releases of libheif convert it themselves. The weights of BT.601 would give 114, 93 and 100.
    void aMatrixThatFollowsRarePrimariesIsRightOrRefused() {
        const std::string content = flat(heif_compression_HEVC, 8, {100, 128, 138},
                                         heif_matrix_coefficients_chromaticity_derived_non_constant_luminance, true,
                                         heif_color_primaries_generic_film);
        if (content.empty()) {
            QSKIP("libheif has no encoder for HEIC.");
        }
        if (!refusalOf(fileWith("picture", content)).contains("the colour matrix 12")) {
            QCOMPARE(firstPixelOf(content), (Numbers{115, 94, 100}));
        }
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(heif, HeifTest)
#include "heif_test.moc"

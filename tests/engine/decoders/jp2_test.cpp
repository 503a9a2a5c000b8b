#include "tests/support/damage.h"
#include "tests/support/opening.h"

#include <openjpeg.h>

namespace warptally::tests {

class Jp2Test : public QObject {
    Q_OBJECT

    /// One row of signed 12-bit samples. A second channel has a sample for every `step` pixels.
    static std::string jpeg2000Of(OPJ_CODEC_FORMAT format, const std::vector<std::vector<int>>& channels,
                                  unsigned step = 1) {
        std::vector<opj_image_cmptparm_t> components(channels.size());
        for (std::size_t i = 0; i < channels.size(); ++i) {
            components[i].dy = components[i].h = components[i].sgnd = 1;
            components[i].dx = i == 0 ? 1 : step;
            components[i].w = static_cast<OPJ_UINT32>(channels[i].size());
            components[i].prec = 12;
        }
        opj_image_t* const image = opj_image_create(channels.size(), components.data(), OPJ_CLRSPC_GRAY);
        image->x1 = components[0].w;
        image->y1 = 1;
        for (std::size_t i = 0; i < channels.size(); ++i) {
            std::ranges::copy(channels[i], image->comps[i].data);
        }
        opj_cparameters_t parameters;
        opj_set_default_encoder_parameters(&parameters);
        parameters.numresolution = parameters.tile_size_on = 1;
        parameters.cp_tdx = parameters.cp_tdy = 2 * static_cast<int>(step);
        const std::string path = fileWith("made", "").path;
        opj_codec_t* const codec = opj_create_compress(format);
        opj_stream_t* const stream = opj_stream_create_default_file_stream(path.c_str(), OPJ_FALSE);
        opj_setup_encoder(codec, &parameters, image);
        opj_start_compress(codec, image, stream);
        opj_encode(codec, stream);
        opj_end_compress(codec, stream);
        opj_stream_destroy(stream);
        opj_destroy_codec(codec);
        opj_image_destroy(image);
        return textOf(path);
    }

private slots:
    void theStoredDepthIsKept() {
        for (const OPJ_CODEC_FORMAT format : {OPJ_CODEC_JP2, OPJ_CODEC_J2K}) {
            const std::string content = jpeg2000Of(format, {{-2048, 0, 5, 2047}});
            VERIFY_NUMBERS(fileWith("picture", content), -2048, 0, 5, 2047);
            QCOMPARE(openSource(fileWith("picture", content))->info().storedBits, 12U);
            VERIFY_CONTAINS(refusalOf(fileWith("picture", content.substr(0, content.rfind("\xff\x90")))), "cut short");
            QCOMPARE(faultUnderDamage("a.jp2", content, {4}), "");
        }
    }

    void aSubsampledSampleCoversItsOwnPixels() {
        const std::string content = jpeg2000Of(OPJ_CODEC_J2K, {{1, 2, 3, 4, 5}, {70, 80}}, 4);
        VERIFY_NUMBERS(fileWith("picture", content), 1, 70, 2, 70, 3, 70, 4, 70, 5, 80);
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(jp2, Jp2Test)
#include "jp2_test.moc"

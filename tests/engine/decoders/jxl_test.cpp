#include "tests/support/damage.h"
#include "tests/support/opening.h"

#include <jxl/encode_cxx.h>

namespace warptally::tests {

class JxlTest : public QObject {
    Q_OBJECT

    /// A grey row for each frame, without loss. With 32 bits it has floats.
    static std::string jxlOf(unsigned bits, const std::vector<Numbers>& frames) {
        const JxlEncoderPtr encoder = JxlEncoderMake(nullptr);
        JxlBasicInfo facts;
        JxlEncoderInitBasicInfo(&facts);
        facts.xsize = static_cast<std::uint32_t>(frames[0].size());
        facts.ysize = facts.num_color_channels = 1;
        facts.bits_per_sample = bits;
        facts.exponent_bits_per_sample = bits == 32 ? 8 : 0;
        facts.uses_original_profile = JXL_TRUE;
        facts.have_animation = frames.size() > 1 ? JXL_TRUE : JXL_FALSE;
        JxlEncoderSetCodestreamLevel(encoder.get(), 10);
        JxlEncoderSetBasicInfo(encoder.get(), &facts);
        JxlColorEncoding gray;
        JxlColorEncodingSetToSRGB(&gray, JXL_TRUE);
        JxlEncoderSetColorEncoding(encoder.get(), &gray);
        JxlEncoderFrameSettings* const settings = JxlEncoderFrameSettingsCreate(encoder.get(), nullptr);
        JxlEncoderSetFrameLossless(settings, JXL_TRUE);
        JxlFrameHeader header;
        JxlEncoderInitFrameHeader(&header);
        header.duration = frames.size() > 1 ? 1 : 0;
        JxlEncoderSetFrameHeader(settings, &header);
        for (const Numbers& frame : frames) {
            std::vector<float> fractions;
            for (const double value : frame) {
                fractions.push_back(static_cast<float>(bits == 32 ? value : value / ((1 << bits) - 1)));
            }
            const JxlPixelFormat format{1, JXL_TYPE_FLOAT, JXL_NATIVE_ENDIAN, 0};
            JxlEncoderAddImageFrame(settings, &format, fractions.data(), fractions.size() * sizeof(float));
        }
        JxlEncoderCloseInput(encoder.get());
        std::string content(1 << 16, '\0');
        auto* next = reinterpret_cast<std::uint8_t*>(content.data());
        std::size_t room = content.size();
        JxlEncoderProcessOutput(encoder.get(), &next, &room);
        return content.substr(0, content.size() - room);
    }

private slots:
    void theStoredDepthIsKept() {
        VERIFY_NUMBERS(fileWith("a.jxl", jxlOf(12, {{0, 1, 2047, 4095}})), 0, 1, 2047, 4095);
        VERIFY_NUMBERS(fileWith("a.jxl", jxlOf(16, {{1, 65534}})), 1, 65534);
        VERIFY_NUMBERS(fileWith("a.jxl", jxlOf(32, {{0.25, 1.5}})), 0.25, 1.5);
    }

    void framesArePages() {
        const std::string content = jxlOf(8, {{1, 2}, {3, 4}});
        VERIFY_NUMBERS(fileWith("a.jxl", content, {.path = {}, .selection = {.page = 1}}), 3, 4);
        VERIFY_NUMBERS(fileWith("a.jxl", content, {.path = {}, .selection = {.allPages = true}}), 1, 2, 3, 4);
        VERIFY_CONTAINS(refusalOf(fileWith("a.jxl", content.substr(0, content.size() - 1))), "cut short");
        QCOMPARE(faultUnderDamage("a.jxl", content, {8}), "");
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(jxl, JxlTest)
#include "jxl_test.moc"

#include "tests/support/opening.h"

#include <FLAC/stream_encoder.h>

namespace warptally::tests {

class FlacTest : public QObject {
    Q_OBJECT

    static constexpr unsigned channels = 2;
    static constexpr std::size_t md5Offset = 26;

    /// Noise over the whole range of the depth.
    static std::vector<FLAC__int32> noise(unsigned bits) {
        std::vector<FLAC__int32> samples(6000);
        std::memcpy(samples.data(), randomBytes(4 * samples.size()).data(), 4 * samples.size());
        for (FLAC__int32& sample : samples) {
            sample >>= 32 - bits;
        }
        return samples;
    }

    /// In frames of 1,000 samples.
    static std::string flac(unsigned bits, const std::vector<FLAC__int32>& samples) {
        const std::string path = fileWith("made", "").path;
        FLAC__StreamEncoder* const encoder = FLAC__stream_encoder_new();
        FLAC__stream_encoder_set_streamable_subset(encoder, 0);
        FLAC__stream_encoder_set_channels(encoder, channels);
        FLAC__stream_encoder_set_bits_per_sample(encoder, bits);
        FLAC__stream_encoder_set_blocksize(encoder, 1000);
        FLAC__stream_encoder_init_file(encoder, path.c_str(), nullptr, nullptr);
        FLAC__stream_encoder_process_interleaved(encoder, samples.data(),
                                                 static_cast<unsigned>(samples.size()) / channels);
        FLAC__stream_encoder_finish(encoder);
        FLAC__stream_encoder_delete(encoder);
        return textOf(path);
    }

private slots:
    void everyDepthGivesItsIntegers() {
        for (unsigned bits = 4; bits <= FLAC__REFERENCE_CODEC_MAX_BITS_PER_SAMPLE; ++bits) {
            const std::vector<FLAC__int32> samples = noise(bits);
            const FileSource file = fileWith("a", flac(bits, samples));
            QCOMPARE(numbersOf(file), Numbers(samples.begin(), samples.end()));
            QCOMPARE(openSource(file)->info().bitsPerSample(), bits);
            QVERIFY(bits % 8 != 4 || readsInAnyOrder(file));
        }
    }

    void checksumsAreVerified() {
        std::string content = flac(20, noise(20));
        content[md5Offset] ^= 1;
        VERIFY_CONTAINS(refusalOf(fileWith("a", content)), "MD5");
        content[1000] ^= 1;
        VERIFY_CONTAINS(refusalOf(fileWith("a", content)), "CRC");
    }

    void aLostFrameIsNotSilence() {
        const std::vector<FLAC__int32> samples = noise(12);
        const auto endOfFrame = [&](int frame) {
            return flac(12, {samples.begin(), samples.begin() + frame * 1000 * channels}).size();
        };
        std::string content = flac(12, samples).replace(md5Offset, 16, 16, '\0');
        QCOMPARE(refusalOf(fileWith("a", content)), "");
        QVERIFY(!refusalOf(fileWith("a", content.erase(endOfFrame(1), endOfFrame(2) - endOfFrame(1)))).isEmpty());
    }

    void onlyTagsPassUnreported() {
        std::string content = flac(16, noise(16));
        const std::string tag = "TAG" + std::string(125, ' ');
        QCOMPARE(noticesOf(fileWith("a.flac", "ID3" + packed({3, 0, 0, 0, 0, 0, 1, 0}, 1) + content + tag)), "");
        VERIFY_CONTAINS(noticesOf(fileWith("a", content + "12345")), "not counted: 5 bytes");
        const FileSource twice = fileWith("a", content + content);
        QVERIFY(refusalOf(twice).contains("several streams") || noticesOf(twice).contains("not counted"));
        content.replace(22, 4, 4, '\0'); // With no length, as from a pipe.
        QCOMPARE(numbersOf(fileWith("a", content + tag)).size(), 6000U);
        QVERIFY(!refusalOf(fileWith("a", content.substr(0, content.size() - 9))).isEmpty());
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(flac, FlacTest)
#include "flac_test.moc"

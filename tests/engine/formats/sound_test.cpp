#include "tests/support/opening.h"

#include <sndfile.h>

#include <filesystem>

namespace warptally::tests {

class SoundTest : public QObject {
    Q_OBJECT

    /// The samples fill the top of 32 bits, as libsndfile takes them.
    static std::string sound(int format, const std::vector<int>& samples) {
        const std::string path = fileWith("sound", "").path;
        SF_INFO facts{0, 8000, 2, format, 0, 0};
        SNDFILE* const file = sf_open(path.c_str(), SFM_WRITE, &facts);
        sf_write_int(file, samples.data(), std::ssize(samples));
        sf_close(file);
        return textOf(path);
    }

private slots:
    void integersAreAsStored() {
        for (const int container : {SF_FORMAT_WAV, SF_FORMAT_RF64, SF_FORMAT_W64, SF_FORMAT_AIFF, SF_FORMAT_FLAC}) {
            VERIFY_NUMBERS(fileWith("a", sound(container | SF_FORMAT_PCM_24, {-256, 8388607 * 256})), -1, 8388607);
            VERIFY_NUMBERS(fileWith("a", sound(container | SF_FORMAT_PCM_16, {-65536, 3 << 16})), -1, 3);
        }
        VERIFY_NUMBERS(fileWith("a", sound(int{SF_FORMAT_WAV} | SF_FORMAT_PCM_U8, {0, 127 << 24})), 128, 255);
    }

    void framesComeInAnyOrder() {
        std::vector<int> noise(20000);
        std::memcpy(noise.data(), randomBytes(80000).data(), 80000);
        for (const int codec : {SF_FORMAT_PCM_24, SF_FORMAT_ULAW, SF_FORMAT_IMA_ADPCM, SF_FORMAT_MS_ADPCM}) {
            QVERIFY(readsInAnyOrder(fileWith("a", sound(codec | SF_FORMAT_WAV, noise))));
        }
        QVERIFY(readsInAnyOrder(fileWith("a", sound(int{SF_FORMAT_AIFF} | SF_FORMAT_IMA_ADPCM, noise))));
        std::string flac = sound(int{SF_FORMAT_FLAC} | SF_FORMAT_PCM_16, noise);
        QVERIFY(readsInAnyOrder(fileWith("a", flac)));
        QVERIFY(readsInAnyOrder(fileWith("a", flac.replace(22, 4, 4, '\0')))); // With no length, as from a pipe.
    }

    void soundFromAPipeIsCountedToItsEnd() {
        std::string wav = sound(int{SF_FORMAT_WAV} | SF_FORMAT_PCM_16, {1 << 16, 2 << 16});
        for (const std::int64_t size : {0xffffffffU, 0x80000000U, 0x7fffffffU, 0x7ffff000U, 0U}) {
            const FileSource file = fileWith("a", wav.replace(wav.find("data") + 4, 4, packed({size}, 4)));
            VERIFY_NUMBERS(file, 1, 2);
            VERIFY_CONTAINS(noticesOf(file), "to its end");
        }
        std::string aiff = sound(int{SF_FORMAT_AIFF} | SF_FORMAT_PCM_16, {1 << 16, 2 << 16});
        VERIFY_NUMBERS(fileWith("a", aiff.replace(aiff.find("SSND") + 4, 4, packed({0x7f000008}, 4, true))), 1, 2);
    }

    void soundWithNoLengthMayBeOfAnyKindAndSize() {
        std::string rf64 = sound(int{SF_FORMAT_RF64} | SF_FORMAT_PCM_24, {256, -512});
        VERIFY_NUMBERS(fileWith("a", rf64.replace(20, 24, 24, '\0')), 1, -2);
        std::string aiff = sound(int{SF_FORMAT_AIFF} | SF_FORMAT_FLOAT, {1, -2});
        VERIFY_NUMBERS(fileWith("a", aiff.replace(aiff.find("SSND") + 4, 4, 4, '\0')), 1, -2);
        std::string wav = sound(int{SF_FORMAT_WAV} | SF_FORMAT_PCM_16, {});
        QCOMPARE(openSource(fileWith("a", wav + "LIST" + packed({4}, 4) + "INFO"))->info().pixels, 0);
        for (const std::int64_t size : {0xffffffffU, 0x7ffff000U}) {
            const FileSource file = fileWith("a", wav.replace(wav.size() - 4, 4, packed({size}, 4)));
            std::filesystem::resize_file(file.path, wav.size() + (std::uint64_t{8} << 30));
            QCOMPARE(openSource(file)->info().pixels, std::uint64_t{2} << 30);
        }
    }

    void samplesPastTheGivenLengthAreReported() {
        const std::string wav = sound(int{SF_FORMAT_WAV} | SF_FORMAT_PCM_16, {1 << 16, 2 << 16});
        VERIFY_CONTAINS(noticesOf(fileWith("a", wav + std::string(40, '\1'))), "not counted: 40 bytes");
        QCOMPARE(noticesOf(fileWith("a", wav + "LIST" + packed({4}, 4) + "INFO")), "");
    }

    void threeBytesMayTakeFour() {
        std::string wav = sound(int{SF_FORMAT_WAV} | SF_FORMAT_PCM_32, {-96, 8388607, 1, 2, 3, 4});
        VERIFY_NUMBERS(fileWith("a", wav.replace(34, 2, packed({24}, 2))), -96, 8388607, 1, 2, 3, 4);
    }

    void integersMayHave64Bits() {
        std::string wav = sound(int{SF_FORMAT_WAV} | SF_FORMAT_PCM_32, {-2, -1, 0, 256});
        const FileSource file = fileWith("a", wav.replace(32, 4, packed({16, 64}, 2)));
        VERIFY_NUMBERS(file, -2, 0x1p40);
        QCOMPARE(openSource(file)->info().type, SampleType::I64);
    }

    void wave64GivesOnlyItsSamples() {
        const auto chunk = [](const std::string& name, const std::string& content) {
            return name + packed({0x11d3acf3, 0xc000d18c, 0x8adb8e4f}, 4) + packed({24 + std::ssize(content)}, 8) +
                   content;
        };
        const std::string w64 = sound(int{SF_FORMAT_W64} | SF_FORMAT_PCM_16, {1 << 16, 2 << 16, 3 << 16, 4 << 16});
        const FileSource file = fileWith("a", w64 + chunk("junk", "12345678"));
        VERIFY_NUMBERS(file, 1, 2, 3, 4);
        QCOMPARE(noticesOf(file), "");
        const std::string extensibleFloats = packed({0xfffe, 2, 8000, 0, 64000, 0, 8, 32, 22, 32}, 2) +
                                             packed({3, 3, 0x100000, 0xaa000080, 0x719b3800}, 4);
        VERIFY_NUMBERS(fileWith("a", w64.substr(0, 40) + chunk("fmt ", extensibleFloats) +
                                         chunk("data", packed({0x3f800000, 0xc0000000}, 4))),
                       1, -2);
    }

    void aFileCutShortIsRefused() {
        std::vector<int> noise(20000);
        std::memcpy(noise.data(), randomBytes(80000).data(), 80000);
        for (const int container : {SF_FORMAT_WAV, SF_FORMAT_RF64, SF_FORMAT_W64, SF_FORMAT_AIFF, SF_FORMAT_FLAC}) {
            VERIFY_CONTAINS(refusalOf(fileWith("a", sound(container | SF_FORMAT_PCM_16, noise).substr(0, 30000))),
                            "cut short");
        }
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(sound, SoundTest)
#include "sound_test.moc"

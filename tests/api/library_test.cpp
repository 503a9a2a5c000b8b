// The public calls that need no card.
#include "tests/engine/formats/exr_writer.h"
#include "tests/engine/formats/tiff_writer.h"

#include <ImfThreading.h>
#include <fitsio.h>
#include <warptally/warptally.h>

#include <future>

namespace warptally::tests {

static_assert(api::sampleTypeOf<std::uint8_t>() == api::SampleType::U8);
static_assert(api::sampleTypeOf<std::int16_t>() == api::SampleType::I16);
static_assert(api::sampleTypeOf<unsigned>() == api::SampleType::U32);
static_assert(api::sampleTypeOf<long long>() == api::SampleType::I64);

class LibraryTest : public QObject {
    Q_OBJECT

    using Counts = std::vector<std::uint64_t>;

private slots:
    void everySampleLandsInOneCounter() {
        constexpr double infinity = std::numeric_limits<double>::infinity();
        const std::vector<double> samples{-1, -2, 0, 0.5, 1, 7, 8, 9, infinity, std::nan(""), -infinity, -infinity};
        const api::Histogram closed = api::countOnHost({samples.data(), samples.size()}, api::Bins::even(2, 0, 1));
        QCOMPARE(closed.edges, (std::vector{0.0, 0.5, 1.0}));
        const api::Channel& channel = closed.channels.at(0);
        QCOMPARE(channel.counts, (Counts{1, 2}));
        QCOMPARE(
            (Counts{channel.below, channel.above, channel.notANumber, channel.plusInfinity, channel.minusInfinity}),
            (Counts{2, 3, 1, 1, 2}));

        const api::Bins open = api::Bins::between({0, 0.5, 1}, api::UpperEnd::Open);
        QCOMPARE(api::countOnHost({samples.data(), samples.size()}, open).channels.at(0).counts, (Counts{1, 1}));
    }

    void theSameBitsMeanWhatTheirTypeSays() {
        const std::uint16_t bits = 0xc000;
        const auto binOf = [&](api::SampleType type) {
            return api::countOnHost({&bits, type, 1}, api::Bins::between({-1e5, -3, 0, 1e5})).channels.at(0).counts;
        };
        QCOMPARE(binOf(api::SampleType::I16), (Counts{1, 0, 0}));
        QCOMPARE(binOf(api::SampleType::F16), (Counts{0, 1, 0}));
        QCOMPARE(binOf(api::SampleType::U16), (Counts{0, 0, 1}));
    }

    void aRegionGetsBinsFromItsOwnSamples() {
        const std::vector<int> picture{10, 13, 999, 11, 14, 999};
        const api::Histogram region = api::countOnHost(api::Samples(picture.data(), 1, 2).inRows(2, 12), {2});
        QCOMPARE(region.edges, (std::vector{10.0, 12.0, 14.0}));
        QCOMPARE(region.channels.at(0).counts, (Counts{2, 0}));
        QCOMPARE(region.channels.at(1).counts, (Counts{0, 2}));
        QCOMPARE(region.channels.at(1).name, "1");
    }

    void noSamplesGiveAnEmptyHistogram() {
        const api::Histogram empty = api::countOnHost({nullptr, api::SampleType::F32, 0});
        QCOMPARE(empty.channels.at(0).counts, Counts(256));
    }

    void aFileIsDecodedOrTakenRaw() {
        const std::string path = m_folder.path("two.png");
        writePng(path, {2, 1, 16, 2, {1, 300, 2, 1, 300, 300}});
        const api::Histogram picture = api::countFile(path, api::Bins::even(2, 0, 400));
        QCOMPARE(picture.type, api::SampleType::U16);
        QCOMPARE(picture.channels.size(), 3U);
        QCOMPARE(picture.channels[1].counts, (Counts{0, 2}));
        QCOMPARE(picture.channels[2].counts, (Counts{1, 1}));

        const std::string raw = m_folder.write("raw.bin", bytesFrom(std::vector<std::uint8_t>{9, 0, 1, 1, 0}));
        const api::Histogram pair = api::countFile(raw, api::Bins::even(2, 0, 256), {api::SampleType::U16, true, 1, 2});
        QCOMPARE(pair.channels.at(0).counts, (Counts{1, 0}));
        QCOMPARE(pair.channels.at(1).counts, (Counts{0, 1}));
    }

    void noDataIsLeftOutUnlessTheFileIsCountedAsStored() {
        const std::string path = tiffWith({{3, 1, {"\1\1\xff"}, {{TIFFTAG_GDAL_NODATA, "255"}}}}).path;
        const api::Bins halves = api::Bins::even(2, 0, 256);
        QCOMPARE(api::countFile(path, halves).channels.at(0).counts, (Counts{2, 0}));
        QCOMPARE(api::countFileAsStored(path, halves).channels.at(0).counts, (Counts{2, 1}));
    }

    void threadsMayCountAtOnce() {
        const std::vector<std::uint8_t> sevens(3'000'000, 7);
        const auto count = [&] { return api::countOnHost({sevens.data(), sevens.size()}).channels.at(0).counts.at(7); };
        std::future<std::uint64_t> other = std::async(std::launch::async, count);
        QCOMPARE(count(), sevens.size());
        QCOMPARE(other.get(), sevens.size());
    }

    void failuresCrossTheEdgeWithTheirType() {
        const float one = 1;
        const auto refusal = [](const api::Samples& samples, const api::Bins& bins = {}) {
            return messageOf<api::UsageError>([&] { api::countOnHost(samples, bins); });
        };
        QVERIFY(refusal({&one, 1}, api::Bins::even(0, 0, 1)).startsWith("bins: "));
        QVERIFY(refusal({&one, 1}, api::Bins::even(1, 1, 0)).startsWith("range: "));
        QVERIFY(refusal({&one, 1}, api::Bins::between({})).startsWith("edges: "));
        QVERIFY(refusal({&one, 1, 0}).startsWith("channels: "));
        VERIFY_CONTAINS(refusal({nullptr, api::SampleType::U8, 1}), "null");
        VERIFY_CONTAINS(refusal({&one, ~std::uint64_t{0}}), "no memory is that large");
        VERIFY_CONTAINS(refusal(api::Samples(&one, 1).inRows(2, 3)), "less than a row");
        VERIFY_CONTAINS(messageOf<api::FileError>([&] { api::countFile(m_folder.path("absent")); }), "absent");
        VERIFY_CONTAINS(messageOf<api::UsageError>([] { return api::DeviceHistogram(api::SampleType::F32, {}, 1); }),
                        "Give a range");
    }

    void aHostKeepsItsHandlersOfLibtiffAndCannotHideDamage() {
#if TIFFLIB_VERSION < 20221213
        QSKIP("Before 4.5, libtiff has only handlers for the whole process.");
#endif
        static int heard = 0;
        const TIFFErrorHandler listen = [](const char*, const char*, va_list) { ++heard; };
        const std::string jpeg = jpegOf(64, 64);
        const auto countStrip = [](const std::string& strip) {
            const TiffPage page{64, 64, {strip}, jpegTags()};
            return messageOf<api::FileError>([&] { api::countFile(tiffWith({page}).path); });
        };
        const TIFFErrorHandler errors = TIFFSetErrorHandler(listen);
        const TIFFErrorHandler warnings = TIFFSetWarningHandler(listen);
        QCOMPARE(countStrip(jpeg), "");
        QVERIFY(TIFFSetErrorHandler(listen) == listen);
        QVERIFY(TIFFSetWarningHandler(listen) == listen);
        QVERIFY(!countStrip(jpeg.substr(0, jpeg.size() / 2)).isEmpty()); // libtiff only warns of this.
        QVERIFY(!countStrip("no picture").isEmpty());
        QCOMPARE(heard, 0);
        TIFFSetErrorHandler(errors);
        TIFFSetWarningHandler(warnings);
    }

    void aHostMayTeachLibtiffItsOwnTags() {
        const TIFFExtendProc teach = [](TIFF* tiff) {
            static std::string name = "A number, to this host";
            static const TIFFFieldInfo field{42113, 1, 1, TIFF_LONG, FIELD_CUSTOM, 1, 0, name.data()};
            TIFFMergeFieldInfo(tiff, &field, 1);
        };
        const TIFFExtendProc before = TIFFSetTagExtender(teach);
        const FileSource file = tiffWith({{1, 1, {"\7"}, {{42113, "9"}}}});
        QCOMPARE(api::countFile(file.path).channels.at(0).counts.at(7), 1U);
        QVERIFY(TIFFSetTagExtender(before) == teach);
    }

    void aHostKeepsItsThreadsAndLimitsOfOpenExr() {
        for (const int threads : {5, 0}) {
            Imf::setGlobalThreadCount(threads);
            QCOMPARE(
                api::countFile(fileWith("a.exr", exrWith(Imf::ZIP_COMPRESSION, false, 99, 99)).path).channels.size(),
                3U);
            QCOMPARE(Imf::globalThreadCount(), threads);
        }
        Imf::Header wide(1 << 25, 1);
        wide.channels().insert("Y", Imf::Channel(Imf::HALF));
        wide.setTileDescription(Imf::TileDescription(1 << 15, 1));
        QCOMPARE(messageOf<std::exception>([&] { wide.sanityCheck(true); }), "");
    }

    void aHostKeepsItsMessagesOfCfitsio() {
        std::string content;
        for (const std::string card : {"SIMPLE  = T", "BITPIX  = 8", "NAXIS   = 1", "NAXIS1  = 2880", "END"}) {
            content += card + std::string(80 - card.size(), ' ');
        }
        content.resize(2 * 2880, ' ');
        fits_write_errmsg("the host's");
        QCOMPARE(api::countFile(fileWith("a.fits", content).path).channels.at(0).counts.at(' '), 2880U);
        QVERIFY(!messageOf<api::FileError>([&] {
                     api::countFile(fileWith("a.fits", content.replace(90, 1, "7")).path);
                 }).isEmpty());
        std::array<char, FLEN_ERRMSG> message{};
        fits_read_errmsg(message.data());
        QCOMPARE(message.data(), "the host's");
        QCOMPARE(fits_read_errmsg(message.data()), 0);
    }

private:
    Folder m_folder;
};

} // namespace warptally::tests

WARPTALLY_SUITE(library, LibraryTest)
#include "library_test.moc"

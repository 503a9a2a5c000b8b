#include "tests/support/opening.h"

#include <tiffio.h>

#include <map>

namespace warptally::tests {

/// TIFF that leaves out strips or tiles.
class SparseTest : public QObject {
    Q_OBJECT

    /// Two rows of one 16-bit sample, a strip each. Only the first is stored.
    struct Page {
        std::string noData = {}; ///< At most three letters.
        std::map<int, std::int64_t> changes = {};
    };

    static std::string tiff(const std::vector<Page>& pages) {
        std::string content = "II" + packed({42, 10, 0, 7}, 2);
        for (const Page& page : pages) {
            std::map<int, std::string> tags{{TIFFTAG_STRIPOFFSETS, packed({TIFF_SHORT, 2, 0, 8, 0}, 2)},
                                            {TIFFTAG_STRIPBYTECOUNTS, packed({TIFF_SHORT, 2, 0, 2, 0}, 2)}};
            std::map<int, std::int64_t> numbers = page.changes;
            numbers.insert({{TIFFTAG_IMAGEWIDTH, 1},
                            {TIFFTAG_IMAGELENGTH, 2},
                            {TIFFTAG_BITSPERSAMPLE, 16},
                            {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK},
                            {TIFFTAG_ROWSPERSTRIP, 1}});
            for (const auto& [tag, number] : numbers) {
                tags[tag] = tags.contains(tag) ? tags[tag].substr(0, 6) + packed({number}, 4)
                                               : packed({TIFF_LONG}, 2) + packed({1, number}, 4);
            }
            if (!page.noData.empty()) {
                tags[42113] = packed({TIFF_ASCII, 4, 0}, 2) + page.noData + std::string(4 - page.noData.size(), '\0');
            }
            content += packed({std::ssize(tags)}, 2);
            for (const auto& [tag, rest] : tags) {
                content += packed({tag}, 2) + rest;
            }
            content += packed({&page == &pages.back() ? 0 : std::ssize(content) + 4}, 4);
        }
        return content;
    }

    static FileSource allOf(const std::vector<Page>& pages) {
        return fileWith("s.tif", tiff(pages), {.path = {}, .selection = {.allPages = true}});
    }

private slots:
    void absentStripsAreNoData() {
        VERIFY_NUMBERS(allOf({Page{}}), 7, 0);
        VERIFY_NUMBERS(allOf({Page{"-99", {{TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_INT}}}}), 7, -99);
        QCOMPARE(numbersOf(allOf({Page{"nan", {{TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP}}}})).at(1), -999);
        VERIFY_CONTAINS(noticesOf(allOf({Page{"255"}})), "stand for 255");
        for (const char* noData : {"-1", "1.5", "nan", "1e5", "x"}) {
            VERIFY_CONTAINS(refusalOf(allOf({Page{noData}})), "GDAL_NODATA");
        }
    }

    void absentTilesComeInAnyOrder() {
        const FileSource file = fileWith("s.tif", "");
        TIFF* const out = TIFFOpen(file.path.c_str(), "w");
        for (const int tag : {TIFFTAG_TILEWIDTH, TIFFTAG_TILELENGTH}) {
            TIFFSetField(out, static_cast<std::uint32_t>(tag), 16);
        }
        TIFFSetField(out, TIFFTAG_IMAGEWIDTH, 20);
        TIFFSetField(out, TIFFTAG_IMAGELENGTH, 20);
        TIFFSetField(out, TIFFTAG_BITSPERSAMPLE, 8);
        TIFFSetField(out, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
        TIFFSetField(out, TIFFTAG_COMPRESSION, COMPRESSION_LZW);
        TIFFWriteEncodedTile(out, 1, std::string(256, '\5').data(), 256);
        TIFFClose(out);
        Numbers expected;
        for (int pixel = 0; pixel < 400; ++pixel) {
            expected.push_back(pixel % 20 >= 16 && pixel / 20 < 16 ? 5 : 0);
        }
        QCOMPARE(numbersOf(file), expected);
        QVERIFY(readsInAnyOrder(file));
    }

    void aSparsePageAmongOthersHasItsNotice() {
        const Page whole{"9", {{TIFFTAG_STRIPOFFSETS, 0x80008}, {TIFFTAG_STRIPBYTECOUNTS, 0x20002}}};
        const FileSource file = allOf({whole, whole, {"9"}, whole});
        VERIFY_NUMBERS(file, 7, 7, 7, 7, 7, 9, 7, 7);
        VERIFY_CONTAINS(noticesOf(file), "sparse");
    }

    void absentStripsOfALaterPageTakeTheFirstOnesValue() { VERIFY_NUMBERS(allOf({{"9"}, {}}), 7, 9, 7, 9); }

    void damageDoesNotPassAsSparse() {
        VERIFY_CONTAINS(refusalOf(allOf({Page{"", {{TIFFTAG_STRIPOFFSETS, 0x80008}}}})), "no data");
        VERIFY_CONTAINS(refusalOf(allOf({Page{"", {{TIFFTAG_IMAGELENGTH, 3}}}})), "does not list all");
        VERIFY_CONTAINS(refusalOf(fileWith("s.tif", tiff({Page{}}) + std::string(99, 'x'))),
                        "never have been finished");
    }

    void aSmallFileMayNotPromiseTooMuch() {
        const auto blank = [](std::int64_t side) {
            return Page{"",
                        {{TIFFTAG_IMAGEWIDTH, side},
                         {TIFFTAG_IMAGELENGTH, side},
                         {TIFFTAG_ROWSPERSTRIP, side / 2},
                         {TIFFTAG_STRIPOFFSETS, 0},
                         {TIFFTAG_STRIPBYTECOUNTS, 0}}};
        };
        VERIFY_CONTAINS(refusalOf(allOf({blank(1 << 20)})), "past the limit");
        VERIFY_CONTAINS(refusalOf(allOf(std::vector(100, blank(10000)))), "past the limit");
        Bytes last(2, std::byte{1}); // Of a strip that is large enough to be read by rows.
        openSource(fileWith("s.tif", tiff(std::vector(9, blank(6000)))))->read(6000 * 6000 - 1, 1, last.data());
        QVERIFY(last == Bytes(2));
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(sparse, SparseTest)
#include "sparse_test.moc"

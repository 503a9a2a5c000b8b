// NIfTI, MRC and NetCDF 3.
#include "tests/engine/formats/array_writers.h"
#include "tests/support/counting.h"

namespace warptally::tests {

class VolumesTest : public QObject {
    Q_OBJECT

private slots:
    void eitherByteOrderGivesTheSame() {
        for (const bool big : {false, true}) {
            const std::string data = packed({-2, 300, 5, 6}, 2, big);
            for (const std::string& content : {niftiWith(big, 4, {2, 1, 2}, data), mrcWith(big, 1, {2, 1, 2}, data)}) {
                FileSource file = fileWith("volume", content);
                VERIFY_NUMBERS(file, -2, 300, 5, 6);
                QCOMPARE(openSource(file)->info().axes.at(0).name, "z");
                file.selection.page = 1;
                VERIFY_NUMBERS(file, 5, 6);
                VERIFY_CONTAINS(refusalOf(fileWith("cut", content.substr(0, content.size() - 1))), "cut short");
            }
        }
    }

    void aNiftiScaleAppliesUnlessItsSlopeIsZero() {
        FileSource file = fileWith("a.nii.gz", gzipped(niftiWith(false, 2, {2, 1, 1}, "\2\4", 0.5F, 10)));
        VERIFY_NUMBERS(file, 11, 12);
        file.values = ValueKind::Stored;
        VERIFY_NUMBERS(file, 2, 4);
        VERIFY_NUMBERS(fileWith("a.nii", niftiWith(false, 2, {2, 1, 1}, "\2\4", 0, 10)), 2, 4);
        VERIFY_CONTAINS(refusalOf(fileWith("a.nii", niftiWith(false, 32, {1, 1, 1}, "12345678"))), "complex");
    }

    void theSecondNiftiHasWiderFields() {
        std::string header =
            packed({540}, 4) + std::string("n+2\0\r\n\x1a\n", 8) + packed({512, 16}, 2) + packed({1, 2}, 8);
        header.resize(544);
        VERIFY_NUMBERS(fileWith("a.nii", header.replace(168, 8, packed({544}, 8)) + packed({7, 65535}, 2)), 7, 65535);
    }

    void aNiftiHeaderFindsItsImage() {
        std::string header = niftiWith(false, 128, {1, 1, 1}, "");
        const FileSource file = fileWith("pair.hdr", header.replace(344, 3, "ni1").replace(108, 4, packedFloat(0)));
        VERIFY_CONTAINS(refusalOf(file), "'pair.img', which is missing");
        fileWith("pair.img.gz", gzipped("\1\2\3"));
        VERIFY_NUMBERS(file, 1, 2, 3);
        QVERIFY(openSource(file)->info().hasColors());
    }

    void mrcBytesAreSignedUnlessImodSaysOtherwise() {
        std::string content = mrcWith(false, 0, {1, 1, 1}, "\xff");
        VERIFY_NUMBERS(fileWith("a.mrc", content), -1);
        VERIFY_NUMBERS(fileWith("a.mrc", content.replace(152, 4, "IMOD")), 255);
    }

    void rawOptionsStillReadTheBytes() {
        const std::string content = mrcWith(false, 1, {1, 1, 1}, "\1\2");
        VERIFY_NUMBERS(fileWith("a.mrc", content, {{}, {.offset = content.size() - 2}}), 1, 2);
    }

    void netcdfRecordsAreScaledAndMasked() {
        for (const int version : {1, 2, 5}) {
            const std::string content =
                netcdfWith(version, 2, packed({2, 4, -1, 99, 0, 10, 6, 8, 10, 99, 0, 11}, 2, true));
            const FileSource file = fileWith("a.nc", content);
            const Result result = analyzedCount({file});
            QVERIFY(result.source.entry == "tas" && result.leftOut(0) == 1 && meanOf(result) == 3);
            QCOMPARE(result.source.axes.at(0).name, "time");
            VERIFY_NUMBERS(entryOf(file, "/time"), 10, 11);
            VERIFY_CONTAINS(refusalOf(fileWith("a.nc", content.substr(0, content.size() - 1))), "cut short");
        }
    }

    void whatNetcdfNeverWroteIsLeftOut() {
        const FileSource file = fileWith("a.nc", netcdfWith(1, 2, packed({0, 0, 5, 0, 0, -2147483647}, 4, true)));
        QCOMPARE(meanOf(analyzedCount({entryOf(file, "time")})), 5.0);
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(volumes, VolumesTest)
#include "volumes_test.moc"

// No reader may give bytes that its decoder did not write. Each file is read twice, with the target and all fresh
// memory full of different bytes, and must give the same.
#include "engine/formats/formats.h"
#include "tests/engine/formats/specimens.h"
#include "tests/support/opening.h"

#include <malloc.h>

#include <random>

namespace warptally::tests {

class PoisonTest : public QObject {
    Q_OBJECT

    /// Nothing where it is refused. Of a file that has grown through its damage, only the start.
    static std::optional<Bytes> readUnder(int poison, const FileSource& source) {
        std::optional<Bytes> samples;
        mallopt(M_PERTURB, poison);
        attempt([&] {
            const std::shared_ptr<Dataset> dataset = openSource(source);
            const std::uint64_t pixels = std::min(dataset->info().pixels, (1 << 20) / dataset->info().pixelBytes());
            Bytes target(pixels * dataset->info().pixelBytes(), static_cast<std::byte>(poison));
            dataset->read(0, pixels, target.data());
            samples = std::move(target);
        });
        mallopt(M_PERTURB, 0);
        return samples;
    }

    static FileSource allOf(const std::string& name, const std::string& content) {
        // To write over a file would make some file systems wait for the disk.
        static std::string last;
        std::remove(last.c_str());
        FileSource source = fileWith(name, content, {.path = {}, .selection = {.allPages = name.ends_with(".tif")}});
        last = source.path;
        return source;
    }

    /// Sizes are in headers and directories, which are at the ends of a file, so those come first. Zeros stay as they
    /// are unless they follow a byte that is not: a size of gigabytes would take too long to poison.
    static std::vector<std::size_t> placesToDamage(const std::string& content) {
        std::vector<std::size_t> atEnds;
        std::vector<std::size_t> between;
        for (std::size_t at = 1; at < content.size(); ++at) {
            if ((content[at] != '\0' || content[at - 1] != '\0') && content[at] != ' ') {
                (at < 200 || at + 200 > content.size() ? atEnds : between).push_back(at);
            }
        }
        const std::size_t most = qEnvironmentVariableIsSet("WARPTALLY_POISON_EVERY_BYTE") ? content.size() : 20;
        std::vector<std::size_t> places;
        std::mt19937_64 random(content.size());
        std::sample(atEnds.begin(), atEnds.end(), std::back_inserter(places), 2 * most, random);
        std::sample(between.begin(), between.end(), std::back_inserter(places), most, random);
        return places;
    }

private slots:
    void initTestCase() { m_files = specimenFiles(); }

    void everyFormatHasASpecimen() {
        for (const Format& format : allFormats()) {
            QVERIFY2(std::ranges::any_of(m_files,
                                         [&](const auto& file) { return formatSuggestedBy(file.first) == &format; }),
                     std::string(format.name).c_str());
        }
    }

    void whatIsReadWasWritten_data() {
        QTest::addColumn<QString>("file");
        for (const auto& [name, content] : m_files) {
            QTest::newRow(name.c_str()) << name.c_str();
        }
    }

    void whatIsReadWasWritten() {
        QFETCH(const QString, file);
        const std::string name = file.toStdString();
        const std::string& whole = m_files.at(name);
        const auto readsAlike = [&](const std::string& content) {
            const FileSource source = allOf(name, content);
            const std::optional<Bytes> first = readUnder(0x11, source);
            return !first || first == readUnder(0xee, source);
        };
        QCOMPARE(failureOf(allOf(name, whole)).text, "");
        QVERIFY(readsAlike(whole));
        for (const std::size_t at : placesToDamage(whole)) {
            QVERIFY2(readsAlike(whole.substr(0, at)), qPrintable(QString("cut at %1").arg(at)));
            for (const int change : {1, -1, -whole[at]}) {
                std::string damaged = whole;
                damaged[at] = static_cast<char>(damaged[at] + change);
                QVERIFY2(change == 0 || readsAlike(damaged), qPrintable(QString("%1 added at %2").arg(change).arg(at)));
            }
        }
    }

private:
    std::map<std::string, std::string> m_files;
};

} // namespace warptally::tests

WARPTALLY_SUITE(poison, PoisonTest)
#include "poison_test.moc"

// A damaged copy of a specimen of each format. The suites of the optional decoders try their own.
#include "engine/formats/formats.h"
#include "tests/engine/formats/specimens.h"
#include "tests/support/damage.h"
#include "tests/support/opening.h"

namespace warptally::tests {

class PoisonTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { m_files = specimenFiles(); }

    void everyFormatHasASpecimen() {
        for (const Format& format : allFormats()) {
            QVERIFY2(format.hasOwnProcess || format.name == shardIndexFormat().name ||
                         std::ranges::any_of(
                             m_files, [&](const auto& file) { return formatSuggestedBy(file.first) == &format; }),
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
        const Format* const format = formatSuggestedBy(name);
        const DamageTrial trial{format != nullptr && format->hasOwnProcess ? 8U : 20U,
                                format == nullptr || format->content != Content::Array};
        QCOMPARE(faultUnderDamage(name, m_files.at(name), trial), "");
    }

private:
    std::map<std::string, std::string> m_files;
};

} // namespace warptally::tests

WARPTALLY_SUITE(poison, PoisonTest)
#include "poison_test.moc"

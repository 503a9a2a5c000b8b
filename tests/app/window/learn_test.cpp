#include "app/views/compare/race_table.h"
#include "app/views/learn/bar_list.h"
#include "app/views/learn/kernel_pane.h"
#include "app/views/learn/learn_view.h"
#include "app/views/learn/source_view.h"
#include "tests/app/window/driven_window.h"

#include <QRegularExpression>
#include <QStringEncoder>

namespace warptally::tests {

class LearnTest : public QObject {
    Q_OBJECT

private slots:
    void everyLessonReadsAndCanBeAnswered() {
        DrivenWindow driven;
        Study& study = driven.window.learn().study();
        QCOMPARE(study.lessons().size(), QDir(":/lessons").count());
        for (std::size_t index = 0; index < study.lessons().size(); ++index) {
            QVERIFY2(open(driven, index), qPrintable(driven.text("Message")));
            VERIFY_CONTAINS(driven.text("Whose speeds"), "Recorded on NVIDIA H100");
            QCOMPARE(driven.find<BarList>("Speeds")->bars().size(), study.lessons()[index].race.entrants.size());
            const auto right = static_cast<int>(study.reading().value().rightChoice);
            QVERIFY(!driven.find<QLabel>("Explanation")->isVisible());
            driven.find<Segments>("Prediction")->setCurrent(right == 0 ? 1 : 0);
            VERIFY_CONTAINS(driven.text("Right or wrong"), "Not quite");
            driven.find<Segments>("Prediction")->setCurrent(right);
            QCOMPARE(driven.text("Right or wrong"), "Right.");
        }
    }

    /// So every figure in a lesson's prose is computed. Only names, code and the year of a paper have digits.
    void noLessonSpellsOutAFigure() {
        const QRegularExpression allowed(R"(\{[^}]*\}|`[^`]*`|H100|[GR]TX \d+|16-bit|from 2012)");
        const Study study;
        for (const Lesson& lesson : study.lessons()) {
            const QString prose = qt(lesson.body + lesson.question + lesson.explanation).remove(allowed);
            QVERIFY2(!prose.contains(QRegularExpression(R"(\d)")), lesson.title.c_str());
        }
    }

    void whatLessonsSayInWordsHolds() {
        DrivenWindow driven;
        const Study& study = driven.window.learn().study();
        const auto speeds = [&] {
            std::vector<double> all;
            std::ranges::transform(driven.find<BarList>("Speeds")->bars(), std::back_inserter(all),
                                   [](const BarList::Bar& bar) { return bar.parts[0].length; });
            return all;
        };
        QVERIFY(open(driven, 2));
        QCOMPARE(study.runs()[1].trace->outcome().total.inputSectors, 1024);
        QVERIFY(speeds()[2] < speeds()[0] && speeds()[0] < speeds()[3]);
        for (const std::size_t risesThroughout : {1, 4, 7}) {
            QVERIFY(open(driven, risesThroughout) && std::ranges::is_sorted(speeds()));
        }
        QVERIFY(open(driven, 5) && speeds()[0] < speeds()[2] && speeds()[2] < speeds()[3]);
        QVERIFY(open(driven, 6) && speeds()[0] < speeds()[1] && speeds()[1] < speeds()[3]);
        QCOMPARE(driven.text("Verdict"), "16 SMs × 3 = 48 blocks. Occupancy 12.5%, limited by shared memory.");
        driven.pick("Card model", "H100");
        driven.find<QSlider>("Threads a block")->setValue(32);
        VERIFY_CONTAINS(driven.text("Verdict"), "264 blocks. Occupancy 100%, limited by threads");
        QVERIFY(open(driven, 10));
        driven.click("CUDA must start");
        VERIFY_CONTAINS(driven.text("Winner"), "the CPU");
    }

    void keysStepThroughTheRealSource() {
        DrivenWindow driven;
        QVERIFY(open(driven, 0) && QTest::qWaitForWindowActive(&driven.window));
        auto* const pane = driven.find<KernelPane>("Left");
        const auto lost = [&] { return pane->findChild<QLabel*>("lost updates")->text(); };
        QTest::keyClick(&driven.window, Qt::Key_Home);
        QCOMPARE(lost(), "0");
        QTest::keyClick(&driven.window, Qt::Key_Right);
        QTest::keyClick(&driven.window, Qt::Key_Right);
        QCOMPARE(pane->findChild<SourceView*>()->markedLine(), "out[slot] += 1;");
        QCOMPARE(lost(), "31");
        QTest::keyClick(&driven.window, Qt::Key_Left);
        QCOMPARE(lost(), "0");
        driven.pick("Speed", "300");
        driven.click("Play");
        QVERIFY(QSignalSpy(pane, &KernelPane::moved).wait());
        QCOMPARE(lost(), "31");
    }

    void everyKernelShowsItsSourceAtEveryLine() {
        DrivenWindow driven;
        QVERIFY(open(driven, 9));
        auto* const pane = driven.find<KernelPane>("Left");
        for (const std::string& kernel : traceableKernels()) {
            driven.window.learn().study().setInput({Synthetic{Distribution::Normal, SampleType::U8, 99}, {.bins = 32}});
            driven.pick("Left method", qt(kernel));
            QVERIFY(settle(driven));
            QVERIFY2(pane->trace() != nullptr, kernel.c_str());
            for (std::size_t at = 0; at + 1 < pane->trace()->size(); at = pane->trace()->afterLoop(at)) {
                pane->goTo(static_cast<std::ptrdiff_t>(at));
                QVERIFY2(!pane->findChild<SourceView*>()->markedLine().isEmpty(), kernel.c_str());
                pane->repaint();
            }
        }
    }

    void theInputIsAPhraseOrAPieceOfTheOpenFile() {
        DrivenWindow driven;
        Bytes data(5000);
        data.back() = std::byte{7};
        driven.open(m_folder.write("mine.bin", data));
        QVERIFY(driven.settle() && open(driven, 3));
        const Study& study = driven.window.learn().study();
        driven.type("Input", "<b>zz</b>");
        driven.click("Side by side");
        QVERIFY(settle(driven));
        QCOMPARE(study.runs().at(1).trace->outcome().histogram.value().counts(0)[6], 2U);
        driven.pick("Input", "Open file: its end");
        QCoreApplication::processEvents();
        QVERIFY(settle(driven));
        QCOMPARE(study.runs().at(0).trace->outcome().histogram.value().counts(0)[7], 1U);
        driven.pick("Right method", "podlozhnyuk64");
        QVERIFY(settle(driven));
        VERIFY_CONTAINS(driven.find<KernelPane>("Right")->findChild<QLabel*>("Why no trace")->text(),
                        "at most 64 bins");
    }

    void aLessonLeadsToItsRace() {
        DrivenWindow driven;
        QVERIFY(DrivenWindow::waitUntil(driven.document, [&] { return driven.document.cards().has_value(); }));
        QVERIFY(open(driven, 2));
        driven.click("Try it in Compare");
        QVERIFY(DrivenWindow::waitUntil(driven.comparison, [&] { return !driven.comparison.isRacing(); }));
        QCOMPARE(driven.window.findChild<RaceTable*>()->findItems("scalar run=32", Qt::MatchExactly).size(), 1);
    }

    void aTeachersFileOpensHoweverItWasSaved() {
        const QString text =
            "---\r\ntitle: Mine\r\ninput: text abc\r\nleft: global\r\nrace: zipf u8 256: global\r\n"
            "answer: left.global_atomics\r\n---\r\nπ has {samples}.\r\n## Predict\r\nWell?\r\n- 2\r\n- 3\r\n";
        DrivenWindow driven;
        for (const auto encoding : {QStringConverter::Utf8, QStringConverter::Utf16LE}) {
            const QByteArray bytes = QStringEncoder(encoding, QStringConverter::Flag::WriteBom)(text);
            driven.window.learn().addLesson(
                qt(m_folder.write("mine.md", bytesFrom(std::vector(bytes.begin(), bytes.end())))));
            QVERIFY(settle(driven));
            QCOMPARE(driven.text("Lesson text"), "π has 3.\n");
            QCOMPARE(driven.window.learn().study().lessons().size(), QDir(":/lessons").count() + 1);
        }
    }

private:
    static bool settle(DrivenWindow& driven) {
        Study& study = driven.window.learn().study();
        return DrivenWindow::waitUntil(study, [&] { return !study.isWorking(); });
    }

    static bool open(DrivenWindow& driven, std::size_t lesson) {
        driven.window.showView(MainWindow::Learn);
        driven.window.learn().study().openLesson(lesson);
        return settle(driven) && driven.window.learn().study().reading();
    }

    Folder m_folder;
};

} // namespace warptally::tests

WARPTALLY_SUITE(learn, LearnTest)
#include "learn_test.moc"

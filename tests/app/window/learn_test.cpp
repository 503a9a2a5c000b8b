#include "app/views/compare/race_table.h"
#include "app/views/learn/bar_list.h"
#include "app/views/learn/kernel_pane.h"
#include "app/views/learn/learn_view.h"
#include "app/views/learn/machine_picture.h"
#include "app/views/learn/prediction_box.h"
#include "app/views/learn/source_view.h"
#include "tests/app/window/driven_window.h"

#include <QRegularExpression>
#include <QScrollBar>
#include <QStringEncoder>
#include <QTextBlock>

namespace warptally::tests {

class LearnTest : public QObject {
    Q_OBJECT

private slots:
    void everyLessonReadsAndCanBeAnswered() {
        DrivenWindow driven;
        LessonModel& model = driven.window.learn().model();
        QCOMPARE(model.lessons().size(), QDir(":/lessons").count());
        for (std::size_t index = 0; index < model.lessons().size(); ++index) {
            QVERIFY2(open(driven, index), qPrintable(driven.text("Message")));
            VERIFY_CONTAINS(driven.text("Whose speeds"), "Recorded on NVIDIA H100");
            QCOMPARE(driven.find<BarList>("Speeds")->bars().size(), model.lessons()[index].race.configs.size());
            const auto right = static_cast<int>(model.lessonText().value().rightChoice);
            QVERIFY(!driven.find<QLabel>("Explanation")->isVisible());
            choose(driven, right == 0 ? 1 : 0);
            VERIFY_CONTAINS(driven.text("Right or wrong"), "Not quite");
            choose(driven, right);
            QCOMPARE(driven.text("Right or wrong"), "Right.");
        }
    }

    void answersAreRememberedUntilForgotten() {
        QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, qt(m_folder.path("settings")));
        const auto spoken = [](const DrivenWindow& driven, int row) {
            return driven.find<QListWidget>("Lessons")->item(row)->data(Qt::AccessibleTextRole).toString();
        };
        {
            DrivenWindow driven(noCard, true);
            QVERIFY(open(driven, 0));
            choose(driven, 2);
            driven.click("Next lesson");
            QVERIFY(settle(driven) && !driven.find<QLabel>("Explanation")->isVisible());
            QCOMPARE(driven.text("Lesson title"), "Atomics and contention");
        }
        DrivenWindow next(noCard, true);
        QVERIFY(!next.window.learn().model().hasReadLessons());
        next.window.showView(MainWindow::Learn);
        QCOMPARE(next.text("Lesson title"), "Atomics and contention");
        QCOMPARE(spoken(next, 0), "Lost updates, finished");
        QCOMPARE(spoken(next, 1), "Atomics and contention");
        QVERIFY(open(next, 0) && next.find<PredictionBox>("Prediction")->choices().at(2)->isChecked());
        QVERIFY(next.find<QLabel>("Explanation")->isVisible());
        next.trigger("Forget Answers");
        QVERIFY(!next.find<QLabel>("Explanation")->isVisible() && next.preferences.answers().isEmpty());
        QCOMPARE(spoken(next, 0), "Lost updates");
    }

    void releasedSettingsAndLessonsOpenWhole() {
        QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, qt(m_folder.path("released")));
        QVERIFY(QDir().mkpath(qt(m_folder.path("released/warptally"))));
        QVERIFY(QFile::copy(":/saved/settings-1.ini", qt(m_folder.path("released/warptally/warptally.ini"))));
        DrivenWindow driven(noCard, true);
        QVERIFY(!driven.document.failure() && driven.preferences.dark() == false);
        QCOMPARE(driven.preferences.recentFiles(), QStringList{"/data/scan.png"});
        LessonModel& model = driven.window.learn().model();
        QCOMPARE(model.answerTo(model.lessons().at(5)).value(), 2U);
        model.addLesson(":/saved/lesson-1.md");
        QVERIFY(settle(driven));
        QCOMPARE(model.lessonText().value().choices, (std::vector<std::string>{"1", "8"}));
        QCOMPARE(model.lessonText().value().rightChoice, 1U);
    }

    void theCalculatorWaitsForAPrediction() {
        DrivenWindow driven;
        QVERIFY(open(driven, 6) && !driven.find<BarList>("Every card")->isVisible());
        driven.pick("Card model", "H100");
        choose(driven, 0);
        QVERIFY(driven.find<BarList>("Every card")->isVisible());
        QCOMPARE(driven.find<Select>("Card model")->currentText(), "H100");
        QVERIFY(open(driven, 6));
        QCOMPARE(driven.find<Select>("Card model")->currentText(), "GTX 580");
    }

    void tabGoesThroughTheChoicesInReadingOrder() {
        DrivenWindow driven;
        QVERIFY(open(driven, 1) && open(driven, 0) && QTest::qWaitForWindowActive(&driven.window));
        driven.find<QListWidget>("Lessons")->setFocus();
        for (const char* const name :
             {"Write your own kernel", "0", "1", "16", "32", "Try it in Compare", "Next lesson", "Input"}) {
            QTest::keyClick(QApplication::focusWidget(), Qt::Key_Tab);
            QCOMPARE(QApplication::focusWidget()->objectName(), name);
        }
    }

    void everyLessonFitsASmallScreen() {
        DrivenWindow driven;
        LearnView& view = driven.window.learn();
        QVERIFY(open(driven, 0));
        QCOMPARE(driven.items("Lessons").at(10), "11  Ceiling and bus");
        const QSize around = driven.window.size() - view.size();
        view.setFixedSize(QSize(1024, 640) - around);
        for (std::size_t index = 0; index < view.model().lessons().size(); ++index) {
            QVERIFY(open(driven, index));
            choose(driven, 0);
            QCoreApplication::processEvents();
            QCOMPARE(view.minimumSizeHint().expandedTo(view.size()), view.size());
            QCOMPARE(driven.find<QScrollArea>("Exhibit")->horizontalScrollBar()->maximum(), 0);
        }
        QCOMPARE(driven.items("Lessons").at(10), "11");
        QVERIFY(!driven.find<QPushButton>("Next lesson")->isEnabled()); // The last one is open.
    }

    void onlyTheMarkedLineWraps() {
        DrivenWindow driven;
        QVERIFY(open(driven, 4));
        auto* const pane = driven.find<KernelPane>("Left");
        const auto* const source = pane->findChild<SourceView*>();
        const auto wrapped = [&] {
            QCoreApplication::processEvents();
            QStringList lines;
            for (QTextBlock line = source->document()->begin(); line.isValid(); line = line.next()) {
                if (line.layout()->lineCount() > 1) {
                    lines += line.text().trimmed();
                    const QRect place = source->cursorRect(QTextCursor(line));
                    lines += source->viewport()->rect().contains(place) ? QStringList() : QStringList{"out of sight"};
                }
            }
            return lines;
        };
        const QString counting = source->markedLine();
        QCOMPARE(wrapped(), QStringList{counting});
        pane->goTo(static_cast<std::ptrdiff_t>(pane->trace()->afterLoop(pane->position())));
        QVERIFY(source->markedLine() != counting && !wrapped().contains(counting));
    }

    void thePictureAndTheDartsFollowTheStep() {
        DrivenWindow driven;
        QVERIFY(open(driven, 0));
        driven.click("End");
        const auto* const picture = driven.find<KernelPane>("Left")->findChild<MachinePicture*>();
        QCOMPARE(picture->scene().value().result.at(0), 1U);
        driven.click("Rewind");
        QCOMPARE(picture->scene().value().result.at(0), 0U);
        QVERIFY(open(driven, 9));
        VERIFY_CONTAINS(driven.text("Estimate"), "of 32 darts");
        driven.click("End");
        VERIFY_CONTAINS(driven.text("Explanation"), driven.text("Estimate"));
        driven.click("Back");
        VERIFY_CONTAINS(driven.text("Estimate"), "of 2,016 darts");
    }

    void anOlderNameForAnExhibitStillOpensAndLongChoicesStack() {
        const std::string text = "---\ntitle: Darts\nexhibit: darts\ninput: darts u16 64\nleft: generate\n"
                                 "race: darts u8 256: lanes\nanswer: samples\n---\n## Predict\nHow many?\n"
                                 "- {samples}\n- As many as there are threads in the whole grid\n";
        DrivenWindow driven;
        driven.window.showView(MainWindow::Learn);
        driven.window.learn().addLesson(
            qt(m_folder.write("darts.md", bytesFrom(std::vector(text.begin(), text.end())))));
        QVERIFY(settle(driven) && driven.find<QLabel>("Estimate")->isVisible());
        QCoreApplication::processEvents();
        const QList<QPushButton*>& choices = driven.find<PredictionBox>("Prediction")->choices();
        QVERIFY(choices.at(0)->y() < choices.at(1)->y());
    }

    /// So every figure in a lesson's prose is computed. Only names, code and the year of a paper have digits.
    void noLessonSpellsOutAFigure() {
        const QRegularExpression allowed(R"(\{[^}]*\}|`[^`]*`|H100|[GR]TX \d+|16-bit|from 2012)");
        LocalEngine engine(FallbackPolicy::Lenient, noCard);
        const LessonModel model(engine);
        for (const Lesson& lesson : model.lessons()) {
            const QString prose = qt(lesson.body + lesson.question + lesson.explanation).remove(allowed);
            QVERIFY2(!prose.contains(QRegularExpression(R"(\d)")), lesson.title.c_str());
        }
    }

    void whatLessonsSayInWordsHolds() {
        DrivenWindow driven;
        const LessonModel& model = driven.window.learn().model();
        const auto speeds = [&] {
            std::vector<double> all;
            std::ranges::transform(driven.find<BarList>("Speeds")->bars(), std::back_inserter(all),
                                   [](const BarList::Bar& bar) { return bar.parts[0].length; });
            return all;
        };
        QVERIFY(open(driven, 0));
        VERIFY_CONTAINS(driven.text("Whose speeds"), "Red gives wrong counts");
        QVERIFY(open(driven, 2));
        QCOMPARE(model.runs()[1].trace->outcome().total.inputSectors, 1024);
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
        driven.pick("Amount of data", "1 MiB");
        VERIFY_CONTAINS(driven.text("Winner"), "the GPU");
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
            driven.window.learn().model().setInput({Synthetic{Distribution::Normal, SampleType::U8, 99}, {.bins = 32}});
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
        const LessonModel& model = driven.window.learn().model();
        driven.type("Input", "<b>zz</b>");
        driven.click("Side by side");
        QVERIFY(settle(driven));
        QCOMPARE(model.runs().at(1).trace->outcome().histogram.value().counts(0)[6], 2U);
        driven.pick("Input", "Open file: its end");
        QCoreApplication::processEvents();
        QVERIFY(settle(driven));
        QCOMPARE(model.runs().at(0).trace->outcome().histogram.value().counts(0)[7], 1U);
        driven.pick("Right method", "podlozhnyuk64");
        QVERIFY(settle(driven));
        VERIFY_CONTAINS(driven.find<KernelPane>("Right")->findChild<QLabel*>("Why no trace")->text(),
                        "at most 64 bins");
    }

    void aLessonLeadsToItsRace() {
        DrivenWindow driven;
        QVERIFY(DrivenWindow::waitUntil(driven.document, [&] { return driven.document.cards() != nullptr; }));
        QVERIFY(open(driven, 2));
        driven.click("Try it in Compare");
        QVERIFY(DrivenWindow::waitUntil(driven.comparison, [&] {
            return !driven.comparison.isRacing() && !driven.comparison.isReadingRecorded();
        }));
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
            QCOMPARE(driven.window.learn().model().lessons().size(), QDir(":/lessons").count() + 1);
        }
    }

private:
    static bool settle(DrivenWindow& driven) {
        LessonModel& model = driven.window.learn().model();
        return DrivenWindow::waitUntil(model, [&] { return !model.isWorking(); });
    }

    static void choose(const DrivenWindow& driven, int choice) {
        driven.find<PredictionBox>("Prediction")->choices().at(choice)->click();
    }

    static bool open(DrivenWindow& driven, std::size_t lesson) {
        driven.window.showView(MainWindow::Learn);
        driven.window.learn().model().openLesson(lesson);
        return settle(driven) && driven.window.learn().model().lessonText();
    }

    Folder m_folder;
};

} // namespace warptally::tests

WARPTALLY_SUITE(learn, LearnTest)
#include "learn_test.moc"

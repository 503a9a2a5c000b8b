#include "app/views/compare/race_table.h"
#include "app/views/learn/bar_list.h"
#include "app/views/learn/kernel_pane.h"
#include "app/views/learn/machine_picture.h"
#include "app/views/learn/picture_panel.h"
#include "app/views/learn/source_view.h"
#include "tests/app/window/driven_lessons.h"

#include <QScrollBar>
#include <QStringEncoder>
#include <QTextBlock>

namespace warptally::tests {

class LearnTest : public QObject {
    Q_OBJECT

    QString write(const std::string& name, const QByteArray& text) const {
        return qt(m_folder.writeText(name, text.toStdString()));
    }

    Folder m_folder;

private slots:
    void answersAndEditsAreRemembered() {
        QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, qt(m_folder.path("settings")));
        const auto listed = [](const DrivenLessons& driven) { return driven.find<Select>("Lessons")->itemText(0); };
        QString solution;
        {
            DrivenLessons driven(noCard, true);
            QVERIFY(driven.openLesson(0));
            driven.choices().at(2)->click();
            driven.click("Go on");
            solution = driven.editor()->toPlainText().replace("bins[bin]++", "atomicAdd(bins + bin, 1)");
            driven.editor()->replaceText(solution);
            driven.press("Check");
            QVERIFY(driven.finish());
            driven.click("Go on");
            QVERIFY(driven.finish() && !driven.find<Prose>("Explanation")->isVisible());
        }
        DrivenLessons next(noCard, true);
        QVERIFY(!next.model.course().hasReadLessons());
        next.window.showView(MainWindow::Learn);
        QCOMPARE(next.text("Lesson title"), "Atomics and contention");
        QCOMPARE(listed(next), "1. The race  ✓ ★");
        QVERIFY(next.openLesson(0) && next.choices().at(2)->accessibleName().startsWith("✗"));
        next.trigger("Forget Answers");
        QVERIFY(!next.find<Prose>("Explanation")->isVisible() && next.preferences.course().answers.isEmpty());
        QCOMPARE(listed(next), "1. The race");
        next.click("Go on");
        QCOMPARE(next.editor()->toPlainText(), solution);
        next.press("Reset");
        QVERIFY(next.finish() && next.editor()->toPlainText().contains("bins[bin]++"));
        QVERIFY(next.preferences.course().edits.isEmpty());
    }

    void releasedSettingsAndLessonsOpenWhole() {
        QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, qt(m_folder.path("released")));
        QVERIFY(QDir().mkpath(qt(m_folder.path("released/warptally"))));
        QVERIFY(QFile::copy(":/saved/settings-1.ini", qt(m_folder.path("released/warptally/warptally.ini"))));
        DrivenLessons driven(noCard, true);
        QVERIFY(!driven.document.failure() && driven.preferences.dark() == false);
        QCOMPARE(driven.preferences.recentFiles(), QStringList{"/data/scan.png"});
        QVERIFY(driven.openLesson("trish") && driven.find<Select>("Lessons")->currentText().endsWith("✓"));
        QVERIFY(QFile::copy(":/saved/lesson-1.md", qt(m_folder.path("lesson-1.md"))));
        driven.model.open(qt(m_folder.path("lesson-1.md")));
        QVERIFY(driven.finish());
        QCOMPARE(driven.model.lessonText().value().choices, (std::vector<std::string>{"1", "8"}));
        QCOMPARE(driven.model.lessonText().value().rightChoice.value(), 1U);
        QCOMPARE(driven.model.runs().size(), 2U);
        QCOMPARE(driven.find<BarList>("Speeds")->bars().size(), 3U);
    }

    void nothingGivesAnAnswerAway() {
        DrivenLessons driven;
        QVERIFY(driven.openLesson("occupancy") && !driven.find<BarList>("Every card")->isVisible());
        driven.pick("Card model", "H100");
        driven.choices().at(0)->click();
        QVERIFY(driven.find<BarList>("Every card")->isVisible());
        QCOMPARE(driven.find<Select>("Card model")->currentText(), "H100");
        QVERIFY(driven.openLesson("privatisation"));
        QCOMPARE(driven.editor()->notes().begin()->second, QStringList{"1,024 shared"});
        QCOMPARE(driven.editor()->notes().rbegin()->second, QStringList{"? global"});
        driven.choices().at(0)->click();
        QCOMPARE(driven.editor()->notes().rbegin()->second, QStringList{"32 global"});
        driven.editor()->insertPlainText("\n");
        QVERIFY(driven.editor()->notes().empty()); // They would stand on the wrong lines.
    }

    void tabGoesThroughTheChoicesInReadingOrder() {
        DrivenLessons driven;
        QVERIFY(driven.openLesson(1) && driven.openLesson(0) && QTest::qWaitForWindowActive(&driven.window));
        driven.choices().at(0)->setFocus();
        for (const char* const name : {"1", "16", "32"}) {
            QTest::keyClick(QApplication::focusWidget(), Qt::Key_Tab);
            QCOMPARE(QApplication::focusWidget()->objectName(), name);
        }
    }

    void everySourceIsWholeInTheUsualWindow() {
        DrivenLessons driven;
        QVERIFY(driven.openLesson(0));
        driven.view.setFixedSize(QSize(1280, 720) - (driven.window.size() - driven.view.size()));
        for (std::size_t index = 0; const Lesson& lesson : driven.model.course().lessons()) {
            QVERIFY(driven.openLesson(index++));
            for (std::size_t tab = 0; tab < lesson.kernels.size(); ++tab) {
                driven.model.showTab(tab);
                QVERIFY(driven.finish());
                QCOMPARE(driven.editor()->horizontalScrollBar()->maximum(), 0);
                QCOMPARE(driven.editor()->verticalScrollBar()->maximum(), 0);
            }
            QVERIFY(driven.view.minimumSizeHint().width() <= 1000);
        }
        QVERIFY(!driven.find<QPushButton>("Go on")->isEnabled()); // The last one is open.
    }

    void onlyTheMarkedLineOfAMethodWraps() {
        DrivenLessons driven;
        QVERIFY(driven.openLesson("banks"));
        driven.model.showTab(2);
        QVERIFY(driven.finish());
        const auto* const source = driven.window.findChild<SourceView*>();
        QCoreApplication::processEvents();
        for (QTextBlock line = source->document()->begin(); line.isValid(); line = line.next()) {
            QVERIFY(line.layout()->lineCount() <= 1 || line.text().trimmed() == source->markedLine());
        }
        VERIFY_CONTAINS(source->markedLine(), "tomic");
    }

    void thePictureAndTheDartsFollowTheStep() {
        DrivenLessons driven;
        QVERIFY(driven.openLesson("race"));
        const auto* const picture = driven.find<KernelPane>("Left")->findChild<MachinePicture*>();
        QCOMPARE(picture->scene().value().lanes.texts.at(31), "a");
        QCOMPARE(picture->scene().value().result.at('a'), 0U);
        driven.click("End");
        QCOMPARE(picture->scene().value().result.at('a'), 1U);
        QCOMPARE(picture->scene().value().lanes.texts.at(31), "1");
        QVERIFY(driven.openLesson("privatisation"));
        driven.click("End");
        QCOMPARE(picture->scene().value().privateCounts.size(), 4U);
        QVERIFY(driven.openLesson("random-numbers"));
        const QString all = driven.text("Estimate");
        VERIFY_CONTAINS(driven.prose("Explanation"), all);
        driven.model.showTab(1);
        QVERIFY(driven.finish());
        VERIFY_CONTAINS(driven.text("Estimate"), "of 32 darts");
        driven.click("End");
        QCOMPARE(driven.text("Estimate"), all);
    }

    void anOlderNameForAnExhibitStillOpensAndLongChoicesStack() {
        DrivenLessons driven;
        driven.window.showView(MainWindow::Learn);
        driven.view.open(write("darts.md", "---\ntitle: Darts\nexhibit: darts\ninput: darts u16 64\nleft: generate\n"
                                           "race: darts u8 256: lanes\nanswer: samples\n---\n## Predict\nHow many?\n"
                                           "- {samples}\n- As many as there are threads in the whole grid\n"));
        QVERIFY(driven.finish() && driven.find<QLabel>("Estimate")->isVisible());
        QCoreApplication::processEvents();
        QVERIFY(driven.choices().at(0)->y() < driven.choices().at(1)->y());
    }

    void keysStepThroughTheKernel() {
        DrivenLessons driven;
        QVERIFY(driven.openLesson(0) && QTest::qWaitForWindowActive(&driven.window));
        auto* const pane = driven.find<KernelPane>("Left");
        const auto lost = [&] { return pane->findChild<QLabel*>("lost updates")->text(); };
        QCOMPARE(lost(), "0");
        QTest::keyClick(&driven.window, Qt::Key_Right);
        QTest::keyClick(&driven.window, Qt::Key_Right);
        QCOMPARE(lost(), "31");
        QTest::keyClick(&driven.window, Qt::Key_Left);
        QCOMPARE(lost(), "0");
        driven.pick("Speed", "300");
        driven.click("Play");
        QVERIFY(QSignalSpy(pane, &KernelPane::moved).wait());
        QCOMPARE(lost(), "31");
    }

    void aClickerGoesThroughALesson() {
        DrivenLessons driven;
        QVERIFY(driven.openLesson(0) && QTest::qWaitForWindowActive(&driven.window));
        const double usual = driven.find<Prose>("Lesson text")->font().pointSizeF();
        driven.trigger("Present");
        QVERIFY(driven.window.isFullScreen() && driven.find<Prose>("Lesson text")->font().pointSizeF() > usual);
        driven.click("Text pane");
        QVERIFY(!driven.find<Prose>("Lesson text")->isVisible());
        const auto press = [&](Qt::Key key) {
            QTest::keyClick(driven.find<Select>("Input"), key);
            return driven.finish() ? driven.find<KernelPane>("Left")->position() : 99;
        };
        QCOMPARE(press(Qt::Key_PageDown), 1U);
        QCOMPARE(press(Qt::Key_PageUp), 0U);
        QVERIFY(press(Qt::Key_PageDown) + press(Qt::Key_PageDown) == 3 && driven.model.awaitsAnswer());
        press(Qt::Key_PageDown);
        QVERIFY(!driven.model.awaitsAnswer() && driven.choices().at(1)->accessibleName().startsWith("✓"));
        press(Qt::Key_PageDown);
        QCOMPARE(driven.model.lessonIndex(), 1U);
        press(Qt::Key_Escape);
        QVERIFY(!driven.window.isFullScreen() && driven.find<Prose>("Lesson text")->isVisible());
        QCOMPARE(driven.find<Prose>("Lesson text")->font().pointSizeF(), usual);
    }

    void everyMethodShowsItsSourceAtEveryLine() {
        DrivenLessons driven;
        QVERIFY(driven.openLesson("reductions"));
        driven.model.showTab(1);
        driven.model.setInput({Synthetic{Distribution::Normal, SampleType::U8, 99}});
        auto* const pane = driven.find<KernelPane>("Left");
        for (const std::string& kernel : traceableKernels()) {
            driven.pick("Shown method", qt(kernel));
            QVERIFY(driven.finish());
            QVERIFY2(pane->trace() != nullptr, kernel.c_str());
            for (std::size_t at = 0; at + 1 < pane->trace()->size(); at = pane->trace()->afterLoop(at)) {
                pane->goTo(at);
                QVERIFY2(!driven.window.findChild<SourceView*>()->markedLine().isEmpty(), kernel.c_str());
                pane->repaint();
            }
        }
    }

    void theInputIsAPhraseOrAPieceOfTheOpenFile() {
        DrivenLessons driven;
        Bytes data(5000);
        data.back() = std::byte{7};
        driven.open(m_folder.write("mine.bin", data));
        QVERIFY(driven.settle() && driven.openLesson("privatisation"));
        driven.type("Input", "<b>zz</b>");
        driven.click("Side by side");
        QVERIFY(driven.finish());
        QCOMPARE(driven.model.runs().at(1).trace->outcome().histogram.value().counts(0)['z'], 2U);
        driven.pick("Input", "Open file: its end");
        QVERIFY(driven.finish());
        QCOMPARE(driven.model.runs().at(0).trace->outcome().histogram.value().counts(0)[7], 1U);
        driven.model.showTab(1);
        driven.pick("Shown method", "podlozhnyuk64");
        QVERIFY(driven.finish());
        VERIFY_CONTAINS(driven.find<KernelPane>("Right")->findChild<QLabel*>("Why no trace")->text(),
                        "at most 64 bins");
    }

    void aLessonLeadsToItsRace() {
        DrivenLessons driven;
        QVERIFY(driven.awaitCards());
        QVERIFY(driven.openLesson("ceiling-and-bus"));
        driven.click("Try it in Compare");
        QVERIFY(DrivenWindow::waitUntil(driven.comparison, [&] {
            return !driven.comparison.isRacing() && !driven.comparison.isReadingRecorded();
        }));
        QCOMPARE(driven.window.findChild<RaceTable*>()->findItems("lanes", Qt::MatchExactly).size(), 1);
    }

    void aTeachersFileOpensHoweverItWasSaved() {
        const QString text =
            "---\r\ntitle: Mine\r\ninput: text abc\r\nleft: global\r\nrace: zipf u8 256: global\r\n"
            "answer: left.global_atomics\r\n---\r\nπ has {samples} <b>.\r\n## Predict\r\nWell?\r\n- 2\r\n- 3\r\n";
        DrivenLessons driven;
        const std::size_t builtIn = driven.model.course().lessons().size();
        for (const auto encoding : {QStringConverter::Utf8, QStringConverter::Utf16LE}) {
            driven.view.open(write("mine.md", QStringEncoder(encoding, QStringConverter::Flag::WriteBom)(text)));
            QVERIFY(driven.finish());
            QCOMPARE(driven.prose("Lesson text"), "π has 3 <b>.");
            QCOMPARE(driven.model.course().lessons().size(), builtIn + 1);
        }
    }

    void aTeachersFolderIsACourseThatIsRemembered() {
        QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, qt(m_folder.path("taught")));
        QVERIFY(QDir().mkpath(qt(m_folder.path("course"))));
        writePng(m_folder.path("course/wide.png"), {3000, 2, 8, 0, std::vector<std::uint16_t>(6000, 9)});
        write("course/1.md",
              "---\ntitle: One\npicture: wide.png\n---\n![](wide.png)\n## Predict\nWhy?\n## Answer\nSo.\n");
        write("course/2.md",
              "---\ntitle: Two\ninput: text ab\nleft: k.cu\nexercise: k.cu\n---\n{left.global_atomics}\n");
        QVERIFY(QFile::copy(":/lessons/atomic.cu", qt(m_folder.path("course/k.cu"))));
        {
            DrivenLessons driven(noCard, true);
            driven.chooseFile("Open Course…", m_folder.path("course"));
            QVERIFY(driven.finish());
            QCOMPARE(driven.find<PicturePanel>("Lesson picture")->picture().width(), 3000);
            QCoreApplication::processEvents();
            QCOMPARE(driven.find<Prose>("Lesson text")->horizontalScrollBar()->maximum(), 0);
            driven.click("Show the answer");
            QVERIFY(driven.find<Prose>("Explanation")->isVisible() && driven.openLesson(1));
            QCOMPARE(driven.prose("Lesson text"), "2");
        }
        QCOMPARE(DrivenLessons(noCard, true).model.course().lessons().size(), 2U);
        QVERIFY(QDir(qt(m_folder.path("course"))).removeRecursively());
        DrivenLessons driven(noCard, true);
        QVERIFY(driven.model.course().lessons().size() > 2 && driven.document.failure());
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(learn, LearnTest)
#include "learn_test.moc"

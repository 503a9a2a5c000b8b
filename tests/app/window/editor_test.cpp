// Writing a kernel in Learn.
#include "app/views/compare/race_setup.h"
#include "app/views/learn/kernel_pane.h"
#include "engine/io/output_file.h"
#include "tests/app/window/driven_lessons.h"

#include <QMessageBox>
#include <QTabBar>

namespace warptally::tests {

class EditorTest : public QObject {
    Q_OBJECT

    static CodeEditor* editorOf(DrivenLessons& driven) {
        driven.trigger("Write a Kernel");
        return driven.editor();
    }

    static QString title(const DrivenLessons& driven) { return driven.find<QTabBar>("Sources")->tabText(0); }

    std::string save(const std::string& name, const QString& text) const {
        OutputFile file(m_folder.path(name));
        file.write(text.toStdString());
        file.commit();
        return m_folder.path(name);
    }

    Folder m_folder;

private slots:
    void aMistakeIsMarkedSteppedToAndMended() {
        DrivenLessons driven;
        CodeEditor* const editor = editorOf(driven);
        const QString right = editor->toPlainText();
        editor->replaceText(QString(right).replace("atomicAdd(&bins[data[i]], 1)", "++bins[data[i]]"));
        driven.click("Check");
        QVERIFY(driven.finish());
        QCOMPARE(driven.verdict(), "Race on line 9; Wrong counts");
        QCOMPARE(editor->problemLines().at(0), 9U);
        QVERIFY(!driven.view.editorInSight()->findChild<QPushButton*>("Race")->isEnabled());
        driven.trigger("Rewind");
        driven.click("Show the step");
        QVERIFY(driven.finish());
        QCOMPARE(driven.find<KernelPane>("Left")->position(),
                 driven.model.ownDraft().judgement()->problems[0].step.value());

        editor->goToLine(1);
        QTest::keyClick(editor, Qt::Key_Return);
        QCOMPARE(editor->problemLines().at(0), 10U);
        VERIFY_CONTAINS(driven.text("Check status"), "Edited");
        editor->undo();
        editor->undo();
        QCOMPARE(editor->toPlainText(), right);
        driven.trigger("Check Kernel");
        QVERIFY(driven.finish());
        VERIFY_CONTAINS(driven.verdict(), "inputs; Global atomics on line 9");
        QVERIFY(editor->problemLines().empty());

        driven.trigger("Two Kernels Side by Side");
        QVERIFY(driven.finish());
        QVERIFY(driven.find<KernelPane>("Left")->trace()->outcome().histogram ==
                driven.find<KernelPane>("Right")->trace()->outcome().histogram);
        driven.click("Your kernel");
        QVERIFY(driven.finish() && !editor->isVisible() && driven.model.lessonText());
    }

    void itStepsThroughTheOpenFile() {
        DrivenLessons driven;
        writePng(m_folder.path("rgb.png"), {2, 2, 8, 2, std::vector<std::uint16_t>(12, 9)});
        QVERIFY(driven.openAndSettle(m_folder.path("rgb.png")));
        editorOf(driven);
        driven.click("Check");
        QVERIFY(driven.finish());
        driven.pick("Input", "Open file: its start");
        QCoreApplication::processEvents();
        QVERIFY(driven.finish());
        auto* const pane = driven.find<KernelPane>("Left");
        driven.trigger("Go to the End");
        QVERIFY(!pane->grab().isNull());
        QCOMPARE(pane->trace()->resultAfter(pane->position()).at(9), 12U);
    }

    void linesAreIndented() {
        DrivenLessons driven;
        CodeEditor* const editor = editorOf(driven);
        editor->clear();
        QTest::keyClicks(editor, "if (a) {\rb;\r}\rc;");
        QCOMPARE(editor->toPlainText(), "if (a) {\n    b;\n}\nc;");
        editor->selectAll();
        QTest::keyClick(editor, Qt::Key_Tab);
        QCOMPARE(editor->toPlainText(), "    if (a) {\n        b;\n    }\n    c;");
        QTest::keyClick(editor, Qt::Key_Backtab);
        QTest::keyClick(editor, Qt::Key_Backtab);
        QCOMPARE(editor->toPlainText(), "if (a) {\nb;\n}\nc;");
    }

    void aFileIsFollowedAndWorkIsNeverDropped() {
        DrivenLessons driven;
        CodeEditor* const editor = editorOf(driven);
        KernelDraft& draft = driven.model.ownDraft();
        driven.chooseFile("Open Kernel…", save("a.cu", "one"));
        QCOMPARE(editor->toPlainText(), "one");
        save("a.cu", "two");
        QVERIFY(DrivenWindow::waitUntil(draft, [&] { return editor->toPlainText() == "two"; }));
        editor->replaceText("mine");
        save("a.cu", "three");
        QVERIFY(DrivenWindow::waitUntil(draft, [&] { return draft.isInConflict(); }));
        driven.chooseFile("Open Kernel…", save("b.cu", "other"));
        delete driven.find<QMessageBox>(QString());
        QCOMPARE(editor->toPlainText(), "mine");
        driven.trigger("Save Kernel");
        QCOMPARE(readKernelText(m_folder.path("a.cu")), "mine");
        QCOMPARE(title(driven), "a.cu");
        QVERIFY(!draft.isInConflict());
    }

    void unsavedWorkOutlivesAWindowThatIsNeverClosed() {
        QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, qt(m_folder.path("settings")));
        const QString text = "@Invalid(\"ü\"), ;\n\tx = 1;\n";
        {
            DrivenLessons first(noCard, true);
            QSignalSpy kept(&first.model.ownDraft(), &KernelDraft::stateChanged);
            editorOf(first)->replaceText(text);
            QVERIFY(kept.wait(DrivenWindow::patienceMilliseconds));
        }
        DrivenLessons second(noCard, true);
        QCOMPARE(editorOf(second)->toPlainText(), text);
        QCOMPARE(title(second), "mine.cu (unsaved)");
    }

    void aCheckCanBeCancelled() {
        DrivenLessons driven;
        editorOf(driven);
        driven.click("Check");
        QCOMPARE(driven.find<QPushButton>("Check")->text(), "Cancel");
        driven.click("Check");
        QVERIFY(driven.finish());
        QCOMPARE(driven.verdict(), "Not checked yet");
    }

    void theEditorBorrowsTheShortcutsOfOtherMenus() {
        DrivenLessons driven;
        const auto keyOf = [&](const char* entry) { return driven.find<QAction>(entry)->shortcut(); };
        editorOf(driven);
        QVERIFY(keyOf("Save Kernel") == QKeySequence::Save && keyOf("Save Run as JSON…").isEmpty());
        driven.window.showView(MainWindow::Compare);
        QVERIFY(keyOf("Save Kernel").isEmpty() && keyOf("Save Run as JSON…") == QKeySequence::Save);
    }

    void itRacesOnACard() {
        if (kernels::listCards().cards.empty()) {
            QSKIP("There is no NVIDIA card.");
        }
        DrivenLessons driven(thisMachine());
        QVERIFY(driven.awaitCards());
        driven.trigger("Race Kernel");
        QVERIFY(driven.finish());
        QVERIFY(DrivenWindow::waitUntil(driven.comparison, [&] { return !driven.comparison.isRacing(); }));
        const Row& own = driven.comparison.run()->cases.at(0).rows.back();
        QCOMPARE(qt(own.config.method) + ".cu", driven.model.ownDraft().name());
        QCOMPARE(own.verdict, Verdict::Exact);
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(editor, EditorTest)
#include "editor_test.moc"

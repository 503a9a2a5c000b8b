// The form of a lesson file.
#include "app/options/lesson_files.h"
#include "engine/core/errors.h"
#include "engine/learn/facts.h"
#include "tests/support/files.h"
#include "tests/support/suite.h"

namespace warptally::tests {

class LessonTest : public QObject {
    Q_OBJECT

    static Lesson parsed(const std::string& fields, const std::string& text = {}) {
        return parseLesson("---\ntitle: T\n" + fields + "---\n" + text, "x.md", [](const std::string& name) {
            return KernelFile{name, ""};
        });
    }

    static LessonText read(const std::string& fields, const std::string& text) {
        return readLesson(parsed(fields, text), {}, [] { return std::span<const BenchRun>(); });
    }

    static QString problem(const std::string& fields, const std::string& text = {}) {
        return messageOf<Error>([&] { read(fields, text); });
    }

    Folder m_folder;

private slots:
    void aFaultyLessonNamesItsLine() {
        VERIFY_CONTAINS(messageOf<FileError>([] { parseLesson("# Title", "x.md", {}); }), "between two lines of ---");
        VERIFY_CONTAINS(problem("input: uniform u8 many\n"), "line 3, input: 'many' is not");
        VERIFY_CONTAINS(problem("Title: b\n"), "given twice");
        VERIFY_CONTAINS(problem("left: a.cu\n"), "lacks the field 'input'");
        VERIFY_CONTAINS(problem("left: ../a.cu\n"), "beside the lesson");
        VERIFY_CONTAINS(problem("limits: barriers=1\n"), "lacks the field 'exercise'");
        VERIFY_CONTAINS(problem("exercise: a.cu\nlimits: walls=1\n"), "barriers");
        VERIFY_CONTAINS(problem("", "{lane}"), "no such fact");
        VERIFY_CONTAINS(problem("", "## Predict\nWell?\n- a\n- b\n"), "mark the right choice");
        VERIFY_CONTAINS(problem("", "## Predict\nWell?\n- [x] a\n- [x] b\n"), "only one choice");
    }

    void codeKeepsItsBracesAndItsHeadings() {
        const std::string code = "```cuda\nif (a) { b; }\n## Predict\n- x\nint w = {lanes};\n```\n";
        const LessonText text = read("", "`{a}` \\{ {lanes*2/4}\n" + code);
        QCOMPARE(text.body, "`{a}` { 16\n```cuda\nif (a) { b; }\n## Predict\n- x\nint w = 32;\n```\n");
        QVERIFY(!text.hasQuestion());
    }

    void anAnswerMayBeInWords() {
        const LessonText marked = read("", "## Predict\nWhy?\n- [ ] Luck\n- [X] The banks,\n  of course\n\nSo.\n");
        QCOMPARE(marked.choices, (std::vector<std::string>{"Luck", "The banks, of course"}));
        QCOMPARE(marked.rightChoice.value(), 1U);
        const LessonText open = read("", "## Predict\nWhy?\n## Answer\n- One\n- Two\n");
        QVERIFY(open.choices.empty());
        QCOMPARE(open.explanation, "- One\n- Two\n");
    }

    void anExerciseHasAGoalAndHints() {
        const Lesson lesson =
            parsed("exercise: a.cu\nlimits: barriers=2\nlimits on: lowest 99\n", "## Exercise\nMend it.\n- A\n- B\n");
        QCOMPARE(lesson.text.task, "Mend it.\n");
        QCOMPARE(lesson.text.hints, (std::vector<std::string>{"A", "B"}));
        QVERIFY(lesson.exercise.value().assignment.measuredOn == (Trial{99, Trial::Lowest}));
        QCOMPARE(lesson.exercise.value().assignment.limits.at("barriers"), 2);
        QCOMPARE(parsed("", "## Exercise\n- A\n").text.body, "## Exercise\n- A\n"); // As it was before exercises.
    }

    void aFolderIsACourseInNaturalOrder() {
        VERIFY_CONTAINS(messageOf<FileError>([&] { loadCourse(m_folder.path("")); }), "no lessons");
        m_folder.writeText("README.md", "About");
        m_folder.writeText("week10.md", "---\ntitle: Ten\n---\n");
        m_folder.writeText("Week2.md", "---\ntitle: Two\nexercise: a.cu\n---\n");
        VERIFY_CONTAINS(messageOf<FileError>([&] { loadCourse(m_folder.path("")); }), "a.cu");
        m_folder.writeText("a.cu", "// histogram: --type u16 --bins 9 --range 0:9\n");
        const std::vector<Lesson> course = loadCourse(m_folder.path(""));
        QCOMPARE(course.size(), 2U);
        QCOMPARE(course[0].exercise.value().start.histogram.bins.size(), 9U);
        QCOMPARE(course[1].title, "Ten");
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(lesson, LessonTest)
#include "lesson_test.moc"

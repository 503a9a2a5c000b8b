// What the built-in lessons say, and their exercises.
#include "app/views/learn/bar_list.h"
#include "tests/app/window/driven_lessons.h"

#include <QRegularExpression>

namespace warptally::tests {

class CourseTest : public QObject {
    Q_OBJECT

    /// Pairs of a text in the starting file, and what takes its place.
    using Patch = QStringList;

    /// GB/s of the open lesson's race on a distribution, in the order of its methods.
    static std::vector<double> speeds(const DrivenLessons& driven, std::size_t race = 0) {
        const Lesson& lesson = *driven.model.lesson();
        const Match match = speedsOf(lesson, lesson.races.at(race), &Comparison::recorded).value();
        std::vector<double> all;
        std::ranges::transform(match.result.rows, std::back_inserter(all), &Row::gigabytesPerSecond);
        return all;
    }

    static bool isNear(double first, double second) { return std::abs(first / second - 1) < 0.02; }

    static const Counters& total(const DrivenLessons& driven, std::size_t side = 0) {
        return driven.model.runs().at(side).trace->outcome().total;
    }

    static bool pickInput(DrivenLessons& driven, const QString& distribution) {
        driven.pick("Input", "Synthetic: " + distribution);
        return driven.finish();
    }

    static bool edit(DrivenLessons& driven, const Patch& patch) {
        QString text = driven.editor()->toPlainText();
        for (qsizetype pair = 0; pair < patch.size(); pair += 2) {
            if (!text.contains(patch[pair])) {
                return false;
            }
            text.replace(patch[pair], patch[pair + 1]);
        }
        driven.editor()->replaceText(text);
        driven.press("Check");
        return driven.finish();
    }

private slots:
    /// Each solution is what the last hint says.
    void everyExerciseFailsForItsReasonAndCanBeSolved() {
        const std::map<std::string, std::tuple<Problem::Kind, const char*, Patch>> exercises{
            {"letters.cu", {Problem::Race, "bins[", {"bins[bin]++;", "atomicAdd(&bins[bin], 1);"}}},
            {"sparse.cu",
             {Problem::OverLimit,
              "global atomics",
              {"(i < n)", "(i < n && data[i] != 0)", "// Your code here.",
               "unsigned sum = 0; for (int b = 1; b < 256; b++) sum += bins[b]; bins[0] = n - sum;"}}},
            {"tiles.cu",
             {Problem::OverLimit,
              "input sectors",
              {"row = threadIdx.x", "row = threadIdx.y", "column = threadIdx.y", "column = threadIdx.x"}}},
            {"hasty.cu", {Problem::Race, "mine[", {"int i =", "__syncthreads(); int i ="}}},
            {"fine.cu",
             {Problem::OverLimit,
              "global atomics",
              {"(n + 255) / 256", "8 * sms", "if (i < n)", "for (; i < n; i += gridDim.x * blockDim.x)"}}},
            {"streaks.cu",
             {Problem::WrongCounts, "add up to 0", {"    }\n}", "    }\natomicAdd(&bins[current], run);}"}}},
            {"words.cu",
             {Problem::WrongCounts,
              "add up to 256",
              {"    }\n\n", "}\nif (first < n % 4) atomicAdd(&mine[data[n - 1 - first] / 4], 1);\n"}}},
            {"layout.cu",
             {Problem::OverLimit,
              "bank conflicts",
              {"copy * 64 + bin", "bin * 32 + copy", "threadIdx.x, c)", "threadIdx.x, (lane + c) % 32)"}}},
            {"narrow.cu",
             {Problem::WrongCounts,
              "should have",
              {"unsigned word = 0;", "unsigned word = 0, seen = 0;", "64 * 8);",
               "64 * 8); if (++seen == 255) { flush(word, bins); word = seen = 0; }"}}},
            {"tokens.cu",
             {Problem::WrongCounts,
              "should have",
              {"dim3(1, 2)", "dim3(1, (bins + 8191) / 8192)", "atomicAdd(&bins[",
               "if (mine[b] > 0) atomicAdd(&bins["}}},
            {"peak.cu",
             {Problem::WrongCounts,
              "tallest",
              {"if (h > height)\n            height = h;", "int b = __shfl_down_sync(~0u, bin, step); if (h > height "
                                                           "|| (h == height && b < bin)) { height = h; bin = b; }"}}},
            {"chain.cu", {Problem::WrongCounts, "should have", {"scramble(bits, 1)", "scramble(i, 1)"}}}};
        DrivenLessons driven;
        std::size_t solved = 0;
        for (std::size_t index = 0; const Lesson& lesson : driven.model.course().lessons()) {
            QVERIFY(driven.openLesson(index++));
            QCOMPARE(lesson.exercise.has_value(), !lesson.kernels.empty());
            if (!lesson.exercise) {
                continue;
            }
            qInfo("%s", lesson.exercise->start.name.c_str());
            const auto& [kind, words, patch] = exercises.at(lesson.exercise->start.name);
            driven.click("Go on");
            QVERIFY(lesson.text.hints.size() >= 2 && edit(driven, {}) && !driven.model.course().isSolved(lesson));
            driven.click("Next hint");
            QVERIFY(driven.find<Prose>("Hints")->height() > 0 && driven.find<Prose>("Goal")->height() > 0);
            const Problem first = driven.view.editorInSight()->draft().judgement()->problems.at(0);
            QCOMPARE(first.kind, kind);
            VERIFY_CONTAINS(qt(inOneLine(first)), words);
            QVERIFY(edit(driven, patch));
            VERIFY_CONTAINS(driven.verdict(), "Solved");
            solved += driven.model.course().isSolved(lesson) ? 1 : 0;
        }
        QCOMPARE(solved, exercises.size());
    }

    void everyLessonRunsWithNoCompilerAndCanBeAnswered() {
        qputenv("WARPTALLY_COMPILER", "/nowhere");
        const auto restore = qScopeGuard([] { qunsetenv("WARPTALLY_COMPILER"); });
        DrivenLessons driven;
        QCOMPARE(driven.model.course().lessons().size(), QDir(":/lessons").entryList({"*.md"}).size());
        for (std::size_t index = 0; const Lesson& lesson : driven.model.course().lessons()) {
            QVERIFY2(driven.openLesson(index++), qPrintable(driven.text("Message")));
            const auto right = static_cast<int>(driven.model.lessonText().value().rightChoice.value());
            QVERIFY(!driven.find<Prose>("Explanation")->isVisible());
            QCOMPARE(driven.find<BarList>("Speeds")->isVisible(), !lesson.speedsWait);
            driven.choices().at(right == 0 ? 1 : 0)->click();
            VERIFY_CONTAINS(driven.text("Right or wrong"), "Not quite");
            QVERIFY(driven.choices().at(right == 0 ? 1 : 0)->accessibleName().startsWith("✗"));
            QVERIFY(driven.choices().at(right)->accessibleName().startsWith("✓"));
            driven.choices().at(right)->click();
            QCOMPARE(driven.text("Right or wrong"), "Right.");
            VERIFY_CONTAINS(driven.text("Whose speeds"), "Recorded on NVIDIA H100");
            QCOMPARE(driven.find<BarList>("Speeds")->bars().size(),
                     lesson.races.size() * (lesson.races[0].configs.size() + 1));
            for (std::size_t tab = 0; tab < driven.model.tabs().size(); ++tab) {
                driven.model.showTab(tab);
                QVERIFY(driven.finish() && driven.model.runs().back().trace);
            }
        }
    }

    /// Only names, code and a year have digits. Numbers in words are those of the code, or are tested below.
    void noLessonSpellsOutAFigure() {
        const QRegularExpression allowed(R"(\{[^}]*\}|`[^`]*`|H100|[GR]TX \d+|16-bit|\bu8\b|of 2012)");
        Course course;
        QVERIFY(!course.lessons().empty());
        for (const Lesson& lesson : course.lessons()) {
            const LessonText& text = lesson.text;
            const QString prose = qt(text.body + text.question + text.explanation + text.task).remove(allowed);
            QVERIFY2(!prose.contains(QRegularExpression(R"(\d)")), lesson.title.c_str());
        }
    }

    void theLessonsOnGlobalMemoryHold() {
        DrivenLessons driven;
        QVERIFY(driven.openLesson("race"));
        VERIFY_CONTAINS(driven.text("Whose speeds"), "Red gives wrong counts");
        QCOMPARE(total(driven).lostUpdates, 31);
        QVERIFY(driven.openLesson("coalescing") && speeds(driven)[0] > 2 * speeds(driven)[1]);
        QVERIFY(speeds(driven)[0] < 32 * speeds(driven)[1]);
        QCOMPARE(total(driven, 1).inputSectors, 8192);
        QCOMPARE(total(driven).globalAtomics, 1); // No pixel is saturated.
        QVERIFY(driven.openLesson("privatisation") && speeds(driven, 1)[1] > speeds(driven, 1)[0]);
        QCOMPARE(total(driven).globalAtomics, 4 * 8);
        QVERIFY(driven.openLesson("coarsening") && std::ranges::is_sorted(speeds(driven)));
        QCOMPARE(total(driven, 1).inputSectors, 4 * total(driven).inputSectors);
        QVERIFY(driven.openLesson("aggregation") && isNear(speeds(driven, 1)[0], speeds(driven, 1)[1]));
        QVERIFY(speeds(driven)[3] <= speeds(driven)[2] && isNear(speeds(driven)[2], speeds(driven, 1)[2]));
        QVERIFY(pickInput(driven, "constant"));
        QCOMPARE(total(driven).globalAtomics, 8 * 256);
        QVERIFY(driven.openLesson("wide-loads") && speeds(driven, 1)[1] > speeds(driven)[1]);
        QCOMPARE(total(driven).inputSectors, 8192 / 32);
        const Trace& wide = *driven.model.runs().at(0).trace;
        QCOMPARE(wide.costOf(driven.model.firstStep(0)).inputSectors, 16);
    }

    void theLessonsOnSharedMemoryHold() {
        DrivenLessons driven;
        QVERIFY(driven.openLesson("banks") && isNear(speeds(driven)[1], speeds(driven, 1)[1]));
        QVERIFY(speeds(driven, 1)[0] < speeds(driven)[0] && speeds(driven)[0] < speeds(driven)[1]);
        const std::int64_t random = total(driven).bankConflicts;
        const auto countingConflicts = [&] {
            std::int64_t sum = 0;
            for (const LineCost& line : driven.model.runs().at(1).trace->lines()) {
                sum += line.cost.sharedAtomics != 0 ? line.cost.bankConflicts : 0;
            }
            return sum;
        };
        QVERIFY(random > 0 && total(driven, 1).bankConflicts == 0);
        QVERIFY(pickInput(driven, "ramp") && total(driven).bankConflicts > random &&
                total(driven, 1).bankConflicts == 0);
        driven.model.showTab(1);
        QVERIFY(pickInput(driven, "uniform") && edit(driven, {"value * 32 + lane", "lane * 256 + value"}));
        QVERIFY(countingConflicts() >= random);

        QVERIFY(driven.openLesson("trish") && isNear(speeds(driven)[0], speeds(driven, 1)[0]));
        QVERIFY(std::ranges::is_sorted(speeds(driven)));
        for (const Distribution distribution : allDistributions) {
            QVERIFY(pickInput(driven, qt(nameOf(distribution))));
            QCOMPARE(total(driven).collisions + total(driven).bankConflicts + total(driven).sharedAtomics, 0);
        }
        QVERIFY(driven.openLesson("many-bins") && std::ranges::is_sorted(speeds(driven)));
        QCOMPARE(total(driven).sharedAtomics, 1024);
    }

    void theLastLessonsHold() {
        DrivenLessons driven;
        QVERIFY(driven.openLesson("occupancy") && std::ranges::is_sorted(speeds(driven)));
        QCOMPARE(driven.text("Verdict"), "16 SMs × 3 = 48 blocks. Occupancy 12.5%, limited by shared memory.");
        driven.pick("Card model", "H100");
        VERIFY_CONTAINS(driven.text("Verdict"), "132 SMs × 13 = 1,716 blocks");
        driven.find<QSlider>("Threads a block")->setValue(32);
        VERIFY_CONTAINS(driven.text("Verdict"), "264 blocks. Occupancy 100%, limited by threads");
        QVERIFY(driven.openLesson("reductions") && std::abs(speeds(driven)[1] / speeds(driven)[0] - 1) < 0.5);
        QVERIFY(edit(driven, {"int b = __shfl_down_sync(~0u, bin, step);",
                              "int b = bin; if (h > height) b = __shfl_down_sync(~0u, bin, step);"}));
        VERIFY_CONTAINS(qt(driven.view.editorInSight()->draft().judgement()->problems.at(0).hint), "out of any if");
        QVERIFY(driven.openLesson("random-numbers"));
        const Histogram darts = driven.model.runs().at(0).trace->outcome().histogram.value();
        QVERIFY(edit(driven, {"sms), 256>>>", "sms), 512>>>"}));
        QVERIFY(driven.model.runs().at(0).trace->outcome().histogram == darts);
        QVERIFY(!driven.text("Estimate").contains("differ") && edit(driven, {"scramble(i, 1)", "scramble(i, 2)"}));
        VERIFY_CONTAINS(driven.text("Estimate"), "differ");
        QVERIFY(driven.openLesson("ceiling-and-bus"));
        VERIFY_CONTAINS(driven.text("Winner"), "Make your prediction");
        driven.choices().at(0)->click();
        VERIFY_CONTAINS(driven.text("Winner"), "the CPU");
        driven.pick("Amount of data", "1 MiB");
        VERIFY_CONTAINS(driven.text("Winner"), "the GPU");
        driven.click("CUDA must start");
        QVERIFY(!driven.find<BarList>("Ratios")->bars().empty());
        for (const BarList::Bar& ratio : driven.find<BarList>("Ratios")->bars()) {
            QVERIFY(ratio.parts.at(0).length > 1);
        }
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(course, CourseTest)
#include "course_test.moc"

#include "app/views/learn/lesson_panel.h"

#include "app/views/learn/bar_list.h"
#include "app/views/learn/exercise_box.h"
#include "app/views/learn/prediction_box.h"
#include "app/views/learn/prose.h"
#include "app/widgets/theme.h"
#include "engine/core/wording.h"
#include "engine/report/bench_report.h"

#include <QScrollBar>
#include <QTimer>

namespace warptally {

LessonPanel::LessonPanel(Document& document, LessonModel& model, Comparison& comparison)
    : m_document(document), m_model(model), m_comparison(comparison), m_body(new Prose("Lesson text")),
      m_prediction(new PredictionBox(model)), m_speeds(new BarList("Speeds", 1.2)), m_exercise(new ExerciseBox) {
    m_speedPart = makeFrame(makeColumn({m_speeds, m_provenance}, {.spacing = 4}));
    QLayout* const page = makeColumn({m_title, m_body, m_prediction, m_speedPart, m_exercise, Stretch{1}},
                                     {.spacing = 9, .margins = {0, 0, 6, 0}});
    m_scroller = makeScroller(makeFrame(page, "page"));
    m_scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_race->setToolTip("Race this lesson's methods in the Compare view");
    setRole(this, "card");
    setLayout(makeColumn({m_scroller, makeRow({m_race, m_back, m_next}, {.spacing = 6, .margins = {0, 0, 8, 0}})},
                         {.spacing = 8, .margins = {14, 10, 6, 8}}));

    connect(m_race, &QPushButton::clicked, this, [this] {
        enterRaces(std::span(m_model.lesson(), 1));
        emit raceWanted(m_model.lesson()->races.front());
    });
    connect(m_back, &QPushButton::clicked, this, [this] { m_model.showTab(0); });
    connect(m_next, &QPushButton::clicked, this,
            [this] { leadsToExercise() ? m_model.showTab(m_model.tabs().size() - 1) : emit nextWanted(); });
    connect(&model, &LessonModel::changed, this, &LessonPanel::refresh);
    connect(&document, &Document::changed, this, &LessonPanel::showSpeeds);
    connect(&comparison, &Comparison::changed, this, &LessonPanel::showSpeeds);
    onThemeChange(this, [this] { showSpeeds(); });
}

bool LessonPanel::leadsToExercise() const {
    return m_model.lesson()->exercise && !m_model.isOnExercise();
}

bool LessonPanel::turnPage(bool forward) {
    QScrollBar* const bar = m_scroller->verticalScrollBar();
    const int before = bar->value();
    bar->setValue(before + (forward ? 1 : -1) * bar->pageStep() * 4 / 5);
    return isVisible() && bar->value() != before;
}

void LessonPanel::revealAnswer() {
    m_prediction->reveal();
}

void LessonPanel::showText(const LessonText& lessonText) {
    const Lesson& lesson = *m_model.lesson();
    m_body->showMarkdown(qt(lessonText.body), lesson.path);
    m_scroller->verticalScrollBar()->setValue(0);
    m_prediction->showQuestion(lessonText);
    if (lesson.exercise) {
        m_exercise->showExercise(lesson, lessonText);
    }
    // New widgets join the order of Tab at its very end. Each goes after the button, and the button after them.
    QWidget* last = m_race;
    for (QWidget* const stop : m_prediction->choices() + QList{m_race, m_back, m_next}) {
        setTabOrder(std::exchange(last, stop), stop);
    }
}

void LessonPanel::refresh() {
    const Lesson* const lesson = m_model.lesson();
    const std::optional<LessonText>& lessonText = m_model.lessonText();
    const bool isNew = !std::exchange(m_showsText, lessonText.has_value());
    if (lesson == nullptr) {
        return;
    }
    const bool onExercise = m_model.isOnExercise();
    const bool showsLesson = lessonText && (!onExercise || lesson->kernels.empty());
    if (lessonText) {
        if (isNew) {
            showText(*lessonText);
        }
        m_prediction->showAnswer();
    }
    m_title->setText((onExercise && !lesson->kernels.empty() ? "Exercise: " : "") + qt(lesson->title));
    m_body->setVisible(showsLesson);
    m_prediction->setVisible(showsLesson && lesson->text.hasQuestion());
    m_exercise->setVisible(lessonText && onExercise);
    m_exercise->setSolved(m_model.course().isSolved(*lesson));
    m_back->setVisible(onExercise && !lesson->kernels.empty());
    m_next->setText(leadsToExercise() ? "Go to the exercise" : "Next lesson");
    m_next->setEnabled(leadsToExercise() || m_model.lessonIndex() + 1 < m_model.course().lessons().size());
    showSpeeds();
    if (std::exchange(m_awaitedAnswer, lessonText && m_model.awaitsAnswer()) && lessonText && !m_awaitedAnswer) {
        // Once the layout has made room for the explanation.
        QTimer::singleShot(30, this, [this] { m_scroller->verticalScrollBar()->setValue(m_prediction->y() - 4); });
    }
}

void LessonPanel::showSpeeds() {
    const Lesson* const lesson = m_model.lesson();
    if (lesson == nullptr) {
        return;
    }
    const bool hasRace = !lesson->races.empty() && !m_model.isOnExercise();
    const bool waits = lesson->speedsWait && m_model.awaitsAnswer();
    // With no card, Compare has only the CPU and its own recorded runs to add.
    const bool addsWithoutCard =
        hasRace && lesson->racers.empty() &&
        (!lesson->speeds || std::ranges::count(lesson->races.front().configs, MethodConfig{"cpu"}) != 0);
    m_race->setVisible(addsWithoutCard || (hasRace && !m_document.lacksCard()));
    m_speedPart->setVisible(hasRace && m_model.lessonText() && !waits);
    if (!m_model.lessonText()) {
        return;
    }
    const BenchRun* const here = m_comparison.ownRun();
    const auto measured = [&](const BenchCase& race) {
        return findMatch(std::span(here, here == nullptr ? 0 : 1), race);
    };
    // Bars on one scale come from one machine.
    const bool isMeasured =
        std::ranges::all_of(lesson->races, [&](const BenchCase& race) { return measured(race).has_value(); });
    std::vector<BarList::Bar> bars;
    QString provenance = "No run of this race has been recorded.";
    bool allExact = true;
    for (const BenchCase& race : lesson->races) {
        if (const std::optional<Match> match =
                isMeasured ? measured(race) : speedsOf(*lesson, race, &Comparison::recorded)) {
            bars.push_back({"GB/s for " + qt(match->result.title()), {}, {}});
            for (const Row& row : match->result.rows) {
                const double speed = row.gigabytesPerSecond();
                allExact = allExact && row.verdict == Verdict::Exact;
                bars.push_back({qt(row.config.label()),
                                {{speed, row.verdict == Verdict::Exact ? theme().accent : theme().bad}},
                                qt(speedFigure(speed))});
            }
            provenance = qt(provenanceOf(*match->run, isMeasured)) + ".";
        }
    }
    m_speeds->setBars(std::move(bars));
    m_provenance->setText((allExact ? "" : "Red gives wrong counts. ") + provenance);
}

} // namespace warptally

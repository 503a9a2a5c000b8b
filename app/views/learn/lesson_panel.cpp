#include "app/views/learn/lesson_panel.h"

#include "app/views/learn/bar_list.h"
#include "app/views/learn/prediction_box.h"
#include "app/widgets/theme.h"
#include "engine/core/wording.h"
#include "engine/report/bench_report.h"

#include <QScrollBar>
#include <QTimer>

namespace warptally {

LessonPanel::LessonPanel(LessonModel& model, Comparison& comparison)
    : m_model(model), m_comparison(comparison), m_body(makeProse("Lesson text")),
      m_prediction(new PredictionBox(model)), m_speeds(new BarList("Speeds", 1.2)) {
    m_speedPart = makeFrame(makeColumn({m_raceTitle, m_speeds, m_provenance}, {.spacing = 4, .margins = {0, 4, 0, 0}}));
    QLayout* const page =
        makeColumn({m_title, m_body, m_prediction, m_speedPart, Stretch{}}, {.spacing = 8, .margins = {0, 0, 6, 0}});
    m_scroller = makeScroller(makeFrame(page, "page"));
    m_scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_race->setToolTip("Race this lesson's methods in the Compare view");
    m_next->setToolTip("Next Lesson (Ctrl+Down)");
    QLayout* const buttons = makeRow({m_race, m_next}, {.spacing = 6, .margins = {0, 0, 8, 0}});
    setRole(this, "card");
    setLayout(makeColumn({m_scroller, buttons}, {.spacing = 8, .margins = {16, 12, 8, 12}}));

    connect(m_race, &QPushButton::clicked, this, [this] { emit raceWanted(m_model.lesson().race); });
    connect(m_next, &QPushButton::clicked, this, &LessonPanel::nextWanted);
    connect(&model, &LessonModel::changed, this, &LessonPanel::refresh);
    connect(&model, &LessonModel::answersChanged, this, [this] {
        // Once the layout has made room for the explanation.
        QTimer::singleShot(0, this, [this] { m_scroller->ensureWidgetVisible(m_prediction, 0, 0); });
    });
    connect(&comparison, &Comparison::changed, this, &LessonPanel::showSpeeds);
    onThemeChange(this, [this] { showSpeeds(); });
}

void LessonPanel::refresh() {
    const std::optional<LessonText>& lessonText = m_model.lessonText();
    m_title->setText(qt(m_model.lesson().title));
    m_next->setEnabled(&m_model.lesson() != &m_model.lessons().back());
    m_prediction->setVisible(lessonText.has_value());
    m_speedPart->setVisible(lessonText.has_value());
    if (!lessonText) {
        m_body->clear();
        m_scroller->verticalScrollBar()->setValue(0);
    } else if (!m_showsText) {
        m_body->setText(qt(lessonText->body));
        m_prediction->showQuestion(*lessonText);
        // New widgets join the order of Tab at its very end. Each goes after the button, and the button after them.
        QWidget* last = m_race;
        for (QWidget* const stop : m_prediction->choices() + QList{m_race, m_next}) {
            setTabOrder(std::exchange(last, stop), stop);
        }
    }
    m_showsText = lessonText.has_value();
    showSpeeds();
}

void LessonPanel::showSpeeds() {
    if (!m_model.lessonText()) {
        return;
    }
    const BenchCase& race = m_model.lesson().race;
    const BenchRun* const here = m_comparison.ownRun();
    const std::optional<Match> measured = findMatch(std::span(here, here == nullptr ? 0 : 1), race);
    const std::optional<Match> match = measured ? measured : findMatch(Comparison::recorded(), race);
    std::vector<BarList::Bar> bars;
    bool allExact = true;
    for (const Row& row : match ? match->result.rows : std::vector<Row>()) {
        const double speed = row.gigabytesPerSecond();
        allExact = allExact && row.verdict == Verdict::Exact;
        bars.push_back({qt(row.config.label()),
                        {{speed, row.verdict == Verdict::Exact ? theme().accent : theme().bad}},
                        qt(speedFigure(speed))});
    }
    m_speeds->setBars(std::move(bars));
    m_raceTitle->setText(match ? "GB/s for " + qt(match->result.title()) : "No run of this race has been recorded.");
    m_provenance->setText(match ? (allExact ? "" : "Red gives wrong counts. ") +
                                      qt(provenanceOf(*match->run, measured.has_value())) + "."
                                : "");
}

} // namespace warptally

#include "app/views/learn/lesson_panel.h"

#include "app/views/compare/provenance.h"
#include "app/views/learn/bar_list.h"
#include "app/widgets/theme.h"
#include "engine/core/wording.h"
#include "engine/measure/matching.h"

#include <QEvent>
#include <QScrollBar>

namespace warptally {
namespace {

QLabel* makeProse(const QString& name) {
    auto* label = new QLabel;
    label->setObjectName(name);
    label->setTextFormat(Qt::MarkdownText);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setFocusPolicy(Qt::NoFocus);
    return label;
}

} // namespace

LessonPanel::LessonPanel(Study& study, Comparison& comparison)
    : m_study(study), m_comparison(comparison), m_body(makeProse("Lesson text")), m_question(makeProse("Question")),
      m_explanation(makeProse("Explanation")), m_speeds(new BarList("Speeds", 1.2)) {
    m_title->setObjectName("Lesson title");
    m_title->setWordWrap(true);
    m_provenance->setObjectName("Whose speeds");
    m_provenance->setWordWrap(true);
    QPushButton* const race = makeButton("Try it in Compare");
    auto* page = new QWidget;
    setRole(page, "page");
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins(0, 0, 6, 0);
    column->setSpacing(8);
    for (QWidget* const part : std::initializer_list<QWidget*>{m_title, m_body, m_prediction = makePrediction(),
                                                                                m_speeds, m_provenance, race}) {
        column->addWidget(part);
    }
    column->addStretch();
    m_scroller->setWidget(page);
    m_scroller->setWidgetResizable(true);
    m_scroller->setFocusPolicy(Qt::NoFocus);
    m_scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    QVBoxLayout* const layout = makeCard(this);
    layout->setContentsMargins(16, 12, 8, 12);
    layout->addWidget(m_scroller);

    connect(race, &QPushButton::clicked, this,
            [this] { emit raceWanted(m_study.lessons().at(m_study.lessonIndex().value_or(0)).race); });
    connect(m_choices, &Segments::currentChanged, this, &LessonPanel::answer);
    connect(&study, &Study::changed, this, &LessonPanel::refresh);
    connect(&comparison, &Comparison::changed, this, &LessonPanel::showSpeeds);
}

QWidget* LessonPanel::makePrediction() {
    m_verdict->setObjectName("Right or wrong");
    auto* frame = new QFrame;
    setRole(frame, "inset");
    auto* layout = new QVBoxLayout(frame);
    layout->setContentsMargins(10, 8, 10, 8);
    for (QWidget* const part : std::initializer_list<QWidget*>{m_question, m_choices, m_verdict, m_explanation}) {
        layout->addWidget(part);
    }
    return frame;
}

void LessonPanel::refresh() {
    const std::optional<Reading>& reading = m_study.reading();
    m_title->setText(qt(m_study.lessons().at(m_study.lessonIndex().value_or(0)).title));
    m_prediction->setVisible(reading.has_value());
    if (!reading) {
        m_body->clear();
        m_scroller->verticalScrollBar()->setValue(0);
    } else if (!m_showsReading) {
        m_body->setText(qt(reading->body));
        m_question->setText("**Predict.** " + qt(reading->question).trimmed());
        QStringList choices;
        std::ranges::transform(reading->choices, std::back_inserter(choices), qt);
        m_choices->setChoices(choices, false);
        m_explanation->setText(qt(reading->explanation));
        m_verdict->hide();
        m_explanation->hide();
    }
    m_showsReading = reading.has_value();
    showSpeeds();
}

void LessonPanel::answer(int choice) {
    if (const std::optional<Reading>& reading = m_study.reading()) {
        const bool right = static_cast<std::size_t>(choice) == reading->rightChoice;
        m_verdict->setText(right ? "Right." : "Not quite. It is " + qt(reading->choices[reading->rightChoice]) + ".");
        setRole(m_verdict, right ? "good" : "warning");
        m_verdict->show();
        m_explanation->show();
    }
}

void LessonPanel::showSpeeds() {
    const std::optional<std::size_t> index = m_study.lessonIndex();
    if (!index || !m_study.reading()) {
        m_speeds->setBars({});
        m_provenance->clear();
        return;
    }
    const Heat& race = m_study.lessons()[*index].race;
    const BenchRun* const here = m_comparison.ownRun();
    const std::optional<Match> measured = findMatch(std::span(here, here == nullptr ? 0 : 1), race);
    const std::optional<Match> match = measured ? measured : findMatch(Comparison::recorded(), race);
    std::vector<BarList::Bar> bars;
    for (const Row& row : match ? match->heat.rows : std::vector<Row>()) {
        const double speed = row.gigabytesPerSecond();
        bars.push_back({qt(row.entrant.label()),
                        {{speed, row.verdict == Verdict::Exact ? theme().accent : theme().bad}},
                        qt(readable(speed >= 100 ? std::round(speed) : speed, 3))});
    }
    m_speeds->setBars(std::move(bars));
    m_provenance->setText(match ? "GB/s for " + qt(match->heat.title()) + ". " +
                                      provenanceOf(*match->run, measured.has_value()) + "."
                                : "No run of this race has been recorded.");
}

void LessonPanel::changeEvent(QEvent* event) {
    if (event->type() == QEvent::StyleChange) {
        showSpeeds();
    }
}

} // namespace warptally

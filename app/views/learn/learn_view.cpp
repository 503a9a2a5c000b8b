#include "app/views/learn/learn_view.h"

#include "app/views/learn/bus_panel.h"
#include "app/views/learn/lesson_list.h"
#include "app/views/learn/lesson_panel.h"
#include "app/views/learn/occupancy_panel.h"
#include "app/views/learn/player.h"

namespace warptally {

LearnView::LearnView(Document& document, Comparison& comparison)
    : m_document(document), m_model(document.engine()), m_list(new LessonList(m_model)),
      m_lesson(new LessonPanel(m_model, comparison)), m_player(new Player(document, m_model)),
      m_occupancy(new OccupancyPanel(document)), m_bus(new BusPanel) {
    m_lesson->setMinimumWidth(fontMetrics().averageCharWidth() * 42);
    m_lesson->setMaximumWidth(fontMetrics().averageCharWidth() * 72);
    for (QWidget* const exhibit : std::initializer_list<QWidget*>{m_player, m_occupancy, m_bus}) {
        m_exhibits->addWidget(exhibit);
    }
    QScrollArea* const scroller = makeScroller(m_exhibits); // So that no font is large enough to stretch the window.
    scroller->setObjectName("Exhibit");
    QFrame* const listCard = makeFrame(makeColumn({m_list}, {.margins = {6, 8, 6, 8}}), "card");
    setLayout(makeRow({listCard, {m_lesson, 2}, {scroller, 5}}, {.spacing = 10}));

    connect(m_lesson, &LessonPanel::raceWanted, this, &LearnView::raceWanted);
    connect(m_lesson, &LessonPanel::nextWanted, this, [this] { stepThroughLessons(1); });
    connect(&m_model, &LessonModel::changed, this, &LearnView::showExhibit);
    connect(&m_model, &LessonModel::answersChanged, this, &LearnView::hideSpoilers);
    connect(&m_model, &LessonModel::failed, &document, &Document::reportFailure);
}

const QList<QAction*>& LearnView::playerCommands() const {
    return m_player->commands();
}

void LearnView::stepThroughLessons(int by) {
    const auto last = static_cast<int>(m_model.lessons().size()) - 1;
    m_model.openLesson(std::clamp(static_cast<int>(m_model.lessonIndex().value_or(0)) + by, 0, last));
}

void LearnView::addLesson(const QString& path) {
    const std::optional<Diagnostic> failure = attempt([&] { m_model.addLesson(path); });
    failure ? m_document.reportFailure(*failure) : m_document.dismissFailure();
}

void LearnView::showEvent(QShowEvent* /*event*/) {
    if (!m_model.lessonIndex()) {
        m_model.resume();
    }
}

void LearnView::resizeEvent(QResizeEvent* /*event*/) {
    const int gaps = 2 * layout()->spacing() + 12;
    m_list->fitInto(width() - gaps - m_lesson->minimumWidth() - m_exhibits->minimumSizeHint().width());
}

void LearnView::showExhibit() {
    const Lesson& lesson = m_model.lesson();
    if (lesson.exhibit == Exhibit::Occupancy) {
        m_occupancy->setBlock(lesson.block);
    } else if (lesson.exhibit == Exhibit::Bus && !m_model.isWorking()) {
        m_bus->showRecorded(); // By now, the recorded runs have been read in the background.
    }
    m_exhibits->setCurrentIndex(static_cast<int>(lesson.exhibit));
    hideSpoilers();
}

void LearnView::hideSpoilers() {
    m_occupancy->showEveryCard(m_model.lessonIndex() && m_model.answerTo(m_model.lesson()));
}

} // namespace warptally

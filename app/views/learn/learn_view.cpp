#include "app/views/learn/learn_view.h"

#include "app/views/learn/bus_panel.h"
#include "app/views/learn/lesson_panel.h"
#include "app/views/learn/occupancy_panel.h"
#include "app/views/learn/player.h"

namespace warptally {

LearnView::LearnView(Document& document, Comparison& comparison)
    : m_document(document), m_player(new Player(document, m_study)), m_occupancy(new OccupancyPanel(document)),
      m_bus(new BusPanel) {
    setName(m_list, "Lessons");
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* listCard = new QFrame;
    QVBoxLayout* const inside = makeCard(listCard);
    inside->setContentsMargins(6, 8, 6, 8);
    inside->addWidget(m_list);
    listCard->setFixedWidth(fontMetrics().horizontalAdvance("00  Atomics and contention") + 28);
    auto* lesson = new LessonPanel(m_study, comparison);
    lesson->setMinimumWidth(fontMetrics().averageCharWidth() * 44);
    lesson->setMaximumWidth(fontMetrics().averageCharWidth() * 72);
    for (QWidget* const exhibit : std::initializer_list<QWidget*>{m_player, m_occupancy, m_bus}) {
        m_exhibits->addWidget(exhibit);
    }
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(10);
    layout->addWidget(listCard);
    layout->addWidget(lesson, 3);
    layout->addWidget(m_exhibits, 7);

    connect(m_list, &QListWidget::currentRowChanged, this, [this](int row) { m_study.openLesson(row); });
    connect(lesson, &LessonPanel::raceWanted, this, &LearnView::raceWanted);
    connect(&m_study, &Study::changed, this, &LearnView::refresh);
    connect(&m_study, &Study::failed, &document, &Document::reportFailure);
}

const QList<QAction*>& LearnView::playerCommands() const {
    return m_player->commands();
}

void LearnView::turnLessons(int by) {
    const auto last = static_cast<int>(m_study.lessons().size()) - 1;
    m_study.openLesson(std::clamp(static_cast<int>(m_study.lessonIndex().value_or(0)) + by, 0, last));
}

void LearnView::addLesson(const QString& path) {
    const std::optional<Failure> failure = attempt([&] { m_study.addLesson(path); });
    failure ? m_document.reportFailure(*failure) : m_document.dismissFailure();
}

void LearnView::showEvent(QShowEvent* /*event*/) {
    if (!m_study.lessonIndex()) {
        m_study.openLesson(0);
    }
}

void LearnView::refresh() {
    const std::size_t index = m_study.lessonIndex().value_or(0);
    const QSignalBlocker quiet(m_list);
    for (int row = 0; const Lesson& lesson : m_study.lessons()) {
        QListWidgetItem* const item = row < m_list->count() ? m_list->item(row) : new QListWidgetItem(m_list);
        // A figure space keeps the titles in line.
        item->setText(QString("%1  %2").arg(++row, 2, 10, QChar(0x2007)).arg(qt(lesson.title)));
    }
    m_list->setCurrentRow(static_cast<int>(index));
    const Lesson& lesson = m_study.lessons()[index];
    if (lesson.exhibit == Exhibit::Occupancy) {
        m_occupancy->setBlock(lesson.block);
        m_exhibits->setCurrentWidget(m_occupancy);
    } else {
        m_exhibits->setCurrentWidget(lesson.exhibit == Exhibit::Bus ? static_cast<QWidget*>(m_bus) : m_player);
    }
}

} // namespace warptally

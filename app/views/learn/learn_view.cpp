#include "app/views/learn/learn_view.h"

#include "app/views/learn/bus_panel.h"
#include "app/views/learn/kernel_panel.h"
#include "app/views/learn/lesson_list.h"
#include "app/views/learn/lesson_panel.h"
#include "app/views/learn/occupancy_panel.h"
#include "app/views/learn/player.h"

namespace warptally {

LearnView::LearnView(Document& document, Comparison& comparison)
    : m_document(document), m_model(document.engine()), m_draft(document.engine()), m_list(new LessonList(m_model)),
      m_write(makeButton({}, "compact")), m_lesson(new LessonPanel(m_model, comparison)),
      m_player(new Player(document, m_model)), m_occupancy(new OccupancyPanel(document)), m_bus(new BusPanel) {
    m_lesson->setMinimumWidth(fontMetrics().averageCharWidth() * 42);
    m_lesson->setMaximumWidth(fontMetrics().averageCharWidth() * 72);
    for (QWidget* const exhibit : std::initializer_list<QWidget*>{m_player, m_occupancy, m_bus}) {
        m_exhibits->addWidget(exhibit);
    }
    QScrollArea* const scroller = makeScroller(m_exhibits); // So that no font is large enough to stretch the window.
    scroller->setObjectName("Exhibit");
    QFrame* const listCard = makeFrame(makeColumn({m_list, m_write}, {.spacing = 6, .margins = {6, 8, 6, 8}}), "card");
    setLayout(makeRow({listCard, {m_lesson, 2}, {scroller, 5}}, {.spacing = 10}));

    setName(m_write, "Write your own kernel");
    m_write->setToolTip("Write your own kernel (Ctrl+Shift+K)");
    m_write->setCheckable(true);
    m_write->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);

    connect(m_write, &QPushButton::clicked, this,
            [this] { m_model.showsOwnKernel() ? stepThroughLessons(0) : writeKernel().setFocus(); });
    connect(&m_draft, &KernelDraft::judged, this, &LearnView::showJudgedKernel);
    connect(m_lesson, &LessonPanel::raceWanted, this, &LearnView::raceWanted);
    connect(m_lesson, &LessonPanel::nextWanted, this, [this] { stepThroughLessons(1); });
    connect(&m_model, &LessonModel::changed, this, &LearnView::showExhibit);
    connect(&m_model, &LessonModel::answersChanged, this, &LearnView::hideSpoilers);
    connect(&m_model, &LessonModel::failed, &document, &Document::reportFailure);
}

const QList<QAction*>& LearnView::playerCommands() const {
    return m_player->commands();
}

KernelPanel& LearnView::writeKernel() {
    if (m_editor == nullptr) {
        m_editor = new KernelPanel(m_draft, m_document);
        m_editor->setMinimumWidth(fontMetrics().averageCharWidth() * 60);
        static_cast<QBoxLayout*>(layout())->insertWidget(1, m_editor, 4);
        connect(m_editor, &KernelPanel::raceWanted, this, &LearnView::raceWanted);
        connect(m_player, &Player::ownLineChanged, m_editor, &KernelPanel::showStepAt);
        connect(m_editor, &KernelPanel::stepWanted, this, [this](const TriedProblem& problem) {
            m_model.showOwnKernel(m_draft.judgement()->kernel, problem.trial.value(), problem.step);
            m_player->setFocus();
        });
    }
    if (!m_model.showsOwnKernel()) {
        m_model.showOwnKernel(nullptr);
        showJudgedKernel();
    }
    return *m_editor;
}

/// At its first problem, if it has one.
void LearnView::showJudgedKernel() {
    if (!m_model.showsOwnKernel()) {
        return;
    }
    const Judgement* const judgement = m_draft.judgement();
    const TriedProblem first =
        judgement != nullptr && !judgement->passes() ? judgement->problems.front() : TriedProblem{};
    m_model.showOwnKernel(judgement != nullptr ? judgement->kernel : nullptr,
                          first.trial.value_or(LessonModel::firstOwnTrial), first.step);
}

void LearnView::stepThroughLessons(int by) {
    const auto last = static_cast<int>(m_model.lessons().size()) - 1;
    m_model.openLesson(std::clamp(static_cast<int>(m_model.lessonIndex().value_or(0)) + by, 0, last));
}

void LearnView::addLesson(const QString& path) {
    m_document.guarded([&] { m_model.addLesson(path); });
}

void LearnView::showEvent(QShowEvent* /*event*/) {
    if (!m_model.lessonIndex() && !m_model.showsOwnKernel()) {
        m_model.resume();
    }
    emit writingChanged();
}

void LearnView::hideEvent(QHideEvent* /*event*/) {
    emit writingChanged();
}

void LearnView::resizeEvent(QResizeEvent* /*event*/) {
    fitList();
}

void LearnView::fitList() {
    const int gaps = 2 * layout()->spacing() + 12;
    m_list->fitInto(m_model.showsOwnKernel()
                        ? 0
                        : width() - gaps - m_lesson->minimumWidth() - m_exhibits->minimumSizeHint().width());
    m_write->setText(m_list->hasTitles() ? "Write your own kernel" : "</>");
}

void LearnView::showExhibit() {
    const bool isOwn = m_model.showsOwnKernel();
    m_lesson->setVisible(!isOwn);
    m_write->setChecked(isOwn);
    if (m_editor != nullptr) {
        m_editor->setVisible(isOwn);
        // Two kernels need more of the width.
        static_cast<QBoxLayout*>(layout())->setStretchFactor(m_editor, m_model.experiments().size() == 2 ? 3 : 4);
        fitList();
        emit writingChanged();
    }
    const Lesson& lesson = m_model.lesson();
    if (isOwn) {
        m_exhibits->setCurrentWidget(m_player);
        return;
    }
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

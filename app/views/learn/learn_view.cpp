#include "app/views/learn/learn_view.h"

#include "app/views/learn/bus_panel.h"
#include "app/views/learn/clicker.h"
#include "app/views/learn/kernel_panel.h"
#include "app/views/learn/lesson_panel.h"
#include "app/views/learn/lesson_select.h"
#include "app/views/learn/occupancy_panel.h"
#include "app/views/learn/picture_panel.h"
#include "app/views/learn/player.h"
#include "app/views/learn/source_tabs.h"

#include <QScreen>

namespace warptally {

LearnView::LearnView(Document& document, Comparison& comparison)
    : m_document(document), m_model(document.engine()), m_lesson(new LessonPanel(document, m_model, comparison)),
      m_sources(new SourceTabs(document, m_model)), m_player(new Player(document, m_model)),
      m_occupancy(new OccupancyPanel(document)), m_bus(new BusPanel), m_picture(new PicturePanel) {
    for (QWidget* const exhibit :
         std::initializer_list<QWidget*>{m_player, makeScroller(m_occupancy), makeScroller(m_bus), m_picture}) {
        m_exhibits->addWidget(exhibit);
    }
    // They share the width in fixed parts, so that nothing moves from one lesson to the next.
    for (QWidget* const pane : std::initializer_list<QWidget*>{m_lesson, m_sources, m_exhibits}) {
        pane->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    }
    m_panes = makeFrame(makeRow({{m_lesson, 26}, {m_sources, 40}, {m_exhibits, 34}}, {.spacing = 8}));
    setLayout(makeColumn({makeToolbar(), {m_panes, 1}}, {.spacing = 8}));
    m_sources->hide();

    connect(m_lesson, &LessonPanel::raceWanted, this, &LearnView::raceWanted);
    connect(m_lesson, &LessonPanel::nextWanted, this, [this] { stepThroughLessons(1); });
    connect(m_sources, &SourceTabs::raceWanted, this, &LearnView::raceWanted);
    connect(m_sources, &SourceTabs::stepWanted, m_player, qOverload<>(&QWidget::setFocus));
    connect(m_player, &Player::siteChanged, m_sources, &SourceTabs::showSite);
    connect(&m_model, &LessonModel::tabsReplaced, this, &LearnView::prepareExhibit);
    connect(&m_model, &LessonModel::changed, this, &LearnView::refresh);
    connect(&m_model, &LessonModel::failed, &document, &Document::reportFailure);
}

QWidget* LearnView::makeToolbar() {
    QBoxLayout* const row = makeRow({{new LessonSelect(m_model), 3}}, {.spacing = 4, .margins = {8, 6, 8, 6}});
    for (const auto& [text, tip, by] :
         {std::tuple("‹", "Previous lesson (Ctrl+Up)", -1), {"›", "Next lesson (Ctrl+Down)", 1}}) {
        QPushButton* const button = makeButton(text, "compact");
        setName(button, tip);
        button->setToolTip(tip);
        connect(button, &QPushButton::clicked, this, [this, by = by] { stepThroughLessons(by); });
        row->addWidget(button);
    }
    QSizePolicy keepsPlace = m_player->controls()->sizePolicy();
    keepsPlace.setRetainSizeWhenHidden(true);
    m_player->controls()->setSizePolicy(keepsPlace);
    fillBox(row, {m_write, Gap{8}, {m_player->controls(), 10}, Gap{8}});
    for (std::size_t pane = 0; const char* const name : {"Text", "Source", "Picture"}) {
        QPushButton* const button = m_switches.at(pane++) = makeButton(name, "compact");
        setName(button, QString(name) + " pane");
        button->setToolTip("Show or hide this pane");
        button->setCheckable(true);
        button->setChecked(true);
        button->hide();
        connect(button, &QPushButton::clicked, this, &LearnView::refresh);
        row->addWidget(button);
    }
    row->addWidget(m_present);
    m_write->setToolTip("Write your own kernel (Ctrl+Shift+K)");
    m_write->setCheckable(true);
    m_present->setToolTip("Full screen, with larger text (F11). Page Down and Page Up then go through the lesson.");
    m_present->setCheckable(true);
    connect(m_write, &QPushButton::clicked, this,
            [this] { m_model.showsOwnKernel() ? stepThroughLessons(0) : writeKernel().setFocus(); });
    connect(m_present, &QPushButton::clicked, this, &LearnView::setPresenting);
    return makeFrame(row, "card");
}

const QList<QAction*>& LearnView::playerCommands() const {
    return m_player->commands();
}

KernelPanel& LearnView::writeKernel() {
    m_model.showOwnKernel();
    m_model.showTab(0);
    return *m_sources->editor();
}

KernelPanel* LearnView::editorInSight() const {
    return isVisible() && !m_sources->isHidden() ? m_sources->editor() : nullptr;
}

void LearnView::stepThroughLessons(int by) {
    const auto last = static_cast<int>(m_model.course().lessons().size()) - 1;
    const auto index = static_cast<std::size_t>(std::clamp(static_cast<int>(m_model.lessonIndex()) + by, 0, last));
    if (index != m_model.lessonIndex() || m_model.lesson() == nullptr) {
        m_model.openLesson(index);
    }
}

void LearnView::open(const QString& path) {
    m_document.guarded([&] { m_model.open(path); });
}

void LearnView::setPresenting(bool presenting) {
    if (presenting == isPresenting()) {
        return;
    }
    if (presenting) {
        m_clicker = new Clicker(*window());
        m_clicker->setParent(this);
        connect(m_clicker, &Clicker::pressed, this, &LearnView::click);
        connect(m_clicker, &Clicker::escaped, this, [this] { setPresenting(false); });
        setFocus();
    } else {
        std::exchange(m_clicker, nullptr)->deleteLater();
    }
    // The panes are made for a window of 720 lines, of which the bars that now go away take a part.
    const double scale = std::max(std::min(screen()->size().height() / 660.0, screen()->size().width() / 1180.0), 1.15);
    const QString sheet = QString("* { font-size: %1pt; } QLabel[role=\"heading\"] { font-size: %2pt; }");
    m_panes->setStyleSheet(presenting ? sheet.arg(font().pointSizeF() * scale).arg(13 * scale) : "");
    for (QPushButton* const button : m_switches) {
        button->setVisible(presenting);
        button->setChecked(true);
    }
    m_present->setChecked(presenting);
    m_write->setVisible(!presenting);
    emit presentingChanged(presenting);
    refresh();
}

/// Forward, it goes through the text, the kernel's lines, the answer and what follows it, and on to the next lesson.
void LearnView::click(bool forward) {
    if (m_model.isWorking()) {
        return;
    }
    const bool readsFirst = forward && m_model.awaitsAnswer();
    if ((readsFirst && m_lesson->turnPage(true)) || m_player->moveByLine(forward) || m_lesson->turnPage(forward)) {
        return;
    }
    if (readsFirst && m_model.lessonText()) {
        m_lesson->revealAnswer();
    } else if (m_model.lesson() != nullptr) {
        stepThroughLessons(forward ? 1 : -1);
    }
}

void LearnView::showEvent(QShowEvent* /*event*/) {
    if (m_model.lesson() == nullptr && !m_model.showsOwnKernel()) {
        m_model.resume();
    }
    emit editorChanged();
}

void LearnView::hideEvent(QHideEvent* /*event*/) {
    emit editorChanged();
}

void LearnView::prepareExhibit() {
    if (const Lesson* const lesson = m_model.lesson()) {
        if (lesson->exhibit == Exhibit::Occupancy) {
            m_occupancy->setBlock(lesson->block);
        }
        if (lesson->exhibit == Exhibit::Picture) {
            m_picture->showPictureOf(*lesson);
        }
    }
}

void LearnView::refresh() {
    const Lesson* const lesson = m_model.lesson();
    const Exhibit exhibit = lesson == nullptr || m_model.isOnExercise() ? Exhibit::Kernels : lesson->exhibit;
    const bool steps = exhibit == Exhibit::Kernels && !m_model.tabs().empty();
    const std::array exists{lesson != nullptr, steps, exhibit != Exhibit::None};
    bool anyShows = false;
    for (std::size_t pane = 0; pane < exists.size(); ++pane) {
        m_switches.at(pane)->setEnabled(exists.at(pane));
        anyShows = anyShows || (exists.at(pane) && m_switches.at(pane)->isChecked());
    }
    for (std::size_t pane = 0;
         QWidget* const widget : std::initializer_list<QWidget*>{m_lesson, m_sources, m_exhibits}) {
        if (!anyShows) {
            m_switches.at(pane)->setChecked(true);
        }
        widget->setVisible(exists.at(pane) && m_switches.at(pane)->isChecked());
        ++pane;
    }
    auto* const row = static_cast<QBoxLayout*>(m_panes->layout());
    row->setStretch(1, lesson != nullptr ? 40 : 48);
    row->setStretch(2, steps ? 34 : 74);
    m_player->controls()->setVisible(steps);
    m_write->setChecked(m_model.showsOwnKernel());
    m_exhibits->setCurrentIndex(static_cast<int>(exhibit));
    m_occupancy->showEveryCard(!m_model.awaitsAnswer());
    if (exhibit == Exhibit::Bus && m_model.lessonText()) {
        m_bus->showFor(*lesson, m_model.awaitsAnswer());
    }
    emit editorChanged();
}

} // namespace warptally

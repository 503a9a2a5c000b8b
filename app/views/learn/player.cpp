#include "app/views/learn/player.h"

#include "app/views/learn/darts_panel.h"
#include "app/views/learn/input_select.h"
#include "app/views/learn/kernel_pane.h"

#include <QAction>
#include <QEvent>

namespace warptally {
namespace {

constexpr std::array stepsPerSecond{1, 3, 10, 30, 300};
constexpr int mostTicksPerSecond = 30;

} // namespace

Player::Player(Document& document, LessonModel& model)
    : m_model(model), m_panes{new KernelPane("Left"), new KernelPane("Right")}, m_darts(new DartsPanel),
      m_controls(makeControls(document)) {
    setLayout(makeColumn({{m_panes[0], 1}, {m_panes[1], 1}, {m_darts, 1}}, {.spacing = 8}));
    m_controls->installEventFilter(this);
    for (std::size_t side = 0; side < m_panes.size(); ++side) {
        connect(m_panes.at(side), &KernelPane::moved, this, [this, side, pane = m_panes.at(side)] {
            if (m_model.steppedTabs().at(side) == m_model.currentTab()) {
                emit siteChanged(pane->trace()->at(pane->position()).step.site);
            }
        });
    }
    connect(m_panes[0], &KernelPane::moved, this, [this] { m_darts->showStep(m_panes[0]->position()); });
    connect(&m_timer, &QTimer::timeout, this, &Player::tick);
    connect(m_speed, &Select::currentIndexChanged, this, [this] { setPlaying(m_timer.isActive()); });
    connect(&model, &LessonModel::changed, this, &Player::refresh);
}

QAction* Player::addCommand(const QString& text, const QKeySequence& key, const std::function<void()>& act) {
    auto* action = new QAction(text, this);
    action->setObjectName(text);
    action->setShortcut(key);
    action->setEnabled(false);
    connect(action, &QAction::triggered, this, act);
    m_commands.append(action);
    return action;
}

QWidget* Player::makeControls(Document& document) {
    setName(m_speed, "Speed");
    m_speed->setToolTip("Steps a second (+ and −)");
    for (const int speed : stepsPerSecond) {
        m_speed->addItem(QString("%1/s").arg(speed));
    }
    m_speed->setCurrentIndex(1);
    m_speed->setMinimumContentsLength(3);
    QLayout* const row =
        makeRow({makeLabel("Input", "muted"), {new InputSelect(document, m_model), 1}}, {.spacing = 3});
    const auto addButton = [&, this](const QString& label, const QString& text, const QKeySequence& key,
                                     const std::function<void()>& act) {
        QAction* const action = addCommand(text, key, act);
        QPushButton* const button = makeButton(label, "compact");
        button->setToolTip(text + " (" + key.toString(QKeySequence::NativeText) + ")");
        connect(button, &QPushButton::clicked, this, [this, button, action] {
            if (!button->hasFocus()) {
                setFocus(); // A field that kept it would take the keys that step.
            }
            action->trigger();
        });
        row->addWidget(button);
        return button;
    };
    const auto moving = [this](const Move& move) {
        return [this, move] {
            setPlaying(false);
            moveTo(move);
        };
    };
    addButton("Rewind", "Rewind", Qt::Key_Home, moving([](const Trace&, auto) { return 0; }));
    addButton("Back", "Step Back", Qt::Key_Left, moving([](const Trace&, auto at) { return at == 0 ? 0 : at - 1; }));
    m_play = addButton("Play", "Play or Pause", Qt::Key_P, [this] { setPlaying(!m_timer.isActive()); });
    m_play->setMinimumWidth(m_play->fontMetrics().horizontalAdvance("Pause") + 20);
    addButton("Step", "Step", Qt::Key_Right, moving([](const Trace&, auto at) { return at + 1; }));
    addButton("Skip", "Skip to a New Line", Qt::Key_PageDown, moving(&Trace::afterLoop));
    addButton("End", "Go to the End", Qt::Key_End, moving([](const Trace& trace, auto) { return trace.size(); }));
    row->addWidget(m_speed);
    m_second = addButton("Side by side", "Two Kernels Side by Side", Qt::Key_T, [this] { m_model.toggleSideBySide(); });
    m_second->setCheckable(true);
    addCommand("Faster", Qt::Key_Plus,
               [this] { m_speed->setCurrentIndex(std::min(m_speed->currentIndex() + 1, m_speed->count() - 1)); });
    addCommand("Slower", Qt::Key_Minus, [this] { m_speed->setCurrentIndex(std::max(m_speed->currentIndex() - 1, 0)); });
    return makeFrame(row);
}

void Player::moveTo(const Move& move) {
    for (KernelPane* const pane : m_panes) {
        if (pane->trace() != nullptr) {
            pane->goTo(move(*pane->trace(), pane->position()));
        }
    }
}

bool Player::atEnd() const {
    return std::ranges::all_of(m_panes, [](const KernelPane* pane) {
        return pane->trace() == nullptr || pane->position() + 1 == pane->trace()->size();
    });
}

void Player::setPlaying(bool playing) {
    if (playing && atEnd()) {
        moveTo([](const Trace&, auto) { return 0; });
    }
    playing ? m_timer.start(1000 / std::min(stepsPerSecond.at(m_speed->currentIndex()), mostTicksPerSecond))
            : m_timer.stop();
    m_play->setText(playing ? "Pause" : "Play");
}

void Player::tick() {
    const int steps = std::max(stepsPerSecond.at(m_speed->currentIndex()) / mostTicksPerSecond, 1);
    moveTo([steps](const Trace&, auto at) { return at + steps; });
    if (atEnd()) {
        setPlaying(false);
    }
}

bool Player::moveByLine(bool forward) {
    setPlaying(false);
    bool hasMoved = false;
    for (KernelPane* const pane : m_panes) {
        if (const Trace* const trace = pane->trace()) {
            const std::size_t from = pane->position();
            std::size_t before = std::min(pane->firstStep(), from);
            while (trace->nextNewLine(before) < from) {
                before = trace->nextNewLine(before);
            }
            pane->goTo(forward ? trace->nextNewLine(from) : before);
            hasMoved = hasMoved || pane->position() != from;
        }
    }
    return hasMoved;
}

void Player::refresh() {
    setPlaying(false);
    const std::vector<std::size_t>& stepped = m_model.steppedTabs();
    for (std::size_t side = 0; side < m_panes.size(); ++side) {
        const bool isUsed = side < stepped.size();
        const LessonModel::Run* const run = side < m_model.runs().size() ? &m_model.runs()[side] : nullptr;
        m_panes.at(side)->setVisible(isUsed);
        m_panes.at(side)->setRun(isUsed ? qt(m_model.tabs()[stepped[side]].name()) : "", run, m_model.telling(),
                                 run != nullptr && run->trace ? m_model.firstStep(side) : 0);
    }
    const auto* const recipe = std::get_if<Synthetic>(&m_model.input().data);
    const bool throwsDarts = stepped.size() == 1 && recipe != nullptr && recipe->distribution == Distribution::Darts;
    m_darts->setVisible(throwsDarts);
    m_darts->setTrace(throwsDarts ? m_panes[0]->trace() : nullptr);
    m_darts->showStep(m_panes[0]->position());
    m_second->setChecked(stepped.size() == 2);
    m_second->setEnabled(!m_model.isOnExercise());
}

bool Player::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::Show || event->type() == QEvent::Hide) {
        setPlaying(false);
        for (QAction* const command : std::as_const(m_commands)) {
            command->setEnabled(event->type() == QEvent::Show);
        }
    }
    return false;
}

} // namespace warptally

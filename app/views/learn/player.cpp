#include "app/views/learn/player.h"

#include "app/views/learn/darts_panel.h"
#include "app/views/learn/kernel_pane.h"

#include <QAction>

namespace warptally {
namespace {

constexpr std::array stepsPerSecond{1, 3, 10, 30, 300};
constexpr int mostTicksPerSecond = 30;

} // namespace

Player::Player(Document& document, LessonModel& model)
    : m_document(document), m_model(model), m_panes{new KernelPane("Left"), new KernelPane("Right")},
      m_darts(new DartsPanel) {
    QLabel* const why = makeLabel("Once your kernel compiles, you can step through it here.", "muted");
    m_nothing = makeFrame(makeRow({{why, 1, Qt::AlignCenter}}), "card");
    m_controls = makeControls();
    QLayout* const panes = makeRow({{m_panes[0], 1}, {m_panes[1], 1}, {m_darts, 1}, {m_nothing, 1}});
    setLayout(makeColumn({m_controls, {panes, 1}}, {.spacing = 10}));
    for (std::size_t side = 0; side < m_panes.size(); ++side) {
        connect(m_panes.at(side), &KernelPane::moved, this, [this, pane = m_panes.at(side)] {
            if (pane->trace()->own() != nullptr) {
                emit ownLineChanged(pane->trace()->at(pane->position()).step.site.line);
            }
        });
        connect(m_panes.at(side), &KernelPane::experimentChosen, this, [this, side](const Experiment& experiment) {
            if (std::vector<Experiment> experiments = m_model.experiments(); side < experiments.size()) {
                experiments[side] = experiment;
                m_model.setExperiments(experiments);
            }
        });
    }
    connect(m_panes[0], &KernelPane::moved, this, [this] { m_darts->showStep(m_panes[0]->position()); });
    connect(&m_timer, &QTimer::timeout, this, &Player::tick);
    connect(m_speed, &Select::currentIndexChanged, this, [this] { setPlaying(m_timer.isActive()); });
    connect(m_input, &Select::chosen, this, &Player::chooseInput, Qt::QueuedConnection);
    connect(&model, &LessonModel::changed, this, &Player::refresh);
    connect(&document, &Document::opened, this, &Player::offerInputs);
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

QWidget* Player::makeControls() {
    setName(m_input, "Input");
    m_input->setToolTip("Type a phrase, or pick a distribution or a piece of the open file.");
    setName(m_speed, "Speed");
    m_speed->setToolTip("Steps a second (+ and −)");
    for (const int speed : stepsPerSecond) {
        m_speed->addItem(QString("%1/s").arg(speed));
    }
    m_speed->setCurrentIndex(1);
    m_speed->setFixedWidth(fontMetrics().horizontalAdvance("300/s") + 36);
    QLayout* const row = makeRow({{m_input, 1}}, {.spacing = 4, .margins = {8, 7, 8, 7}});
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
    m_second = addButton("Side by side", "Two Kernels Side by Side", Qt::Key_T, [this] { toggleSecond(); });
    m_second->setCheckable(true);
    addCommand("Faster", Qt::Key_Plus,
               [this] { m_speed->setCurrentIndex(std::min(m_speed->currentIndex() + 1, m_speed->count() - 1)); });
    addCommand("Slower", Qt::Key_Minus, [this] { m_speed->setCurrentIndex(std::max(m_speed->currentIndex() - 1, 0)); });
    return makeFrame(row, "card");
}

void Player::moveTo(const Move& move) {
    for (KernelPane* const pane : m_panes) {
        if (pane->trace() != nullptr) {
            pane->goTo(static_cast<std::ptrdiff_t>(move(*pane->trace(), pane->position())));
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

void Player::offerTrials(const Offer& offer) const {
    const KernelHistogram& histogram = m_model.ownExperiment().value().own->file().histogram;
    const auto* const shown = std::get_if<KernelTrial>(&m_model.input().data);
    const Trial first = LessonModel::firstOwnTrial;
    for (const Trial& trial : {shown != nullptr ? shown->trial : first,
                               first,
                               {1},
                               {first.samples, Trial::Lowest},
                               {first.samples, Trial::Ramp},
                               {4099}}) {
        offer(qt(trial.description()), {KernelTrial{trial, histogram}});
    }
}

void Player::offerPrepared(const Offer& offer) const {
    const LessonInput& prepared = m_model.lesson().input;
    LessonInput synthetic{Synthetic{Distribution::Uniform, SampleType::U8, excerptSamples}};
    if (const auto* const phrase = std::get_if<Phrase>(&prepared.data)) {
        offer(qt(phrase->text), prepared);
    } else {
        synthetic = prepared;
    }
    for (const Distribution distribution : allDistributions) {
        std::get<Synthetic>(synthetic.data).distribution = distribution;
        offer("Synthetic: " + qt(nameOf(distribution)), synthetic);
    }
}

LessonInput Player::withOwnBins(LessonInput input) const {
    if (const std::optional<Experiment>& own = m_model.ownExperiment()) {
        input.bins = optionsFor(own->own->file().histogram.bins);
    }
    return input;
}

void Player::offerInputs() {
    if (m_model.showsOwnKernel() ? !m_model.ownExperiment() : !m_model.lessonIndex()) {
        return;
    }
    m_inputs.clear();
    m_input->clear();
    const auto offer = [this](const QString& name, const LessonInput& input) {
        if (m_inputs.emplace(name, input).second) {
            m_input->addItem(name);
        }
    };
    m_model.showsOwnKernel() ? offerTrials(offer) : offerPrepared(offer);
    if (const auto& open = m_document.result(); open && open->whole) {
        for (const auto& [part, place] : {std::pair("start", 0.0), {"middle", 0.5}, {"end", 1.0}}) {
            offer(QString("Open file: its ") + part,
                  withOwnBins({Excerpt{open->whole->source, place, excerptSamples}}));
        }
    }
    const auto shown = std::ranges::find(m_inputs, m_model.input(), &decltype(m_inputs)::value_type::second);
    const auto* const typed = std::get_if<Phrase>(&m_model.input().data);
    const QString unlisted = typed != nullptr ? qt(typed->text) : "A file that was open before";
    m_input->showText(shown != m_inputs.end() ? shown->first : unlisted);
    m_input->lineEdit()->setCursorPosition(0);
}

void Player::chooseInput(const QString& text) {
    m_model.setInput(m_inputs.contains(text) ? m_inputs.at(text) : withOwnBins({Phrase{text.toStdString()}}));
    setFocus(); // Or the keys that step would move the cursor.
}

void Player::toggleSecond() {
    std::vector<Experiment> experiments = m_model.experiments();
    const std::vector<Experiment>& prepared = m_model.lesson().experiments;
    if (!experiments.empty()) {
        experiments.resize(3 - experiments.size(), prepared.size() == 2 && !m_model.showsOwnKernel()
                                                       ? prepared[1]
                                                       : Experiment{"scalar", {{"block", 32}, {"grid", 2}}});
        m_model.setExperiments(experiments);
    }
}

void Player::refresh() {
    setPlaying(false);
    const std::vector<Experiment>& experiments = m_model.experiments();
    const LessonModel::Run none;
    m_nothing->setVisible(experiments.empty());
    m_controls->setVisible(!experiments.empty());
    m_speed->setVisible(!m_model.showsOwnKernel()); // Beside the editor, the input needs its room.
    emit ownLineChanged(0);
    for (std::size_t side = 0; side < m_panes.size(); ++side) {
        const bool used = side < experiments.size();
        const LessonModel::Run* const run = side < m_model.runs().size() ? &m_model.runs()[side] : nullptr;
        m_panes.at(side)->setVisible(used);
        m_panes.at(side)->offer(m_model.ownExperiment());
        m_panes.at(side)->setRun(used ? experiments[side] : Experiment{"global"}, used ? run : &none,
                                 m_model.input().isPhrase(), !m_model.showsOwnKernel() && m_model.lesson().startsEarly);
    }
    if (const std::optional<std::uint64_t> step = m_model.wantedStep(); step && m_panes[0]->trace() != nullptr) {
        m_panes[0]->goTo(static_cast<std::ptrdiff_t>(*step));
    }
    const auto* const recipe = std::get_if<Synthetic>(&m_model.input().data);
    const bool throwsDarts = experiments.size() == 1 && experiments[0].kernel == generateKernel && recipe != nullptr &&
                             recipe->distribution == Distribution::Darts;
    m_darts->setVisible(throwsDarts);
    m_darts->setTrace(throwsDarts ? m_panes[0]->trace() : nullptr);
    m_darts->showStep(m_panes[0]->position());
    m_second->setChecked(experiments.size() == 2);
    offerInputs();
}

void Player::showEvent(QShowEvent* /*event*/) {
    std::ranges::for_each(m_commands, [](QAction* command) { command->setEnabled(true); });
}

void Player::hideEvent(QHideEvent* /*event*/) {
    setPlaying(false);
    std::ranges::for_each(m_commands, [](QAction* command) { command->setEnabled(false); });
}

} // namespace warptally

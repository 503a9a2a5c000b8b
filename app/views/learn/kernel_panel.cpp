#include "app/views/learn/kernel_panel.h"

#include "app/views/learn/code_editor.h"
#include "app/views/learn/verdict_list.h"
#include "app/widgets/dialogs.h"
#include "engine/core/wording.h"

#include <QFileInfo>
#include <QMessageBox>
#include <QSplitter>

namespace warptally {
namespace {

/// The counters of the margin, and their short names, in the order in which they get room.
constexpr std::array<std::pair<const char*, const char*>, 6> marginCounters{{{"lost_updates", "lost"},
                                                                             {"global_atomics", "global"},
                                                                             {"input_sectors", "sectors"},
                                                                             {"shared_atomics", "shared"},
                                                                             {"bank_conflicts", "conflicts"},
                                                                             {"collisions", "collide"}}};

} // namespace

KernelPanel::KernelPanel(std::shared_ptr<KernelDraft> draft, Document& document)
    : m_draft(std::move(draft)), m_document(document), m_editor(new CodeEditor) {
    auto* verdict = new VerdictList(*m_draft);
    auto* parts = new QSplitter(Qt::Vertical);
    m_verdict = makeFrame(makeColumn({verdict}, {.margins = {10, 8, 4, 8}}), "inset");
    parts->addWidget(makeFrame(makeColumn({{m_editor, 1}, makeButtons()}, {.spacing = 6})));
    parts->addWidget(m_verdict);
    parts->setHandleWidth(8);
    parts->setChildrenCollapsible(false);
    parts->setSizes({680, 320});
    setLayout(makeColumn({parts}));
    setFocusProxy(m_editor);
    m_verdict->setVisible(!m_draft->original() || m_draft->isExercise());

    m_editor->replaceText(m_draft->text());
    connect(m_editor, &QPlainTextEdit::textChanged, this, [this] { m_draft->edit(m_editor->toPlainText()); });
    connect(m_draft.get(), &KernelDraft::textReplaced, this,
            [this] { m_editor->replaceText(QString(m_draft->text())); });
    connect(m_draft.get(), &KernelDraft::judged, this, &KernelPanel::showVerdict);
    connect(m_draft.get(), &KernelDraft::changed, this, &KernelPanel::refresh);
    connect(&document, &Document::changed, this, &KernelPanel::refresh);
    connect(verdict, &VerdictList::stepWanted, this, &KernelPanel::stepWanted);
    connect(verdict, &VerdictList::lineWanted, this, [this](unsigned line) {
        m_editor->goToLine(line);
        m_editor->setFocus();
    });
    refresh();
}

QLayout* KernelPanel::makeButtons() {
    const bool isOwn = !m_draft->original();
    QPushButton* const open = makeButton("Open…", "quiet");
    QPushButton* const save = makeButton(isOwn ? "Save" : "Save…", "quiet");
    setName(open, "Open a kernel");
    if (!isOwn) {
        open->hide();
    }
    save->setToolTip(isOwn ? "Save the kernel (Ctrl+S)" : "Save a copy (Ctrl+S). Your edits are kept here anyway.");
    m_reload->setToolTip("Take the file's text. Undo brings yours back.");
    m_reset->setToolTip("Take the lesson's text. Undo brings yours back.");
    m_check->setToolTip("Compile it, and try it in the emulator (Ctrl+Enter)");
    m_check->setMinimumWidth(m_check->fontMetrics().horizontalAdvance("Cancel") + 52);
    m_status->setObjectName("Check status");
    connect(open, &QPushButton::clicked, this, &KernelPanel::askToOpen);
    connect(save, &QPushButton::clicked, this, &KernelPanel::save);
    connect(m_reset, &QPushButton::clicked, m_draft.get(), &KernelDraft::reset);
    connect(m_reload, &QPushButton::clicked, this,
            [this] { m_document.guarded([this] { m_draft->open(m_draft->path()); }); });
    connect(m_race, &QPushButton::clicked, this, &KernelPanel::race);
    connect(m_check, &QPushButton::clicked, this, [this] {
        m_racesNext = false;
        m_draft->isChecking() ? m_draft->cancel() : m_draft->check();
    });
    return makeRow({{m_status, 1}, m_reload, m_reset, open, save, Gap{4}, m_check, m_race}, {.spacing = 4});
}

/// The font suits the text as the lesson has it, so that it stays the same while the user types.
bool KernelPanel::event(QEvent* event) {
    if (event->type() == QEvent::Resize || event->type() == QEvent::FontChange) {
        const std::optional<KernelFile>& original = m_draft->original();
        const int below = m_check->sizeHint().height() + 6 + (m_draft->isExercise() ? height() / 6 : 0);
        m_editor->fit(original ? qt(original->text) : "", size() - QSize(0, below),
                      font().pointSizeF() * (original ? 1.35 : 1));
    }
    return QWidget::event(event);
}

void KernelPanel::open(const QString& path) {
    const auto replace = [this, path] { m_document.guarded([&] { m_draft->open(path); }); };
    if (!m_draft->hasUnsavedWork()) {
        replace();
    } else if (QFileInfo(path).absoluteFilePath() != m_draft->path()) {
        auto* question = new QMessageBox(QMessageBox::Question, "Unsaved work",
                                         m_draft->name() + " has unsaved work. Drop it, and open " +
                                             QFileInfo(path).fileName() + "?",
                                         QMessageBox::Discard | QMessageBox::Cancel, this);
        question->setTextFormat(Qt::PlainText);
        question->setDefaultButton(QMessageBox::Cancel);
        question->setAttribute(Qt::WA_DeleteOnClose);
        connect(question->button(QMessageBox::Discard), &QPushButton::clicked, this, replace);
        question->open();
    }
}

void KernelPanel::askToOpen() {
    warptally::askToOpen(*window(), "Open a kernel",
                         m_draft->path().isEmpty() ? "" : QFileInfo(m_draft->path()).absolutePath(),
                         "CUDA (*.cu *.cuh);;All files (*)", std::bind_front(&KernelPanel::open, this));
}

void KernelPanel::save() {
    m_draft->path().isEmpty() ? askToSaveAs() : m_document.guarded([this] { m_draft->saveAs(m_draft->path()); });
}

void KernelPanel::askToSaveAs() {
    askToSave(*window(), "Save the kernel", m_draft->path().isEmpty() ? m_draft->name() : m_draft->path(), "cu",
              [this](const QString& path) { m_document.guarded([&] { m_draft->saveAs(path); }); });
}

void KernelPanel::race() {
    if (m_document.lacksCard()) {
        m_document.reportFailure(
            {"A race needs an NVIDIA card. Without one, compare your kernel's counters with another's: Side by side."});
    } else if (m_draft->judgement() == nullptr || m_draft->isEditedSinceCheck()) {
        m_racesNext = true;
        m_draft->check();
    } else if (m_draft->judgement()->passes()) {
        emit raceWanted(m_draft->enterRace());
    }
}

bool KernelPanel::isTraced() const {
    return m_trace && m_trace->own() != nullptr && qt(m_trace->own()->file().text) == m_draft->text();
}

void KernelPanel::showCounts(std::shared_ptr<const Trace> trace, const Telling& telling, const std::string& secret) {
    m_trace = std::move(trace);
    m_notes.clear();
    for (const LineCost& line : m_trace ? m_trace->lines() : std::vector<LineCost>()) {
        for (const auto& [id, name] : marginCounters) {
            if (const std::int64_t count = line.cost.*counterNamed(id).field; count > 0 && telling.tellsOf(id)) {
                m_notes[line.site.line] += (id == secret ? "?" : qt(readable(count))) + " " + name;
            }
        }
    }
    refresh();
}

void KernelPanel::showStepAt(unsigned line) {
    m_stepLine = line;
    m_editor->markStep(isTraced() ? line : 0);
}

void KernelPanel::showVerdict() {
    const Judgement* const judgement = m_draft->isEditedSinceCheck() ? nullptr : m_draft->judgement();
    std::vector<unsigned> lines;
    for (const Problem& problem : judgement != nullptr ? judgement->problems : std::vector<TriedProblem>()) {
        lines.insert(lines.end(), {problem.line, problem.otherLine});
    }
    m_editor->markProblems(lines);
    m_verdict->show();
    if (std::exchange(m_racesNext, false) && judgement != nullptr) {
        race();
    }
}

QString KernelPanel::status() const {
    if (m_draft->isInConflict()) {
        return "The file has changed outside. Saving overwrites that.";
    }
    if (m_draft->isChecking()) {
        return "Checking…";
    }
    if (m_draft->judgement() != nullptr ? m_draft->isEditedSinceCheck() : m_trace && !isTraced()) {
        return "Edited. Check runs the new text.";
    }
    if (m_draft->original() && !m_draft->isExercise() && m_draft->hasUnsavedWork()) {
        return "This is your version, not the lesson's.";
    }
    return isTraced() && !m_notes.empty() ? "The margin counts the whole run." : "";
}

void KernelPanel::refresh() {
    const Judgement* const judgement = m_draft->judgement();
    m_editor->setNotes(isTraced() ? m_notes : std::map<unsigned, QStringList>());
    showStepAt(m_stepLine);
    m_check->setText(m_draft->isChecking() ? "Cancel" : "Check");
    m_race->setVisible(!m_draft->original() || !m_document.lacksCard());
    m_race->setEnabled(judgement == nullptr || m_draft->isEditedSinceCheck() || judgement->passes());
    m_race->setToolTip(m_race->isEnabled() ? "Time it on the card, beside our methods and CUB (Ctrl+R)"
                                           : "It goes to a card only once it is right");
    m_reload->setVisible(m_draft->isInConflict());
    m_reset->setVisible(m_draft->original() && m_draft->hasUnsavedWork());
    setRole(m_status, m_draft->isInConflict() ? "warning" : "muted");
    m_status->setText(status());
}

} // namespace warptally

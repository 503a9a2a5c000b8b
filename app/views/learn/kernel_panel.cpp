#include "app/views/learn/kernel_panel.h"

#include "app/views/learn/code_editor.h"
#include "app/views/learn/verdict_list.h"
#include "app/widgets/file_dialogs.h"
#include "engine/core/wording.h"

#include <QFileInfo>
#include <QMessageBox>
#include <QSplitter>

namespace warptally {
namespace {

/// What a line does most of.
QString noteFor(const LineCost& line) {
    for (const auto& [count, what] : {std::pair(line.cost.globalAtomics, " global"),
                                      {line.cost.sharedAtomics, " shared"},
                                      {line.cost.bankConflicts, " conflicts"},
                                      {line.cost.inputSectors, " sectors"}}) {
        if (count != 0) {
            return qt(readable(count)) + what;
        }
    }
    return {};
}

} // namespace

KernelPanel::KernelPanel(KernelDraft& draft, Document& document)
    : m_draft(draft), m_document(document), m_editor(new CodeEditor) {
    auto* verdict = new VerdictList(draft);
    auto* parts = new QSplitter(Qt::Vertical);
    parts->addWidget(makeFrame(makeColumn({makeButtons(), {m_editor, 1}, makeRow({{m_status, 1}, m_reload})},
                                          {.spacing = 6, .margins = {12, 8, 12, 6}}),
                               "card"));
    parts->addWidget(makeFrame(makeColumn({verdict}, {.margins = {14, 10, 8, 10}}), "card"));
    parts->setHandleWidth(10);
    parts->setChildrenCollapsible(false);
    parts->setSizes({690, 310});
    setLayout(makeColumn({parts}));
    setFocusProxy(m_editor);
    m_status->setObjectName("Check status");
    m_reload->setToolTip("Take the file's text. Undo brings yours back.");

    m_editor->replaceText(draft.text());
    connect(m_editor, &QPlainTextEdit::textChanged, this, [this] { m_draft.edit(m_editor->toPlainText()); });
    connect(&draft, &KernelDraft::textReplaced, this, [this] { m_editor->replaceText(QString(m_draft.text())); });
    connect(&draft, &KernelDraft::judged, this, &KernelPanel::showVerdict);
    connect(&draft, &KernelDraft::changed, this, &KernelPanel::refresh);
    connect(&document, &Document::changed, this, &KernelPanel::refresh);
    connect(m_reload, &QPushButton::clicked, this,
            [this] { m_document.guarded([this] { m_draft.open(m_draft.path()); }); });
    connect(verdict, &VerdictList::stepWanted, this, &KernelPanel::stepWanted);
    connect(verdict, &VerdictList::lineWanted, this, [this](unsigned line) {
        m_editor->goToLine(line);
        m_editor->setFocus();
    });
    refresh();
}

QLayout* KernelPanel::makeButtons() {
    QPushButton* const open = makeButton("Open…", "quiet");
    QPushButton* const save = makeButton("Save", "quiet");
    setName(open, "Open a kernel");
    save->setToolTip("Save the kernel (Ctrl+S)");
    m_check->setToolTip("Compile it, and try it in the emulator (Ctrl+Enter)");
    m_check->setMinimumWidth(m_check->fontMetrics().horizontalAdvance("Cancel") + 52);
    m_name->setObjectName("Kernel name");
    connect(open, &QPushButton::clicked, this, &KernelPanel::askToOpen);
    connect(save, &QPushButton::clicked, this, &KernelPanel::save);
    connect(m_race, &QPushButton::clicked, this, &KernelPanel::race);
    connect(m_check, &QPushButton::clicked, this, [this] {
        m_racesNext = false;
        m_draft.isChecking() ? m_draft.cancel() : m_draft.check();
    });
    return makeRow({{m_name, 1}, open, save, Gap{4}, m_check, m_race}, {.spacing = 6});
}

void KernelPanel::open(const QString& path) {
    const auto replace = [this, path] { m_document.guarded([&] { m_draft.open(path); }); };
    if (!m_draft.hasUnsavedWork()) {
        replace();
    } else if (QFileInfo(path).absoluteFilePath() != m_draft.path()) {
        auto* question =
            new QMessageBox(QMessageBox::Question, "Unsaved work",
                            m_draft.name() + " has unsaved work. Drop it, and open " + QFileInfo(path).fileName() + "?",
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
                         m_draft.path().isEmpty() ? "" : QFileInfo(m_draft.path()).absolutePath(),
                         "CUDA (*.cu *.cuh);;All files (*)", std::bind_front(&KernelPanel::open, this));
}

void KernelPanel::save() {
    m_draft.path().isEmpty() ? askToSaveAs() : m_document.guarded([this] { m_draft.saveAs(m_draft.path()); });
}

void KernelPanel::askToSaveAs() {
    askToSave(*window(), "Save the kernel", m_draft.path().isEmpty() ? m_draft.name() : m_draft.path(), "cu",
              [this](const QString& path) { m_document.guarded([&] { m_draft.saveAs(path); }); });
}

void KernelPanel::race() {
    if (m_document.lacksCard()) {
        m_document.reportFailure(
            {"A race needs an NVIDIA card. Without one, compare your kernel's counters with another's: Side by side."});
    } else if (m_draft.judgement() == nullptr || m_draft.isEditedSinceCheck()) {
        m_racesNext = true;
        m_draft.check();
    } else if (m_draft.judgement()->passes()) {
        emit raceWanted(m_draft.enterRace());
    }
}

void KernelPanel::showStepAt(unsigned line) {
    m_stepLine = line;
    m_editor->markStep(m_draft.isEditedSinceCheck() ? 0 : line);
}

void KernelPanel::showVerdict() {
    const Judgement* const judgement = m_draft.isEditedSinceCheck() ? nullptr : m_draft.judgement();
    std::vector<unsigned> lines;
    for (const Problem& problem : judgement != nullptr ? judgement->problems : std::vector<TriedProblem>()) {
        lines.insert(lines.end(), {problem.line, problem.otherLine});
    }
    m_editor->markProblems(lines);
    if (std::exchange(m_racesNext, false) && judgement != nullptr) {
        race();
    }
}

void KernelPanel::refresh() {
    const Judgement* const judgement = m_draft.judgement();
    const bool isCurrent = judgement != nullptr && !m_draft.isEditedSinceCheck();
    std::map<unsigned, QString> notes;
    if (isCurrent && judgement->costs) {
        for (const LineCost& line : judgement->costs->lines) {
            notes[line.site.line] = noteFor(line);
        }
    }
    m_editor->setNotes(std::move(notes));
    showStepAt(m_stepLine);
    m_name->setText(m_draft.name() + (m_draft.hasUnsavedWork() ? " (unsaved)" : ""));
    m_name->setToolTip(plainToolTip(m_draft.path()));
    m_check->setText(m_draft.isChecking() ? "Cancel" : "Check");
    m_race->setEnabled(!isCurrent || judgement->passes());
    m_race->setToolTip(m_race->isEnabled() ? "Time it on the card, beside our methods and CUB (Ctrl+R)"
                                           : "It goes to a card only once it is right");
    m_reload->setVisible(m_draft.isInConflict());
    setRole(m_status, m_draft.isInConflict() ? "warning" : "muted");
    m_status->setText(
        m_draft.isInConflict() ? "The file has changed outside. Saving overwrites that."
        : m_draft.isChecking() ? "Checking…"
        : judgement == nullptr ? ""
        : !isCurrent           ? "Edited since the last check"
        : !judgement->kernel
            ? ""
            : "Compiled by " + qt(judgement->compiler + " in " + duration(judgement->compileSeconds)) +
                  (judgement->costs ? " · margin counts for " + qt(judgement->measuredOn.description()) : ""));
}

} // namespace warptally

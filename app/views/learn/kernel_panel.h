#pragma once

#include "app/document/document.h"
#include "app/document/kernel_draft.h"
#include "app/widgets/controls.h"

namespace warptally {

class CodeEditor;

/// Where a user writes a kernel: the editor, its buttons, and the verdict.
class KernelPanel : public QWidget {
    Q_OBJECT

public:
    KernelPanel(KernelDraft& draft, Document& document);

    /// The line of the step that is shown. Zero for none.
    void showStepAt(unsigned line);
    // Failures of these show in the window's banner. Opening asks before it drops unsaved work.
    void open(const QString& path);
    void askToOpen();
    void save();
    void askToSaveAs();
    void check() { m_draft.check(); }
    /// Checks first, where the text has changed since.
    void race();

signals:
    void stepWanted(const warptally::TriedProblem& problem);
    void raceWanted(const warptally::BenchCase& benchCase);

private:
    QLayout* makeButtons();
    void showVerdict();
    void refresh();

    KernelDraft& m_draft;
    Document& m_document;
    CodeEditor* m_editor;
    ElidedLabel* m_name = new ElidedLabel("title");
    ElidedLabel* m_status = new ElidedLabel("muted");
    QPushButton* m_reload = makeButton("Reload", "quiet");
    QPushButton* m_check = makeButton("Check", "primary");
    QPushButton* m_race = makeButton("Race");
    unsigned m_stepLine = 0;
    bool m_racesNext = false;
};

} // namespace warptally

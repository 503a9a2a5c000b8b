#pragma once

#include "app/document/document.h"
#include "app/document/kernel_draft.h"
#include "app/widgets/controls.h"
#include "engine/learn/narration.h"

namespace warptally {

class CodeEditor;

/// Where a kernel file is read and written: the editor, its buttons, and the verdict.
class KernelPanel : public QWidget {
    Q_OBJECT

public:
    KernelPanel(std::shared_ptr<KernelDraft> draft, Document& document);

    KernelDraft& draft() const { return *m_draft; }
    /// Puts a trace's counts in the margin, while the text is the trace's. It may be null. The counts of the counter
    /// whose id is `secret` show as question marks.
    void showCounts(std::shared_ptr<const Trace> trace, const Telling& telling, const std::string& secret);
    /// The line of the step that is shown. Zero for none.
    void showStepAt(unsigned line);
    // Failures of these show in the window's banner. Opening asks before it drops unsaved work.
    void open(const QString& path);
    void askToOpen();
    void save();
    void askToSaveAs();
    void check() { m_draft->check(); }
    /// Checks first, where the text has changed since.
    void race();

signals:
    void stepWanted(const warptally::TriedProblem& problem);
    void raceWanted(const warptally::BenchCase& benchCase);

protected:
    bool event(QEvent* event) override;

private:
    QLayout* makeButtons();
    bool isTraced() const;
    QString status() const;
    void showVerdict();
    void refresh();

    std::shared_ptr<KernelDraft> m_draft;
    Document& m_document;
    CodeEditor* m_editor;
    QWidget* m_verdict;
    ElidedLabel* m_status = new ElidedLabel("muted");
    QPushButton* m_reload = makeButton("Reload", "quiet");
    QPushButton* m_reset = makeButton("Reset", "quiet");
    QPushButton* m_check = makeButton("Check", "primary");
    QPushButton* m_race = makeButton("Race");
    std::shared_ptr<const Trace> m_trace;
    std::map<unsigned, QStringList> m_notes;
    unsigned m_stepLine = 0;
    bool m_racesNext = false;
};

} // namespace warptally

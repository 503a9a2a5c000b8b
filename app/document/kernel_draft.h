// The kernel file that is being written: its text, its file, and the verdict on it.
#pragma once

#include "app/document/async_query.h"
#include "engine/run/engine.h"

#include <QFileSystemWatcher>
#include <QTimer>

namespace warptally {

class KernelDraft : public QObject {
    Q_OBJECT

public:
    /// What outlives the program.
    struct State {
        QString path;                       ///< Empty before it is saved.
        std::optional<QString> unsavedText; ///< Nothing where it is the file's.
    };

    /// The user's own.
    explicit KernelDraft(Engine& engine);
    /// A lesson's, which has no path: saving makes a copy. With an assignment, what it counts is fixed.
    KernelDraft(Engine& engine, const KernelFile& original, const std::optional<Assignment>& assignment);

    const std::optional<KernelFile>& original() const { return m_original; }
    Assignment assignment() const { return m_assignment.value_or(Assignment()); }
    bool isExercise() const { return m_assignment.has_value(); }
    /// With the text as it is now.
    KernelFile file() const;

    const QString& path() const { return m_path; }
    QString name() const;
    const QString& text() const { return m_text; }
    bool hasUnsavedWork() const { return m_text != m_savedText; }
    /// The file has changed outside, and was not reloaded because of unsaved work.
    bool isInConflict() const { return m_conflict; }

    State state() const { return {m_path, hasUnsavedWork() ? std::optional(m_text) : std::nullopt}; }
    /// Unsaved text comes back even where its file has gone.
    void restore(const State& state);

    /// Emits `stateChanged` now, if an edit is waiting for it.
    void flushEdits();

    void edit(const QString& text);
    /// Brings back a lesson's own text.
    void reset();
    // These two throw FileError, and then change nothing. Opening drops unsaved work.
    void open(const QString& path);
    void saveAs(const QString& path);

    void check();
    void cancel();
    bool isChecking() const { return m_query.isWorking(); }
    /// Of the last check that ended. Null before the first, and where there is no compiler.
    const Judgement* judgement() const { return m_judgement.get(); }
    const std::optional<Diagnostic>& failure() const { return m_failure; }
    bool isEditedSinceCheck() const { return m_text != m_judgedText; }

    /// Makes it a method, which from then on follows each check, and returns a race of it. It must have passed.
    BenchCase enterRace();

signals:
    void changed();
    /// Other than by `edit`.
    void textReplaced();
    void judged();
    /// Soon after a change, and not after each key.
    void stateChanged();

private:
    void setFile(const QString& path, const QString& savedText);
    void replaceText(const QString& text);
    void followFile();
    std::string raceName() const;
    void receive(const std::optional<Diagnostic>& failure);

    std::optional<KernelFile> m_original;
    std::optional<Assignment> m_assignment;
    QString m_path;
    QString m_text;
    QString m_savedText;
    QString m_judgedText;
    bool m_conflict = false;
    std::string m_racedName;
    std::shared_ptr<const Judgement> m_judgement;
    std::optional<Diagnostic> m_failure;
    std::optional<QFileSystemWatcher> m_watcher;
    QTimer m_reloadDelay; ///< Editors save in several steps.
    QTimer m_stateDelay;  ///< From an edit to `stateChanged`.
    AsyncQuery<KernelFile, Judgement> m_query;
};

} // namespace warptally

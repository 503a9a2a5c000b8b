// The list of lessons, and what the student has done in them.
#pragma once

#include "engine/learn/lesson.h"

#include <QMap>
#include <QObject>
#include <QStringList>

namespace warptally {

class Course : public QObject {
    Q_OBJECT

public:
    /// What outlives the program. It is kept for the lessons of other courses too.
    struct State {
        QString folder;               ///< Empty for the built-in course.
        QMap<QString, int> answers;   ///< By a key that changes when the lesson's title or question does.
        QStringList solved;           ///< By the key of the exercise's file.
        QMap<QString, QString> edits; ///< The student's text, by the key of the kernel's file.
    };

    const State& state() const { return m_state; }
    /// Only before the lessons are read.
    void restore(const State& state) { m_state = state; }

    /// They are read at the first call. Where the remembered folder no longer opens, they are the built-in ones.
    const std::vector<Lesson>& lessons();
    bool hasReadLessons() const { return !m_lessons.empty(); }

    // These two throw FileError, and then change nothing.
    void open(const QString& folder);
    /// Returns its place. A file that is in the list already is read again.
    std::size_t add(const QString& path);

    /// The choice that was made. It is past the last where the answer was only shown.
    std::optional<std::size_t> answerTo(const Lesson& lesson) const;
    void answer(const Lesson& lesson, std::size_t choice);
    /// Rightly or not, and in this version of the lesson or the one that it replaces.
    bool isAnswered(const Lesson& lesson) const;
    bool isSolved(const Lesson& lesson) const;
    void markSolved(const Lesson& lesson);
    /// Edits stay.
    void forgetAnswers();

    QString textOf(const Lesson& lesson, const KernelFile& file) const;
    void keepText(const Lesson& lesson, const KernelFile& file, const QString& text);

signals:
    /// Of the answers, or of what is solved.
    void progressed();
    void stateChanged();
    void failed(const warptally::Diagnostic& failure);

private:
    State m_state;
    std::vector<Lesson> m_lessons;
};

} // namespace warptally

// What the Learn view shows: a lesson, and the traces of the kernels beside it. They are made in the background.
#pragma once

#include "app/document/async_query.h"
#include "engine/learn/facts.h"

#include <QMap>

namespace warptally {

class LessonModel : public QObject {
    Q_OBJECT

public:
    /// A trace, or why there is none.
    struct Run {
        std::shared_ptr<const Trace> trace;
        std::optional<Diagnostic> problem = {};
    };

    /// The index of the choice that was made, by a key that changes when the lesson's title or question does.
    using Answers = QMap<QString, int>;

    static constexpr Trial firstOwnTrial{300};

    explicit LessonModel(Engine& engine);

    /// Those that ship are read at the first call.
    const std::vector<Lesson>& lessons() const;
    bool hasReadLessons() const { return !m_lessons.empty(); }
    /// The open one, or else the first.
    const Lesson& lesson() const { return lessons().at(m_index.value_or(0)); }
    /// Nothing before the first is opened.
    std::optional<std::size_t> lessonIndex() const { return m_index; }
    /// Nothing while it is being worked out.
    const std::optional<LessonText>& lessonText() const { return m_lessonText; }
    const LessonInput& input() const { return m_input; }
    const std::vector<Experiment>& experiments() const { return m_experiments; }
    bool showsOwnKernel() const { return m_showsOwn; }
    /// The user's kernel, while it takes the lesson's place and compiles.
    const std::optional<Experiment>& ownExperiment() const { return m_own; }
    /// Where its trace should open.
    std::optional<std::uint64_t> wantedStep() const { return m_wantedStep; }
    /// One for each experiment, once `isWorking` is over.
    const std::vector<Run>& runs() const { return m_runs; }
    bool isWorking() const { return m_query.isWorking(); }

    /// Starts from the lesson's own input and experiments.
    void openLesson(std::size_t index);
    /// Opens the first lesson with no answer, or else the very first.
    void resume();
    /// Adds a lesson to the list, and opens it. Throws FileError.
    void addLesson(const QString& path);
    /// Sets the lesson aside, until one is opened again. A kernel beside it stays. `kernel` may be null.
    void showOwnKernel(const std::shared_ptr<const CompiledKernel>& kernel, const Trial& trial = firstOwnTrial,
                       std::optional<std::uint64_t> step = {});
    void setInput(const LessonInput& input);
    void setExperiments(const std::vector<Experiment>& experiments);

    const Answers& answers() const { return m_answers; }
    /// A lesson that has one is finished, whether it is right or not.
    std::optional<std::size_t> answerTo(const Lesson& lesson) const;
    /// To the open lesson.
    void answer(std::size_t choice);
    void setAnswers(Answers answers);

signals:
    void changed();
    void answersChanged();
    void failed(const warptally::Diagnostic& failure);

private:
    struct Work {
        LessonInput input;
        std::vector<Experiment> experiments;
        std::optional<Lesson> unread; ///< Whose text is yet to be filled in.
    };

    struct Report {
        std::vector<Run> runs;
        std::optional<LessonText> lessonText = {};
        std::optional<Diagnostic> failure = {};
    };

    static Report work(Engine& engine, const Work& asked, const Progress<Report>& progress);
    void submit();
    void receive(const std::optional<Diagnostic>& failure);

    mutable std::vector<Lesson> m_lessons;
    Answers m_answers;
    std::map<QString, std::size_t> m_added;
    std::optional<std::size_t> m_index;
    std::optional<LessonText> m_lessonText;
    bool m_showsOwn = false;
    std::optional<Experiment> m_own;
    std::optional<std::uint64_t> m_wantedStep;
    LessonInput m_input;
    std::vector<Experiment> m_experiments;
    std::vector<Run> m_runs;
    AsyncQuery<Work, Report> m_query;
};

} // namespace warptally

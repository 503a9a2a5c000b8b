// What the Learn view shows: a lesson, and the traces of the kernels beside it. They are made in the background.
#pragma once

#include "engine/jobs/runner.h"
#include "engine/learn/facts.h"

#include <QObject>

namespace warptally {

class Study : public QObject {
    Q_OBJECT

public:
    /// A trace, or why there is none.
    struct Run {
        std::shared_ptr<const Trace> trace;
        std::string problem = {};
    };

    Study();

    const std::vector<Lesson>& lessons() const { return m_lessons; }
    /// Nothing before the first is opened.
    std::optional<std::size_t> lessonIndex() const { return m_index; }
    /// Nothing while it is being worked out.
    const std::optional<Reading>& reading() const { return m_reading; }
    const LessonInput& input() const { return m_input; }
    const std::vector<Experiment>& experiments() const { return m_experiments; }
    /// One for each experiment, once `isWorking` is over.
    const std::vector<Run>& runs() const { return m_runs; }
    bool isWorking() const { return m_job.has_value(); }

    /// Starts from the lesson's own input and experiments.
    void openLesson(std::size_t index);
    /// Adds a lesson to the list, and opens it. Throws FileError.
    void addLesson(const QString& path);
    void setInput(const LessonInput& input);
    void setExperiments(const std::vector<Experiment>& experiments);

    /// The text of a kernel's file, by the path that `sourceOf` gives.
    static QString source(std::string_view path);

signals:
    void changed();
    void failed(const warptally::Failure& failure);

private:
    struct Report {
        std::vector<Run> runs;
        std::optional<Reading> reading = {};
        std::optional<Failure> failure = {};
    };

    void submit();
    void receive();

    std::vector<Lesson> m_lessons;
    std::map<QString, std::size_t> m_added;
    std::optional<std::size_t> m_index;
    std::optional<Reading> m_reading;
    LessonInput m_input;
    std::vector<Experiment> m_experiments;
    std::vector<Run> m_runs;
    std::optional<std::uint64_t> m_job;
    Worker<Report> m_worker;
};

} // namespace warptally

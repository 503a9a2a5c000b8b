// What the Learn view shows: a lesson or the user's own kernel, and traces, which are made in the background.
#pragma once

#include "app/document/course.h"
#include "app/document/kernel_draft.h"
#include "engine/learn/narration.h"

namespace warptally {

class LessonModel : public QObject {
    Q_OBJECT

public:
    /// A source that can be stepped through.
    struct Tab {
        enum Kind { Prepared, Exercise, Tuned, Other };

        Kind kind;
        LessonKernel kernel;                     ///< Of a draft, the text that was last checked.
        std::shared_ptr<KernelDraft> draft = {}; ///< Null for a method.

        std::string name() const;
    };

    /// A trace, or why there is none.
    struct Run {
        std::shared_ptr<const Trace> trace;
        std::optional<Diagnostic> problem = {};
    };

    explicit LessonModel(Engine& engine);

    Course& course() { return m_course; }
    KernelDraft& ownDraft() { return *m_ownDraft; }
    /// Null before the first is opened, and while the user's own kernel takes its place.
    const Lesson* lesson() const { return m_lesson.get(); }
    /// Of the last that was open.
    std::size_t lessonIndex() const { return m_index; }
    bool showsOwnKernel() const { return !m_lesson && !m_tabs.empty(); }
    /// Nothing while it is being worked out.
    const std::optional<LessonText>& lessonText() const { return m_lessonText; }
    /// The lesson has a question with no answer yet, which nothing may give away.
    bool awaitsAnswer() const;

    const std::vector<Tab>& tabs() const { return m_tabs; }
    /// The one whose source is in sight. It is among those that are stepped through.
    std::size_t currentTab() const { return m_current; }
    const std::vector<std::size_t>& steppedTabs() const { return m_stepped; }
    bool isOnExercise() const { return !m_tabs.empty() && m_tabs[m_current].kind == Tab::Exercise; }
    const LessonInput& input() const { return m_input; }
    /// The lesson's, or the one that an exercise or the user's kernel is measured on.
    LessonInput firstInput() const;
    Telling telling() const;
    /// One for each tab that is stepped through, once `isWorking` is over.
    const std::vector<Run>& runs() const { return m_runs; }
    /// Where the trace of `runs()[side]` should open.
    std::size_t firstStep(std::size_t side) const;
    bool isWorking() const { return m_query.isWorking(); }

    /// Starts from the lesson's own input and kernels.
    void openLesson(std::size_t index);
    /// Opens the first lesson with no answer, or else the very first.
    void resume();
    /// A lesson, a folder of them, or with no path the built-in course. Throws FileError.
    void open(const QString& path);
    void showOwnKernel();
    void showTab(std::size_t index);
    void toggleSideBySide();
    /// For the current tab.
    void setMethod(const Experiment& method);
    void setInput(const LessonInput& input);
    /// Steps through the current tab's kernel where it has that problem.
    void showProblem(const TriedProblem& problem);
    /// Stores every edit now.
    void flushEdits();

signals:
    /// They are new ones, with new drafts. `changed` follows.
    void tabsReplaced();
    void changed();
    void failed(const warptally::Diagnostic& failure);

private:
    struct Setup {
        LessonInput input;
        std::vector<LessonKernel> kernels;

        bool operator==(const Setup&) const = default;
    };

    struct Work {
        Setup setup;
        std::shared_ptr<const Lesson> lesson;
        bool isUnread = false; ///< Its text is yet to be filled in.
    };

    struct Report {
        std::vector<Run> runs;
        std::optional<LessonText> lessonText = {};
        std::optional<Diagnostic> failure = {};
    };

    static Report work(Engine& engine, const Work& asked, const Progress<Report>& progress);
    Tab tabFor(Tab::Kind kind, const LessonKernel& kernel);
    void replaceTabs(std::vector<Tab> tabs);
    std::vector<std::size_t> preparedTabs() const;
    void followCheck(const KernelDraft& draft);
    void submit();
    void receive(const std::optional<Diagnostic>& failure);

    Engine& m_engine;
    Course m_course;
    std::shared_ptr<KernelDraft> m_ownDraft;
    std::shared_ptr<const Lesson> m_lesson;
    std::size_t m_index = 0;
    std::optional<LessonText> m_lessonText;
    std::vector<Tab> m_tabs;
    std::size_t m_current = 0;
    std::vector<std::size_t> m_stepped;
    LessonInput m_input;
    std::optional<std::uint64_t> m_wantedStep; ///< Of the current tab.
    std::vector<Run> m_runs;
    AsyncQuery<Work, Report> m_query;
};

} // namespace warptally

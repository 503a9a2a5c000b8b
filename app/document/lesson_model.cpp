#include "app/document/lesson_model.h"

#include "app/document/comparison.h"
#include "engine/core/errors.h"
#include "engine/learn/facts.h"

#include <QFileInfo>

namespace warptally {
namespace {

const KernelFile* firstFileOf(std::span<const LessonKernel> kernels) {
    const auto found = std::ranges::find_if(kernels, [](const LessonKernel& kernel) { return kernel.index() == 1; });
    return found == kernels.end() ? nullptr : &std::get<KernelFile>(*found);
}

/// `model` is the file itself; or, for a method, a file whose bins it shares, if there is one.
std::shared_ptr<const Trace> traceOf(Engine& engine, const LessonKernel& kernel, const KernelFile* model,
                                     LessonInput input, const std::stop_token& stop) {
    Experiment experiment;
    if (const auto* const file = std::get_if<KernelFile>(&kernel)) {
        try {
            experiment = {.kernel = file->name,
                          .own = std::make_shared<const CompiledKernel>(*file, compilerFor(*file), stop)};
        } catch (const Fault&) {
            throw Declined("Once the kernel compiles, you can step through it here. Check says what is wrong.");
        }
    } else {
        experiment = std::get<Experiment>(kernel);
    }
    if (model != nullptr) {
        input.bins = optionsFor(model->histogram.bins);
        if (auto* const tried = std::get_if<KernelTrial>(&input.data)) {
            tried->histogram = model->histogram;
        }
    }
    TraceInput samples = traceInputOf(engine, input, stop);
    samples.channels = model != nullptr ? 1 : samples.channels; // A kernel file knows none.
    return std::make_shared<const Trace>(experiment, std::move(samples), stop);
}

LessonText readWith(const Lesson& lesson, const std::vector<LessonModel::Run>& runs) {
    std::vector<const Trace*> traces;
    traces.reserve(runs.size());
    for (const LessonModel::Run& run : runs) {
        traces.push_back(run.trace ? run.trace.get() : throw DiagnosticError(run.problem.value()));
    }
    return readLesson(lesson, traces, &Comparison::recorded);
}

const Experiment plainMethod{"scalar", {{"block", 32}, {"grid", 2}}};

} // namespace

std::string LessonModel::Tab::name() const {
    return draft ? draft->name().toStdString() : std::get<Experiment>(kernel).kernel;
}

LessonModel::LessonModel(Engine& engine)
    : m_engine(engine), m_ownDraft(std::make_shared<KernelDraft>(engine)),
      m_query(this, std::bind_front(&LessonModel::receive, this),
              std::bind_front(&LessonModel::work, std::ref(engine))) {
    connect(m_ownDraft.get(), &KernelDraft::judged, this, [this] { followCheck(*m_ownDraft); });
    connect(&m_course, &Course::progressed, this, &LessonModel::changed);
    connect(&m_course, &Course::failed, this, &LessonModel::failed);
}

bool LessonModel::awaitsAnswer() const {
    return m_lesson && m_lesson->text.hasQuestion() && !m_course.answerTo(*m_lesson);
}

LessonInput LessonModel::firstInput() const {
    if (m_lesson && !isOnExercise()) {
        return m_lesson->input;
    }
    const Tab& tab = m_tabs.at(m_lesson ? m_current : 0);
    return {KernelTrial{tab.draft->assignment().measuredOn, std::get<KernelFile>(tab.kernel).histogram}};
}

Telling LessonModel::telling() const {
    Telling telling{m_input.isPhrase(), m_lesson ? m_lesson->counters : std::vector<std::string>()};
    if (isOnExercise()) {
        for (const auto& [id, most] : m_tabs[m_current].draft->assignment().limits) {
            if (!telling.tellsOf(id)) {
                telling.counters.push_back(id);
            }
        }
    }
    return telling;
}

std::size_t LessonModel::firstStep(std::size_t side) const {
    const Trace& trace = *m_runs.at(side).trace;
    if (m_wantedStep && m_stepped[side] == m_current) {
        return std::min<std::size_t>(*m_wantedStep, trace.size() - 1);
    }
    return openingStep(trace,
                       m_tabs[m_stepped[side]].kind <= Tab::Exercise && m_lesson ? m_lesson->opening : Opening());
}

LessonModel::Tab LessonModel::tabFor(Tab::Kind kind, const LessonKernel& kernel) {
    const auto* const file = std::get_if<KernelFile>(&kernel);
    if (file == nullptr) {
        return {kind, kernel};
    }
    const auto draft = std::make_shared<KernelDraft>(
        m_engine, *file, kind == Tab::Exercise ? std::optional(m_lesson->exercise.value().assignment) : std::nullopt);
    draft->restore({{}, m_course.textOf(*m_lesson, *file)});
    connect(draft.get(), &KernelDraft::stateChanged, this, [this, lesson = m_lesson, edited = draft.get()] {
        m_course.keepText(*lesson, edited->original().value(), edited->text());
    });
    connect(draft.get(), &KernelDraft::judged, this, [this, judged = draft.get()] { followCheck(*judged); });
    return {kind, draft->file(), draft};
}

void LessonModel::openLesson(std::size_t index) {
    flushEdits();
    m_lesson = std::make_shared<const Lesson>(m_course.lessons().at(index));
    m_index = index;
    std::vector<Tab> tabs;
    for (const LessonKernel& kernel : m_lesson->kernels) {
        tabs.push_back(tabFor(Tab::Prepared, kernel));
    }
    if (m_lesson->tuned || tabs.size() == 1) {
        tabs.push_back({m_lesson->tuned ? Tab::Tuned : Tab::Other, m_lesson->tuned.value_or(plainMethod)});
    }
    if (m_lesson->exercise) {
        tabs.push_back(tabFor(Tab::Exercise, m_lesson->exercise->start));
    }
    replaceTabs(std::move(tabs));
}

void LessonModel::showOwnKernel() {
    if (!showsOwnKernel()) {
        flushEdits();
        m_lesson.reset();
        replaceTabs({{Tab::Prepared, m_ownDraft->file(), m_ownDraft}, {Tab::Other, plainMethod}});
    }
}

std::vector<std::size_t> LessonModel::preparedTabs() const {
    const bool hasTwo = m_tabs.size() > 1 && m_tabs[1].kind == Tab::Prepared;
    return hasTwo ? std::vector<std::size_t>{0, 1} : std::vector<std::size_t>(m_tabs.empty() ? 0 : 1);
}

void LessonModel::replaceTabs(std::vector<Tab> tabs) {
    m_tabs = std::move(tabs);
    m_current = 0;
    m_stepped = preparedTabs();
    m_input = firstInput();
    m_wantedStep.reset();
    m_lessonText.reset();
    m_runs.clear();
    emit tabsReplaced();
    submit();
}

void LessonModel::resume() {
    const std::vector<Lesson>& all = m_course.lessons();
    const auto next = std::ranges::find_if(
        all, [this](const Lesson& lesson) { return lesson.text.hasQuestion() && !m_course.isAnswered(lesson); });
    const bool hasBegun = std::ranges::any_of(all, std::bind_front(&Course::isAnswered, &m_course));
    openLesson(hasBegun && next != all.end() ? next - all.begin() : 0);
}

void LessonModel::open(const QString& path) {
    if (path.isEmpty() || QFileInfo(path).isDir()) {
        m_course.open(path);
        resume();
    } else {
        openLesson(m_course.add(path));
    }
}

void LessonModel::showTab(std::size_t index) {
    const bool wasOnExercise = isOnExercise();
    m_current = std::min(index, m_tabs.size() - 1);
    if (std::ranges::count(m_stepped, m_current) != 0) {
        emit changed();
        return;
    }
    if (isOnExercise() || (m_stepped.size() == 1 && m_tabs[m_current].kind != Tab::Prepared)) {
        m_stepped = {m_current};
    } else {
        m_stepped = m_stepped.size() == 2 ? std::vector<std::size_t>{0, m_current} : preparedTabs();
    }
    m_input = isOnExercise() != wasOnExercise ? firstInput() : m_input;
    m_wantedStep.reset();
    submit();
}

void LessonModel::toggleSideBySide() {
    if (!m_tabs.empty() && !isOnExercise()) {
        m_stepped = m_stepped.size() == 2 ? std::vector{m_current}
                                          : std::vector<std::size_t>{0, std::max<std::size_t>(m_current, 1)};
        submit();
    }
}

void LessonModel::setMethod(const Experiment& method) {
    Tab& tab = m_tabs.at(m_current);
    if (const auto* const old = std::get_if<Experiment>(&tab.kernel); old != nullptr && *old != method) {
        tab.kind = tab.kind == Tab::Tuned && old->kernel != method.kernel ? Tab::Other : tab.kind;
        tab.kernel = method;
        submit();
    }
}

void LessonModel::setInput(const LessonInput& input) {
    if (input != std::exchange(m_input, input)) {
        m_wantedStep.reset();
        submit();
    }
}

void LessonModel::showProblem(const TriedProblem& problem) {
    m_input = {KernelTrial{problem.trial.value(), std::get<KernelFile>(m_tabs.at(m_current).kernel).histogram}};
    m_wantedStep = problem.step;
    submit();
}

/// A lesson's own kernel stays on the lesson's input. Any other goes to its first problem.
void LessonModel::followCheck(const KernelDraft& draft) {
    const auto tab = std::ranges::find(m_tabs, &draft, [](const Tab& each) { return each.draft.get(); });
    const Judgement* const judgement = draft.judgement();
    if (tab == m_tabs.end() || judgement == nullptr) {
        return;
    }
    tab->kernel = judgement->kernel ? judgement->kernel->file() : draft.file();
    m_wantedStep.reset();
    const bool leads = &*tab == &m_tabs[m_current] && (!m_lesson || isOnExercise());
    if (leads && !judgement->passes() && judgement->problems.front().trial) {
        showProblem(judgement->problems.front());
    } else {
        m_input = leads ? firstInput() : m_input;
        submit();
    }
    if (tab->kind == Tab::Exercise && judgement->passes()) {
        m_course.markSolved(*m_lesson);
    }
}

void LessonModel::flushEdits() {
    m_ownDraft->flushEdits();
    for (const Tab& tab : m_tabs) {
        if (tab.draft) {
            tab.draft->flushEdits();
        }
    }
}

LessonModel::Report LessonModel::work(Engine& engine, const Work& asked, const Progress<Report>& progress) {
    const Lesson* const lesson = asked.lesson.get();
    const auto runAll = [&](const Setup& setup) {
        const KernelFile* beside = firstFileOf(setup.kernels);
        beside = beside == nullptr && lesson != nullptr ? firstFileOf(lesson->kernels) : beside;
        std::vector<Run> runs;
        for (const LessonKernel& kernel : setup.kernels) {
            const auto* const file = std::get_if<KernelFile>(&kernel);
            Run& run = runs.emplace_back();
            run.problem = attempt([&] {
                run.trace = traceOf(engine, kernel, file != nullptr ? file : beside, setup.input, progress.stop);
            });
        }
        return runs;
    };
    Report report{runAll(asked.setup)};
    if (asked.isUnread && lesson != nullptr) {
        const Setup prepared{lesson->input, lesson->kernels};
        report.failure = attempt(
            [&] { report.lessonText = readWith(*lesson, asked.setup == prepared ? report.runs : runAll(prepared)); });
    }
    return report;
}

void LessonModel::submit() {
    Setup setup{m_input, {}};
    for (const std::size_t index : m_stepped) {
        setup.kernels.push_back(m_tabs[index].kernel);
    }
    m_runs.clear();
    m_query.start({setup, m_lesson, !m_lessonText});
    emit changed();
}

void LessonModel::receive(const std::optional<Diagnostic>& failure) {
    const Report report = failure ? Report{{}, {}, failure} : *m_query.answer();
    m_runs = report.runs;
    m_lessonText = m_lessonText ? m_lessonText : report.lessonText;
    if (report.failure) {
        emit failed(*report.failure);
    }
    emit changed();
}

} // namespace warptally

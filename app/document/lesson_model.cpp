#include "app/document/lesson_model.h"

#include "app/document/comparison.h"
#include "app/document/small_file.h"
#include "engine/core/errors.h"

#include <QCryptographicHash>
#include <QDir>
#include <QStringDecoder>

namespace warptally {
namespace {

Lesson loadLesson(const QString& path) {
    const QByteArray bytes = readSmallFile(path, 64 << 10, "a lesson");
    QStringDecoder decoder(QStringConverter::encodingForData(bytes, u'-').value_or(QStringConverter::Utf8));
    QString text = decoder(bytes);
    if (decoder.hasError()) {
        throw FileError(path.toStdString(), "it is not in UTF-8 or UTF-16. Save it as UTF-8.");
    }
    return parseLesson(text.replace("\r\n", "\n").replace('\r', '\n').toStdString(), path.toStdString());
}

/// It is stored in the settings, so it must stay the same from one version to the next.
QString answerKey(const Lesson& lesson) {
    std::string asked = lesson.title + '\n' + lesson.question;
    for (const std::string& choice : lesson.choices) {
        asked += '\n' + choice;
    }
    return QCryptographicHash::hash(QByteArray::fromStdString(asked), QCryptographicHash::Sha1).toHex().left(12);
}

std::vector<LessonModel::Run> runAll(Engine& engine, const LessonInput& input,
                                     const std::vector<Experiment>& experiments, const std::stop_token& stop) {
    std::vector<LessonModel::Run> runs;
    std::optional<TraceInput> samples;
    for (Experiment experiment : experiments) {
        if (const auto* const tried = std::get_if<KernelTrial>(&input.data)) {
            experiment.sms = tried->trial.sms;
        }
        LessonModel::Run& run = runs.emplace_back();
        run.problem = attempt([&] {
            samples = samples ? samples : traceInputOf(engine, input, stop);
            // A kernel file knows no channels, and one beside it must count the same.
            samples->channels = std::ranges::any_of(experiments, [](const Experiment& each) { return bool(each.own); })
                                    ? 1
                                    : samples->channels;
            run.trace = std::make_shared<const Trace>(experiment, *samples, stop);
        });
    }
    return runs;
}

LessonText readWith(const Lesson& lesson, const std::vector<LessonModel::Run>& runs) {
    std::vector<const Trace*> traces;
    traces.reserve(runs.size());
    for (const LessonModel::Run& run : runs) {
        traces.push_back(run.trace ? run.trace.get() : throw DiagnosticError(run.problem.value()));
    }
    return readLesson(lesson, traces, Comparison::recorded());
}

} // namespace

LessonModel::LessonModel(Engine& engine)
    : m_query(this, std::bind_front(&LessonModel::receive, this),
              std::bind_front(&LessonModel::work, std::ref(engine))) {}

const std::vector<Lesson>& LessonModel::lessons() const {
    if (m_lessons.empty()) {
        for (const QFileInfo& file : QDir(":/lessons").entryInfoList()) {
            m_lessons.push_back(loadLesson(file.filePath()));
        }
    }
    return m_lessons;
}

void LessonModel::openLesson(std::size_t index) {
    m_input = lessons().at(index).input;
    m_experiments = m_lessons[index].experiments;
    m_index = index;
    m_showsOwn = false;
    m_own.reset();
    m_wantedStep.reset();
    m_lessonText.reset();
    submit();
}

void LessonModel::resume() {
    const auto open = std::ranges::find_if(lessons(), [this](const Lesson& lesson) { return !answerTo(lesson); });
    openLesson(open == m_lessons.end() ? 0 : open - lessons().begin());
}

void LessonModel::addLesson(const QString& path) {
    Lesson lesson = loadLesson(path);
    // A teacher who opens a file again sees the new text in the old place.
    const std::size_t index = m_added.try_emplace(path, lessons().size()).first->second;
    m_lessons.resize(std::max(m_lessons.size(), index + 1));
    m_lessons[index] = std::move(lesson);
    openLesson(index);
}

void LessonModel::showOwnKernel(const std::shared_ptr<const CompiledKernel>& kernel, const Trial& trial,
                                std::optional<std::uint64_t> step) {
    m_experiments.resize(!kernel ? 0 : m_own && m_experiments.size() == 2 ? 2 : 1);
    m_showsOwn = true;
    m_wantedStep = step;
    m_own.reset();
    if (kernel) {
        m_own = m_experiments[0] = {.kernel = kernel->file().name, .own = kernel};
        m_experiments.back() = m_experiments.back().own ? *m_own : m_experiments.back();
        m_input = {KernelTrial{trial, kernel->file().histogram}};
    }
    submit();
}

void LessonModel::setInput(const LessonInput& input) {
    m_wantedStep.reset();
    if (input != std::exchange(m_input, input)) {
        submit();
    }
}

void LessonModel::setExperiments(const std::vector<Experiment>& experiments) {
    if (experiments != std::exchange(m_experiments, experiments)) {
        submit();
    }
}

std::optional<std::size_t> LessonModel::answerTo(const Lesson& lesson) const {
    const int choice = m_answers.value(answerKey(lesson), -1);
    return choice >= 0 && choice < std::ssize(lesson.choices) ? std::optional<std::size_t>(choice) : std::nullopt;
}

void LessonModel::answer(std::size_t choice) {
    m_answers[answerKey(lesson())] = static_cast<int>(choice);
    emit answersChanged();
}

void LessonModel::setAnswers(Answers answers) {
    m_answers = std::move(answers);
    emit answersChanged();
}

LessonModel::Report LessonModel::work(Engine& engine, const Work& asked, const Progress<Report>& progress) {
    Report report{runAll(engine, asked.input, asked.experiments, progress.stop)};
    if (const std::optional<Lesson>& unread = asked.unread) {
        const bool asPrepared = asked.input == unread->input && asked.experiments == unread->experiments;
        report.failure = attempt([&] {
            report.lessonText = readWith(
                *unread, asPrepared ? report.runs : runAll(engine, unread->input, unread->experiments, progress.stop));
        });
    }
    return report;
}

void LessonModel::submit() {
    m_runs.clear();
    m_query.start({m_input, m_experiments,
                   m_index && !m_showsOwn && !m_lessonText ? std::optional(m_lessons[*m_index]) : std::nullopt});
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

#include "app/document/course.h"

#include "app/document/small_file.h"
#include "app/options/kernel_options.h"
#include "app/options/lesson_files.h"
#include "engine/saved/run.h"

#include <QCryptographicHash>
#include <QDir>

namespace warptally {
namespace {

std::string builtInText(const std::string& name) {
    return readSmallFile(":/lessons/" + QString::fromStdString(name), 1 << 20, "a lesson").toStdString();
}

std::vector<Lesson> builtInCourse() {
    const auto speeds = std::make_shared<const BenchRun>(parseBenchJson(builtInText(speedsFileName), speedsFileName));
    const auto readKernel = [](const std::string& name) {
        KernelFile file = kernelFileOf(name, builtInText(name));
        file.ptx = builtInText(name + ".ptx");
        return file;
    };
    std::vector<Lesson> lessons;
    for (const QString& entry : QDir(":/lessons").entryList({"*.md"})) {
        const std::string name = entry.toStdString();
        lessons.emplace_back(parseLesson(builtInText(name), ":/lessons/" + name, readKernel)).speeds = speeds;
    }
    return lessons;
}

std::string absolutePathOf(const QString& path) {
    return QFile::encodeName(QFileInfo(path).absoluteFilePath()).toStdString();
}

// Keys are stored in the settings, so they must stay the same from one version to the next.
QString keyOf(const std::string& text) {
    return QCryptographicHash::hash(QByteArray::fromStdString(text), QCryptographicHash::Sha1).toHex().left(12);
}

QString questionKey(const Lesson& lesson) {
    std::string asked = lesson.title + '\n' + lesson.text.question;
    for (const std::string& choice : lesson.text.choices) {
        asked += '\n' + choice;
    }
    return keyOf(asked);
}

QString fileKey(const Lesson& lesson, const KernelFile& file) {
    return keyOf(lesson.path.substr(0, lesson.path.rfind('/') + 1) + file.name);
}

} // namespace

const std::vector<Lesson>& Course::lessons() {
    if (m_lessons.empty()) {
        if (const std::optional<Diagnostic> failure = attempt([this] { open(m_state.folder); })) {
            open({});
            emit failed(*failure);
        }
    }
    return m_lessons;
}

void Course::open(const QString& folder) {
    m_lessons = folder.isEmpty() ? builtInCourse() : loadCourse(absolutePathOf(folder));
    m_state.folder = folder.isEmpty() ? folder : QFileInfo(folder).absoluteFilePath();
    emit stateChanged();
}

std::size_t Course::add(const QString& path) {
    Lesson lesson = loadLesson(absolutePathOf(path));
    const auto known = std::ranges::find(lessons(), lesson.path, &Lesson::path);
    const auto index = static_cast<std::size_t>(known - lessons().begin());
    m_lessons.resize(std::max(m_lessons.size(), index + 1));
    m_lessons[index] = std::move(lesson);
    return index;
}

std::optional<std::size_t> Course::answerTo(const Lesson& lesson) const {
    const int choice = m_state.answers.value(questionKey(lesson), -1);
    return choice >= 0 ? std::optional<std::size_t>(choice) : std::nullopt;
}

void Course::answer(const Lesson& lesson, std::size_t choice) {
    m_state.answers[questionKey(lesson)] = static_cast<int>(choice);
    emit progressed();
    emit stateChanged();
}

bool Course::isAnswered(const Lesson& lesson) const {
    return answerTo(lesson) || m_state.answers.contains(QString::fromStdString(lesson.replaces));
}

bool Course::isSolved(const Lesson& lesson) const {
    return lesson.exercise && m_state.solved.contains(fileKey(lesson, lesson.exercise->start));
}

void Course::markSolved(const Lesson& lesson) {
    if (lesson.exercise && !isSolved(lesson)) {
        m_state.solved += fileKey(lesson, lesson.exercise->start);
        emit progressed();
        emit stateChanged();
    }
}

void Course::forgetAnswers() {
    m_state.answers.clear();
    m_state.solved.clear();
    emit progressed();
    emit stateChanged();
}

QString Course::textOf(const Lesson& lesson, const KernelFile& file) const {
    return m_state.edits.value(fileKey(lesson, file), QString::fromStdString(file.text));
}

void Course::keepText(const Lesson& lesson, const KernelFile& file, const QString& text) {
    const QString key = fileKey(lesson, file);
    if (text.toStdString() == file.text) {
        m_state.edits.remove(key);
    } else {
        m_state.edits[key] = text;
    }
    emit stateChanged();
}

} // namespace warptally

#include "app/document/kernel_draft.h"

#include "app/document/small_file.h"
#include "app/options/kernel_options.h"
#include "engine/io/output_file.h"
#include "engine/kernel_file/kernel_method.h"

namespace warptally {
namespace {

QString textOfFile(const QString& path) {
    return QString::fromStdString(readKernelText(QFile::encodeName(path).toStdString()));
}

} // namespace

KernelDraft::KernelDraft(Engine& engine)
    : KernelDraft(engine, {{}, readSmallFile(":/starter.txt", maxKernelFileBytes, "a kernel").toStdString()}, {}) {
    m_original.reset();
}

KernelDraft::KernelDraft(Engine& engine, const KernelFile& original, const std::optional<Assignment>& assignment)
    : m_original(original), m_assignment(assignment), m_text(QString::fromStdString(original.text)),
      m_savedText(m_text),
      m_query(this, std::bind_front(&KernelDraft::receive, this),
              [&engine, asked = this->assignment()](const KernelFile& file, const Progress<Judgement>& progress) {
                  return engine.judge(file, asked, progress.stop);
              }) {
    for (const auto& [timer, milliseconds] : {std::pair(&m_reloadDelay, 100), {&m_stateDelay, 300}}) {
        timer->setSingleShot(true);
        timer->setInterval(milliseconds);
    }
    connect(&m_reloadDelay, &QTimer::timeout, this, &KernelDraft::followFile);
    connect(&m_stateDelay, &QTimer::timeout, this, &KernelDraft::stateChanged);
}

QString KernelDraft::name() const {
    return m_original         ? QString::fromStdString(m_original->name)
           : m_path.isEmpty() ? "mine.cu"
                              : QFileInfo(m_path).fileName();
}

KernelFile KernelDraft::file() const {
    if (m_original && !hasUnsavedWork()) {
        return *m_original;
    }
    KernelFile file = kernelFileOf(name().toStdString(), m_text.toStdString(),
                                   isExercise() ? std::optional(m_original.value().histogram) : std::nullopt);
    if (file.text.size() > maxKernelFileBytes) {
        file.problem = {Problem::Compile, 0,
                        "It is past the limit of " + byteSize(maxKernelFileBytes) + " for a kernel file."};
    }
    return file;
}

void KernelDraft::restore(const State& state) {
    if (!state.path.isEmpty()) {
        QString saved;
        if (const bool isGone = attempt([&] { saved = textOfFile(state.path); }).has_value();
            !isGone || state.unsavedText) {
            setFile(state.path, saved);
        }
    }
    replaceText(state.unsavedText.value_or(m_savedText));
}

void KernelDraft::flushEdits() {
    if (m_stateDelay.isActive()) {
        m_stateDelay.stop();
        emit stateChanged();
    }
}

void KernelDraft::edit(const QString& text) {
    if (text != std::exchange(m_text, text)) {
        if (!m_stateDelay.isActive()) {
            m_stateDelay.start();
        }
        emit changed();
    }
}

void KernelDraft::reset() {
    replaceText(m_savedText);
    emit stateChanged();
    check();
}

void KernelDraft::open(const QString& path) {
    setFile(path, textOfFile(path));
    reset();
}

void KernelDraft::saveAs(const QString& path) {
    OutputFile file(QFile::encodeName(path).toStdString());
    file.write(m_text.toStdString());
    file.commit();
    if (!m_original) {
        setFile(path, m_text);
        emit changed();
        emit stateChanged();
    }
}

/// Its folder is watched too, because a file that is replaced is a new one to the watcher.
void KernelDraft::setFile(const QString& path, const QString& savedText) {
    m_path = QFileInfo(path).absoluteFilePath();
    m_savedText = savedText;
    m_conflict = false;
    m_watcher.emplace(QStringList{QFileInfo(m_path).absolutePath()});
    if (QFileInfo::exists(m_path)) {
        m_watcher->addPath(m_path);
    }
    for (const auto signal : {&QFileSystemWatcher::fileChanged, &QFileSystemWatcher::directoryChanged}) {
        connect(&*m_watcher, signal, &m_reloadDelay, qOverload<>(&QTimer::start));
    }
}

void KernelDraft::replaceText(const QString& text) {
    m_text = text;
    emit textReplaced();
    emit changed();
}

void KernelDraft::followFile() {
    QString onDisk;
    const bool isGone = attempt([&] { onDisk = textOfFile(m_path); }).has_value();
    const bool isNew = onDisk != m_savedText;
    const bool keepsWork = isGone || (hasUnsavedWork() && onDisk != m_text);
    const bool conflict = isNew ? keepsWork && !isGone : m_conflict;
    setFile(m_path, onDisk);
    m_conflict = conflict;
    if (isNew && !keepsWork) {
        replaceText(onDisk);
        check();
    } else if (isNew) {
        emit changed();
        emit stateChanged();
    }
}

void KernelDraft::check() {
    m_query.start(file());
    emit changed();
}

void KernelDraft::cancel() {
    m_query.forget();
    emit changed();
}

void KernelDraft::receive(const std::optional<Diagnostic>& failure) {
    m_failure = failure;
    m_judgement = m_query.answer();
    m_judgedText = QString::fromStdString(m_query.question().value().text);
    if (m_judgement && raceName() == m_racedName) {
        addKernelMethod(m_racedName, *m_judgement);
    }
    emit judged();
    emit changed();
}

/// A lesson's kernel races under its own name only as the lesson has it.
std::string KernelDraft::raceName() const {
    return (m_original ? "my_" : "") + name().toStdString();
}

BenchCase KernelDraft::enterRace() {
    const KernelFile& file = m_judgement->kernel->file();
    m_racedName = raceName();
    return {syntheticFor(file.histogram),
            optionsFor(file.histogram.bins),
            {{addKernelMethod(m_racedName, *m_judgement)}, {"global"}, {"shared"}, {"auto"}, {"cub"}}};
}

} // namespace warptally

#include "app/document/document.h"

#include "app/document/file_kinds.h"
#include "app/document/parts.h"

#include <QFile>

namespace warptally {

Document::Document(CardOpener openCard, const std::function<kernels::CardList()>& listCards)
    : m_cardFinder([this] {
          QMetaObject::invokeMethod(
              this,
              [this] {
                  if (auto mail = m_cardFinder.take()) {
                      m_cards = std::move(mail->message);
                      emit changed();
                  }
              },
              Qt::QueuedConnection);
      }),
      m_runner([this] { QMetaObject::invokeMethod(this, &Document::receive, Qt::QueuedConnection); },
               std::move(openCard)) {
    m_cardFinder.submit(
        [listCards](const std::stop_token&, const Worker<kernels::CardList>::Post& post) { post(listCards()); });
    m_young.setSingleShot(true);
    m_young.setInterval(150);
    connect(&m_young, &QTimer::timeout, this, [this] {
        if (m_waiting) {
            start();
        }
        emit changed();
    });
}

bool Document::isBusy() const {
    return m_job && (!m_young.isActive() || !m_result || m_result->stage != Stage::Complete);
}

void Document::start() {
    m_waiting = false;
    m_resultIsOfJob = false;
    m_job = m_runner.submit(m_request.value(), m_choices);
    m_young.start();
}

void Document::follow(const Request& request, Choices choices) {
    m_request = request;
    m_choices = choices;
    m_failure.reset();
    m_failed.reset();
    m_waiting = true;
    if (!m_young.isActive()) {
        start();
    }
    emit changed();
}

void Document::submit(const Request& request, Choices choices) {
    m_young.stop();
    follow(request, choices);
}

void Document::open(const Source& source) {
    emit replaced();
    Request request = m_request.value_or(Request{});
    request.source = source;
    const auto* const synthetic = std::get_if<Synthetic>(&source);
    request.bins = synthetic != nullptr ? naturalBins(*synthetic) : BinOptions{};
    submit(request);
}

std::optional<Request> Document::requestWith(const Change& change) {
    std::optional<Request> request = m_request;
    if (const std::optional<Failure> failure = request ? attempt([&] { change(*request); }) : std::nullopt) {
        reportFailure(*failure);
        return std::nullopt;
    }
    return request == m_request ? std::nullopt : request;
}

void Document::revise(const Change& change) {
    if (const std::optional<Request> request = requestWith(change)) {
        submit(*request);
    }
}

void Document::adjust(const Change& change) {
    if (const std::optional<Request> request = requestWith(change)) {
        follow(*request);
    }
}

void Document::setRegion(const std::optional<PixelRegion>& region) {
    adjust([&](Request& request) {
        request.source = withSubset(request.source, {region, subsetOf(request.source).luma});
    });
}

void Document::countAgain() {
    if (const std::optional<Request> request = m_request) {
        submit(*request, Choices::CarriedOver);
    }
}

void Document::stepThroughFolder(int by) {
    // A file that failed is stepped over.
    const FileSource* const failed = m_failed ? std::get_if<FileSource>(&m_failed->source) : nullptr;
    const FileSource* const from = failed != nullptr ? failed : file();
    if (from == nullptr || from->path == "-") {
        return;
    }
    const QString next = neighbourOf(QFile::decodeName(from->path.c_str()), by);
    if (next.isEmpty()) {
        emit remarked(QString("This is the %1 file of its kind in the folder.").arg(by > 0 ? "last" : "first"));
        return;
    }
    Request request = m_request.value_or(Request{});
    FileSource source = file() != nullptr ? *file() : *from;
    if (m_result && m_result->request == request && file() != nullptr) {
        source = wayOfReading(*m_result);
    }
    source.path = QFile::encodeName(next).toStdString();
    request.source = source;
    submit(request, Choices::CarriedOver);
}

void Document::retry(const std::function<void(FileSource&)>& change) {
    if (const auto* failed = m_failed ? std::get_if<FileSource>(&m_failed->source) : nullptr) {
        FileSource source = *failed;
        change(source);
        open(source);
    }
}

void Document::cancel() {
    m_runner.cancel();
    m_job.reset();
    m_young.stop();
    m_waiting = false;
    m_request = m_result ? std::optional(m_result->request) : std::nullopt;
    emit changed();
}

void Document::reportFailure(Failure failure) {
    m_failure = std::move(failure);
    emit changed();
}

void Document::dismissFailure() {
    m_failure.reset();
    emit changed();
}

void Document::receive() {
    const std::optional<Runner::Mail> mail = m_runner.take();
    if (!mail || mail->job != m_job) {
        return;
    }
    const std::shared_ptr<const Result> before = m_result;
    const auto* const failure = std::get_if<Failure>(&mail->message);
    if (failure == nullptr) {
        m_result = std::get<0>(mail->message);
        m_resultIsOfJob = true;
        m_lastComplete = m_result->stage == Stage::Complete ? m_result : m_lastComplete;
    } else if (m_resultIsOfJob) {
        m_result = m_lastComplete; // A file that fails halfway must not leave its first half on show.
    }
    const bool ended = failure != nullptr || m_result->stage == Stage::Complete;
    if (!m_waiting) {
        if (failure != nullptr) {
            m_failed = m_request;
            m_failure = *failure;
        }
        m_request = m_result ? std::optional(m_result->request) : std::nullopt;
    }
    if (ended && m_waiting) {
        start();
    } else if (ended) {
        m_job.reset();
        m_young.stop();
    }
    if (m_result && (!before || withSubset(before->request.source, {}) != withSubset(m_result->request.source, {}))) {
        emit opened(m_result->request.source);
    }
    emit changed();
}

} // namespace warptally

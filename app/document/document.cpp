#include "app/document/document.h"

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
}

void Document::submit(const Request& request) {
    m_request = request;
    m_failure.reset();
    m_job = m_runner.submit(request);
    emit changed();
}

void Document::open(const Source& source) {
    Request request = m_request.value_or(Request{});
    request.source = source;
    const auto* const synthetic = std::get_if<Synthetic>(&source);
    request.bins = synthetic != nullptr ? naturalBins(*synthetic) : BinOptions{};
    submit(request);
}

void Document::revise(const std::function<void(Request&)>& change) {
    if (!m_request) {
        return;
    }
    Request request = *m_request;
    if (const std::optional<Failure> failure = attempt([&] { change(request); })) {
        reportFailure(*failure);
    } else if (request != m_request) {
        submit(request);
    }
}

void Document::countAgain() {
    if (const std::optional<Request> request = m_request) {
        submit(*request);
    }
}

void Document::countBytesInstead() {
    if (const auto* file = m_failed ? std::get_if<FileSource>(&m_failed->source) : nullptr) {
        open(FileSource{file->path, {.forced = true}});
    }
}

void Document::reopenWith(DecimalMark mark) {
    if (const auto* failed = m_failed ? std::get_if<FileSource>(&m_failed->source) : nullptr) {
        FileSource file = *failed;
        file.decimal = mark;
        open(file);
    }
}

void Document::cancel() {
    m_runner.cancel();
    m_job.reset();
    m_request = m_shown.request;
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
    if (!mail || mail->job != m_job || !m_request) {
        return;
    }
    if (const auto* failure = std::get_if<Failure>(&mail->message)) {
        // A file that fails halfway must not leave its first half on show.
        m_shown = m_shown.request == m_request ? m_lastComplete : m_shown;
        m_failed = std::exchange(m_request, m_shown.request);
        m_job.reset();
        reportFailure(*failure);
        return;
    }
    const bool isNew = !m_shown.request || m_shown.request->source != m_request->source;
    m_shown = {m_request, std::get<0>(mail->message)};
    if (m_shown.result->stage == Stage::Complete) {
        m_lastComplete = m_shown;
        m_job.reset();
    }
    if (isNew) {
        emit opened(m_request->source);
    }
    emit changed();
}

} // namespace warptally

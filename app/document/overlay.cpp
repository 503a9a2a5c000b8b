#include "app/document/overlay.h"

#include "app/document/parts.h"
#include "engine/report/count_table.h"
#include "engine/saved/result.h"

namespace warptally {

Overlay::Overlay(Document& first)
    : m_first(first), m_analysis(
                          this,
                          [this](const std::optional<Diagnostic>& failure) {
                              if (failure) {
                                  m_first.reportFailure(*failure);
                              }
                              takeAnalysis();
                              emit changed();
                          },
                          m_engine) {
    connect(&first, &Document::changed, this, &Overlay::followFirst);
    connect(&first, &Document::replaced, this, &Overlay::close);
    connect(&m_second, &Document::changed, this, &Overlay::followSecond);
}

void Overlay::open(const std::string& path) {
    m_path = path;
    m_isSaved = isSavedResult(path);
    m_followed.reset();
    m_answer.reset();
    m_widened.reset();
    followFirst();
    emit changed();
}

void Overlay::close() {
    if (std::exchange(m_path, std::nullopt)) {
        m_second.cancel();
        m_answer.reset();
        m_analysis.follow(nullptr);
        m_first.revise([](Request& request) { request.bins.alsoCover.reset(); });
        emit changed();
    }
}

std::shared_ptr<const Result> Overlay::resultFor(const Result& first) const {
    return m_followed.get() == &first ? m_answer : nullptr;
}

void Overlay::followFirst() {
    const std::shared_ptr<const Result>& result = m_first.result();
    if (!m_path || !result || result->stage != Stage::Complete || result == m_followed) {
        return;
    }
    m_followed = result;
    m_answer.reset();
    FileSource file = m_isSaved ? FileSource{} : wayOfReading(*result);
    file.path = *m_path;
    file.subset = result->subset();
    m_second.follow({file, optionsFor(result->histogram.bins())}, Choices::CarriedOver);
}

void Overlay::followSecond() {
    if (!m_path || m_second.isCounting() || !m_followed) {
        return;
    }
    const std::shared_ptr<const Result>& second = m_second.result();
    if (m_second.failure() || !second || second->source.path != m_path || second->stage != Stage::Complete ||
        second->histogram.bins() != m_followed->histogram.bins()) {
        const Diagnostic failure =
            m_second.failure().value_or(Diagnostic(*m_path + " is a saved result, with other bins."));
        close();
        m_first.reportFailure(failure);
        return;
    }
    m_answer = second;
    m_analysis.follow(second);
    takeAnalysis();
    widenFirst();
    emit changed();
}

void Overlay::takeAnalysis() {
    if (m_answer && m_answer->analysis != m_analysis.analysis()) {
        auto analyzed = std::make_shared<Result>(*m_answer);
        analyzed->analysis = m_analysis.analysis();
        m_answer = std::move(analyzed);
    }
}

/// Bins that are taken from the data should cover both files.
void Overlay::widenFirst() {
    const std::vector<Summary>& summaries = m_second.result()->summaries;
    const std::optional<unsigned> channel =
        m_followed->channel ? counterpartOf(*m_followed, *m_followed->channel, *m_second.result()) : std::nullopt;
    const Summary all = channel ? summaries[*channel] : pooled(summaries);
    const Request* const asked = m_first.request();
    if (asked == nullptr || m_first.isCounting() || !all.min || !all.max || asked->bins.range ||
        !asked->bins.edges.empty()) {
        return;
    }
    Request request = *asked;
    request.bins.alsoCover = {static_cast<double>(all.min->value), static_cast<double>(all.max->value)};
    const bool covered = all.min->value >= m_followed->extent.low && all.max->value < m_followed->extent.high;
    if (request != *asked && (asked->bins.alsoCover || !covered) && request != std::exchange(m_widened, request)) {
        m_first.follow(request);
    }
}

} // namespace warptally

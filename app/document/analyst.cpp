#include "app/document/analyst.h"

namespace warptally {

Analyst::Analyst(QObject* owner, std::function<void(const std::optional<Failure>&)> onNews)
    : m_inquiry(owner, std::move(onNews),
                [](const Counted& counted, const std::stop_token& stop, const auto& onPartial) {
                    const Result& result = *counted.result;
                    return analyzeData(result.evidence(), *result.whole, result.focus(), stop, onPartial);
                }) {}

void Analyst::follow(const std::shared_ptr<const Result>& result) {
    if (!result || !m_subject || !haveSameData(*result, *m_subject)) {
        m_subject.reset();
        m_inquiry.forget();
    }
    if (result && result->stage == Stage::Complete) {
        m_subject = result;
        if (result->whole && needsData(result->evidence())) {
            m_inquiry.ask({result});
        }
    }
}

std::shared_ptr<const Analysis> Analyst::analysis() const {
    if (m_inquiry.answer()) {
        return m_inquiry.answer();
    }
    return m_subject ? m_subject->analysis : nullptr;
}

} // namespace warptally

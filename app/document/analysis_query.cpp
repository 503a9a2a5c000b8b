#include "app/document/analysis_query.h"

namespace warptally {

AnalysisQuery::AnalysisQuery(QObject* owner, std::function<void(const std::optional<Failure>&)> onNews)
    : m_query(owner, std::move(onNews), [](const Counted& counted, const std::stop_token& stop, const auto& onPartial) {
          const Result& result = *counted.result;
          return analyzeData(result.countedData(), *result.whole, result.subset(), stop, onPartial);
      }) {}

void AnalysisQuery::follow(const std::shared_ptr<const Result>& result) {
    if (!result || !m_subject || !haveSameData(*result, *m_subject)) {
        m_subject.reset();
        m_query.forget();
    }
    if (result && result->stage == Stage::Complete) {
        m_subject = result;
        if (result->whole && needsData(result->countedData())) {
            m_query.ask({result});
        }
    }
}

std::shared_ptr<const Analysis> AnalysisQuery::analysis() const {
    if (m_query.answer()) {
        return m_query.answer();
    }
    return m_subject ? m_subject->analysis : nullptr;
}

} // namespace warptally

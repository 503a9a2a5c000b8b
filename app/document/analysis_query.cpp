#include "app/document/analysis_query.h"

namespace warptally {

AnalysisQuery::AnalysisQuery(QObject* owner, OnNews onNews, Engine& engine)
    : m_query(owner, std::move(onNews), [&engine](const Counted& counted, const Progress<Analysis>& progress) {
          return engine.analyze(*counted.result, progress);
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

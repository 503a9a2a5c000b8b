// A second file, read like the first and counted in its bins.
#pragma once

#include "app/document/analysis_query.h"
#include "app/document/document.h"
#include "engine/run/local_engine.h"

namespace warptally {

class Overlay : public QObject {
    Q_OBJECT

public:
    explicit Overlay(Document& first);

    void open(const std::string& path);
    void close();

    const std::optional<std::string>& path() const { return m_path; }
    bool isWorking() const { return m_second.isCounting(); }
    bool isAnalyzing() const { return m_analysis.isWorking(); }
    /// Null unless it is complete, and was counted for this very result.
    std::shared_ptr<const Result> resultFor(const Result& first) const;

signals:
    void changed();

private:
    void followFirst();
    void followSecond();
    void widenFirst();
    void takeAnalysis();

    Document& m_first;
    LocalEngine m_engine{FallbackPolicy::Lenient, leaveCardAlone, [] { return kernels::CardList{}; }};
    Document m_second{m_engine};
    std::optional<std::string> m_path;
    bool m_isSaved = false;
    std::shared_ptr<const Result> m_followed;
    /// The second file, counted like `m_followed`, with its best analysis so far.
    std::shared_ptr<const Result> m_answer;
    std::optional<Request> m_widened; ///< Each is tried once: it may fail, or be cancelled.
    AnalysisQuery m_analysis;
};

} // namespace warptally

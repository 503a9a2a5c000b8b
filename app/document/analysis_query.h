#pragma once

#include "app/document/async_query.h"
#include "engine/run/engine.h"

namespace warptally {

/// Works out in the background what takes further passes over a result's data: percentiles, and findings.
class AnalysisQuery {
public:
    AnalysisQuery(QObject* owner, OnNews onNews, Engine& engine);

    /// Starts afresh, unless `result` has the same data, subset and channel as the last. It may be null or partial, and
    /// then nothing is done until one is complete.
    void follow(const std::shared_ptr<const Result>& result);

    /// The last complete result of that data; or null.
    const std::shared_ptr<const Result>& subject() const { return m_subject; }
    bool isAbout(const Result& result) const { return m_subject && result.whole && haveSameData(result, *m_subject); }
    bool isWorking() const { return m_query.isWorking(); }
    /// The best so far. Null where there is no subject.
    std::shared_ptr<const Analysis> analysis() const;

private:
    static bool haveSameData(const Result& a, const Result& b) {
        return a.whole == b.whole && a.subset() == b.subset() && a.channel == b.channel;
    }

    /// Any complete result of the same data stands for all the others.
    struct Counted {
        std::shared_ptr<const Result> result;

        bool operator==(const Counted& other) const { return haveSameData(*result, *other.result); }
    };

    std::shared_ptr<const Result> m_subject;
    AsyncQuery<Counted, Analysis> m_query;
};

} // namespace warptally

#pragma once

#include "app/document/async_query.h"
#include "engine/run/engine.h"

namespace warptally {

/// Answers questions about the data of a result in the background, and never with an answer about other data.
class AnswerQuery {
public:
    AnswerQuery(QObject* owner, const std::function<void()>& onNews, Engine& engine)
        : m_query(
              owner,
              [this, onNews](const std::optional<Diagnostic>& failure) {
                  m_failure = failure;
                  onNews();
              },
              [&engine](const Asked& asked, const Progress<Answers>& progress) {
                  if (!asked.result->values && !asked.result->whole) {
                      throw Error("This saved result has only its bins, so it cannot tell.");
                  }
                  return engine.answer(*asked.result, asked.questions, progress.stop);
              }) {}

    /// With no questions, or a partial result, it only forgets.
    void ask(const std::shared_ptr<const Result>& result, const std::optional<Questions>& questions) {
        const std::optional<Asked>& before = m_query.question();
        const bool asks = questions && result && result->stage == Stage::Complete;
        if (!asks || !before || !before->isAbout(*result) || before->questions.channels != questions->channels) {
            m_query.forget();
            m_failure.reset();
        }
        if (asks) {
            m_query.ask({result, *questions});
        }
    }

    bool isWorking() const { return m_query.isWorking(); }
    /// While it works, these are the answers to the previous questions. It may be null.
    const std::shared_ptr<const Answers>& answers() const { return m_query.answer(); }
    const std::optional<Diagnostic>& failure() const { return m_failure; }

private:
    struct Asked {
        std::shared_ptr<const Result> result;
        Questions questions;

        bool isAbout(const Result& other) const {
            return result->whole == other.whole && result->values == other.values && result->subset() == other.subset();
        }
        bool operator==(const Asked& other) const { return isAbout(*other.result) && questions == other.questions; }
    };

    std::optional<Diagnostic> m_failure;
    AsyncQuery<Asked, Answers> m_query;
};

} // namespace warptally

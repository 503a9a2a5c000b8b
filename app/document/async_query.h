// One kind of question that is answered in the background.
#pragma once

#include "engine/core/errors.h"
#include "engine/core/progress.h"
#include "engine/core/worker.h"

#include <QObject>

#include <memory>

namespace warptally {

using OnNews = std::function<void(const std::optional<Diagnostic>& failure)>;

/// The newest question wins. Until it is answered, the answer to an older one stays, so that a view need not go blank.
template <class Question, class Answer>
class AsyncQuery {
public:
    using Work = std::function<Answer(const Question&, const Progress<Answer>&)>;

    /// `onNews` is called on the thread of `owner`, which must outlive this.
    AsyncQuery(QObject* owner, OnNews onNews, Work work)
        : m_onNews(std::move(onNews)), m_work(std::move(work)), m_worker([this, owner] {
              QMetaObject::invokeMethod(
                  owner, [this] { receive(); }, Qt::QueuedConnection);
          }) {}

    /// Does nothing where it is the question that was asked last.
    void ask(const Question& question) {
        if (question != m_asked) {
            start(question);
        }
    }

    void start(const Question& question) {
        m_asked = question;
        m_job = m_worker.submit([this, question](const std::stop_token& stop, const typename Worker<News>::Post& post) {
            const auto onPartial = [&](Answer partial) { post({std::make_shared<const Answer>(std::move(partial))}); };
            News last{nullptr, true};
            last.failure = attempt([&] {
                last.answer = std::make_shared<const Answer>(m_work(question, {stop, onPartial}));
            });
            post(std::move(last));
        });
    }

    void forget() {
        if (m_job) {
            m_worker.cancel();
        }
        m_job.reset();
        m_asked.reset();
        m_answer.reset();
    }

    bool isWorking() const { return m_job.has_value(); }
    const std::optional<Question>& question() const { return m_asked; }
    /// It may be partial, or for an older question. It is null after a failure.
    const std::shared_ptr<const Answer>& answer() const { return m_answer; }

private:
    struct News {
        std::shared_ptr<const Answer> answer;
        bool last = false;
        std::optional<Diagnostic> failure = {};
    };

    void receive() {
        const auto mail = m_worker.take();
        if (mail && mail->job == m_job) {
            m_answer = mail->message.answer;
            m_job = mail->message.last ? std::nullopt : m_job;
            m_onNews(mail->message.failure);
        }
    }

    OnNews m_onNews;
    Work m_work;
    std::optional<Question> m_asked;
    std::optional<std::uint64_t> m_job;
    std::shared_ptr<const Answer> m_answer;
    Worker<News> m_worker; ///< Last, so that its thread ends first.
};

} // namespace warptally

// What is open and what is asked of it. It is the only code that talks to the Runner.
#pragma once

#include "engine/run/runner.h"

#include <QObject>

namespace warptally {

class Document : public QObject {
    Q_OBJECT

public:
    explicit Document(CardOpener openCard = kernels::openCard,
                      const std::function<kernels::CardList()>& listCards = kernels::listCards);

    /// The latest request that has not failed; nothing before the first.
    const std::optional<Request>& request() const { return m_request; }
    /// Null until something has been counted. It may be partial.
    const std::shared_ptr<const Result>& result() const { return m_shown.result; }
    bool isCounting() const { return m_job.has_value(); }
    /// Of the last request; it lasts until the next, or until it is dismissed.
    const std::optional<Failure>& failure() const { return m_failure; }
    /// Nothing while CUDA is starting.
    const std::optional<kernels::CardList>& cards() const { return m_cards; }
    bool lacksCard() const { return m_cards && m_cards->cards.empty(); }

    void submit(const Request& request);
    /// With the method as it is, and bins that suit the new data.
    void open(const Source& source);
    /// Submits the current request with a change. Does nothing where nothing is open, or nothing changes.
    void revise(const std::function<void(Request&)>& change);
    void countAgain();
    /// Opens the file that failed to decode as raw bytes.
    void countBytesInstead();
    /// Opens the table that failed to decode with this decimal mark.
    void reopenWith(DecimalMark mark);
    void cancel();
    void reportFailure(Failure failure);
    void dismissFailure();

signals:
    void changed();
    /// A source has given its first counts.
    void opened(const warptally::Source& source);

private:
    struct Answer {
        std::optional<Request> request;
        std::shared_ptr<const Result> result;
    };

    void receive();

    std::optional<Request> m_request;
    std::optional<Request> m_failed;
    std::optional<std::uint64_t> m_job;
    Answer m_shown;
    Answer m_lastComplete;
    std::optional<Failure> m_failure;
    std::optional<kernels::CardList> m_cards;
    // Last, so that their threads end before anything that they refer to.
    Worker<kernels::CardList> m_cardFinder;
    Runner m_runner;
};

} // namespace warptally

// What is open and what is asked of it. It is the only code that talks to the Runner.
#pragma once

#include "engine/jobs/runner.h"

#include <QTimer>

namespace warptally {

class Document : public QObject {
    Q_OBJECT

public:
    using Change = std::function<void(Request&)>;

    explicit Document(CardOpener openCard = kernels::openCard,
                      const std::function<kernels::CardList()>& listCards = kernels::listCards);

    /// The latest request that has not failed; nothing before the first.
    const std::optional<Request>& request() const { return m_request; }
    /// Null unless that is of a file.
    const FileSource* file() const { return m_request ? std::get_if<FileSource>(&m_request->source) : nullptr; }
    /// Null until something has been counted. It may be partial.
    const std::shared_ptr<const Result>& result() const { return m_result; }
    bool isCounting() const { return m_job.has_value(); }
    /// Whether the count has lasted long enough to be worth a progress bar.
    bool isBusy() const;
    /// Of the last request; it lasts until the next, or until it is dismissed.
    const std::optional<Failure>& failure() const { return m_failure; }
    /// Nothing while CUDA is starting.
    const std::optional<kernels::CardList>& cards() const { return m_cards; }
    bool lacksCard() const { return m_cards && m_cards->cards.empty(); }

    void submit(const Request& request, Choices choices = Choices::Binding);
    /// For a stream of requests, as from a drag. A count that has just begun may end first, or none ever would.
    void follow(const Request& request, Choices choices = Choices::Binding);
    /// With the method as it is, and bins that suit the new data.
    void open(const Source& source);
    /// Submits the current request with a change. Does nothing where nothing is open, or nothing changes.
    void revise(const Change& change);
    /// The same, but as `follow` does.
    void adjust(const Change& change);
    void setRegion(const std::optional<PixelRegion>& region);
    /// Reads the file afresh, where it has changed.
    void countAgain();
    /// Opens the next file in the folder, or with -1 the one before, and keeps the settings.
    void stepThroughFolder(int by);
    /// Opens the file that failed, read in another way.
    void retry(const std::function<void(FileSource&)>& change);
    void cancel();
    void reportFailure(Failure failure);
    void dismissFailure();

signals:
    void changed();
    /// A source has given its first counts. Another region of the same data is no new source.
    void opened(const warptally::Source& source);
    /// Unrelated data has been asked for.
    void replaced();
    /// Something was done that does not show otherwise.
    void remarked(const QString& text);

private:
    void start();
    void receive();
    std::optional<Request> requestWith(const Change& change);

    std::optional<Request> m_request;
    Choices m_choices = Choices::Binding;
    bool m_waiting = false; ///< The request is newer than the job.
    std::optional<Request> m_failed;
    std::optional<std::uint64_t> m_job;
    QTimer m_young; ///< Runs for the first moment of a job.
    std::shared_ptr<const Result> m_result;
    std::shared_ptr<const Result> m_lastComplete;
    bool m_resultIsOfJob = false;
    std::optional<Failure> m_failure;
    std::optional<kernels::CardList> m_cards;
    // Last, so that their threads end before anything that they refer to.
    Worker<kernels::CardList> m_cardFinder;
    Runner m_runner;
};

} // namespace warptally

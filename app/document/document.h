// What is open, and what is asked of it.
#pragma once

#include "app/document/async_query.h"
#include "app/document/count_state.h"
#include "engine/run/engine.h"

#include <QTimer>

namespace warptally {

/// Whether a file is on the window's machine or on the engine's. Without a connection, those are the same.
enum class Whereabouts { Here, There };

class Document : public QObject {
    Q_OBJECT

public:
    using Change = std::function<void(Request&)>;

    explicit Document(Engine& engine);

    Engine& engine() const { return m_engine; }
    /// The latest request that has not failed; null before the first.
    const Request* request() const { return m_state.request(); }
    /// Null unless that is of a file.
    const FileSource* file() const {
        return request() != nullptr ? std::get_if<FileSource>(&request()->source) : nullptr;
    }
    /// The file that failed, or else the open one.
    const FileSource* latestFile() const;
    /// Null until something has been counted. It may be partial.
    const std::shared_ptr<const Result>& result() const { return m_state.result(); }
    bool isCounting() const { return m_state.isCounting(); }
    bool isStepping() const { return m_neighbour.isWorking(); }
    /// Whether the count has lasted long enough to be worth a progress bar.
    bool isBusy() const;
    /// Of the last request or action; it lasts until the next request, or until it is dismissed.
    const std::optional<Diagnostic>& failure() const { return m_failure; }
    /// Null while CUDA is starting.
    const std::shared_ptr<const kernels::CardList>& cards() const { return m_cards.answer(); }
    bool lacksCard() const { return cards() && cards()->cards.empty(); }

    void submit(const Request& request, Choices choices = Choices::Binding);
    /// For a stream of requests, as from a drag. A count that has just begun may end first, or none ever would.
    void follow(const Request& request, Choices choices = Choices::Binding);
    /// With the method as it is, and bins that suit the new data.
    Request requestFor(const Source& source) const;
    void open(const Source& source);
    /// Submits the current request with a change. Does nothing where nothing is open, or nothing changes. Where
    /// `change` throws, as over a text that is no number, the failure is `about` that option.
    void revise(const Change& change, Option about = Option::None);
    /// The same, but as `follow` does.
    void adjust(const Change& change);
    void setRegion(const std::optional<PixelRegion>& region);
    /// Reads the file afresh.
    void countAgain();
    /// Reads these files as the open one is read, and keeps the settings that suit them.
    void openAlike(const std::string& path, const std::vector<std::string>& otherPaths = {});
    /// Opens the next file in the folder, or with -1 the one before, and keeps the settings.
    void stepThroughFolder(int by);
    /// To the request that failed, or else to the current one.
    void apply(const Remedy& remedy);
    void cancel();
    /// Starts the engine on its machine again, and counts afresh.
    void reconnect();
    /// Call it before a path is used. A file that is `Here` is then sent to the engine's machine.
    void noteWhere(const std::string& path, Whereabouts where);
    void reportFailure(Diagnostic failure);
    void dismissFailure();
    /// Does `work`, whose failure or success takes the place of any earlier failure.
    void guarded(const std::function<void()>& work);

signals:
    void changed();
    /// A source has given its first counts. Another region of the same data is no new source.
    void opened(const warptally::Source& source);
    /// Unrelated data has been asked for.
    void replaced();
    /// This path, and those under it, now name files on the other of the two machines.
    void moved(const std::string& path);
    /// Something was done that does not show otherwise.
    void remarked(const QString& text);

private:
    void step(bool startsCount);
    void openNeighbour(const std::optional<Diagnostic>& failure);
    void receive(const std::optional<Diagnostic>& failure);
    std::optional<Request> requestWith(const Change& change, Option about);

    Engine& m_engine;
    CountState m_state;
    QTimer m_firstMoment;
    std::optional<Diagnostic> m_failure;
    AsyncQuery<std::monostate, kernels::CardList> m_cards;
    AsyncQuery<std::pair<std::string, int>, std::string> m_neighbour;
    AsyncQuery<CountState::Order, Result> m_count;
};

} // namespace warptally

#include "app/document/document.h"

#include "app/document/file_kinds.h"
#include "app/document/parts.h"
#include "app/document/remedies.h"
#include "engine/remote/connection.h"

namespace warptally {
namespace {

/// The command line keeps other defaults, for the scripts that rely on them.
Request forWindow(Request request) {
    request.automaticBins = true;
    if (auto* const file = std::get_if<FileSource>(&request.source)) {
        file->skipRowNumbers = true;
    }
    return request;
}

} // namespace

Document::Document(Engine& engine)
    : m_engine(engine),
      m_cards(
          this,
          [this](const std::optional<Diagnostic>& failure) { failure ? reportFailure(*failure) : emit changed(); },
          [&engine](std::monostate, const auto& progress) { return engine.cards(progress.stop); }),
      m_neighbour(this, std::bind_front(&Document::openNeighbour, this),
                  [&engine](const auto& step, const auto& progress) {
                      return neighbourOf(step.first,
                                         engine.browse(std::filesystem::path(step.first).parent_path(), progress.stop),
                                         step.second);
                  }),
      m_count(this, std::bind_front(&Document::receive, this),
              [&engine](const CountState::Order& order, const Progress<Result>& told) {
                  const Progress<Result> progress{
                      told.stop, [&told](Result partial) { told.onPartial(indexed(std::move(partial))); }};
                  return indexed(order.choices == Choices::Binding ? engine.count(order.request, progress)
                                                                   : countCarriedOver(engine, order.request, progress));
              }) {
    m_cards.start({});
    m_firstMoment.setSingleShot(true);
    m_firstMoment.setInterval(150);
    connect(&m_firstMoment, &QTimer::timeout, this, [this] {
        if (isCounting()) {
            step(m_state.endFirstMoment());
        }
    });
}

bool Document::isBusy() const {
    return isCounting() && (m_state.phase() == CountState::Counting || !result() || result()->stage != Stage::Complete);
}

void Document::step(bool startsCount) {
    if (startsCount) {
        m_count.start(m_state.order());
        m_firstMoment.start();
    }
    emit changed();
}

void Document::follow(const Request& request, Choices choices) {
    m_failure.reset();
    step(m_state.follow({forWindow(request), choices}));
}

void Document::submit(const Request& request, Choices choices) {
    m_failure.reset();
    step(m_state.submit({forWindow(request), choices}));
}

void Document::receive(const std::optional<Diagnostic>& failure) {
    const std::shared_ptr<const Result> before = result();
    const bool startsCount = failure ? m_state.fail() : m_state.receive(m_count.answer());
    if (m_state.phase() == CountState::Failed) {
        m_failure = failure;
    }
    if (result() && (!before || wholeOf(before->request.source) != wholeOf(result()->request.source))) {
        emit opened(result()->request.source);
    }
    step(startsCount);
}

Request Document::requestFor(const Source& source) const {
    Request next = request() != nullptr ? *request() : Request{};
    next.source = source;
    next.channel.reset();
    next.reloads += m_engine.connection() != nullptr ? 1 : 0; // Only the far end can tell whether a file has changed.
    const auto* const synthetic = std::get_if<Synthetic>(&source);
    next.bins = synthetic != nullptr ? naturalBins(*synthetic) : BinOptions{};
    return next;
}

void Document::open(const Source& source) {
    m_neighbour.forget();
    emit replaced();
    submit(requestFor(source));
}

std::optional<Request> Document::requestWith(const Change& change, Option about) {
    if (request() == nullptr) {
        return std::nullopt;
    }
    Request next = *request();
    if (std::optional<Diagnostic> failure = attempt([&] { change(next); })) {
        failure->option = failure->option == Option::None ? about : failure->option;
        reportFailure(*failure);
        return std::nullopt;
    }
    return forWindow(next) == *request() ? std::nullopt : std::optional(next);
}

void Document::revise(const Change& change, Option about) {
    if (const std::optional<Request> next = requestWith(change, about)) {
        submit(*next);
    }
}

void Document::adjust(const Change& change) {
    if (const std::optional<Request> next = requestWith(change, Option::None)) {
        follow(*next);
    }
}

void Document::setRegion(const std::optional<PixelRegion>& region) {
    adjust([&](Request& request) { changeSubset(request.source, [&](Subset& subset) { subset.roi = region; }); });
}

void Document::countAgain() {
    if (request() != nullptr) {
        Request again = *request();
        ++again.reloads;
        submit(again, Choices::CarriedOver);
    }
}

const FileSource* Document::latestFile() const {
    return m_state.phase() == CountState::Failed ? std::get_if<FileSource>(&m_state.order().request.source) : file();
}

void Document::stepThroughFolder(int by) {
    const FileSource* const from = latestFile();
    if (from == nullptr || from->path == "-") {
        return;
    }
    if (const Connection* const connection = m_engine.connection();
        connection != nullptr && connection->isLocal(from->path)) {
        emit remarked("This file was sent alone. Open its folder to step through that.");
        return;
    }
    m_neighbour.start({from->path, by});
}

void Document::openNeighbour(const std::optional<Diagnostic>& failure) {
    if (failure) {
        reportFailure(*failure);
    } else if (const std::string next = *m_neighbour.answer(); !next.empty()) {
        openAlike(next);
    } else {
        emit remarked(QString("This is the %1 file of its kind in the folder.")
                          .arg(m_neighbour.question().value_or(std::pair("", 1)).second > 0 ? "last" : "first"));
    }
}

void Document::reconnect() {
    m_failure.reset();
    m_engine.connection()->reconnect();
    m_cards.start({});
    countAgain();
    emit changed();
}

void Document::noteWhere(const std::string& path, Whereabouts where) {
    if (Connection* const connection = m_engine.connection()) {
        const bool moves = connection->isLocal(path) != (where == Whereabouts::Here);
        connection->setLocal(path, where == Whereabouts::Here);
        if (moves) {
            emit moved(path);
        }
    }
}

void Document::openAlike(const std::string& path, const std::vector<std::string>& otherPaths) {
    Request carried = request() != nullptr ? *request() : Request{};
    const FileSource* const from = file() != nullptr ? file() : latestFile();
    FileSource source = from != nullptr ? *from : FileSource{};
    if (result() && result()->request == carried && file() != nullptr) {
        source = wayOfReading(*result());
    }
    source.path = path;
    source.otherPaths = otherPaths;
    carried.source = source;
    submit(carried, Choices::CarriedOver);
}

void Document::apply(const Remedy& remedy) {
    Request next = m_state.phase() == CountState::Failed || request() == nullptr ? m_state.order().request : *request();
    const std::optional<Diagnostic> failure = attempt([&] { warptally::apply(remedy, next); });
    failure ? reportFailure(*failure) : submit(next);
}

void Document::cancel() {
    m_count.forget();
    m_state.cancel();
    emit changed();
}

void Document::reportFailure(Diagnostic failure) {
    failure.remedies.clear(); // They would be applied to the open file, which they are not about.
    m_failure = std::move(failure);
    emit changed();
}

void Document::guarded(const std::function<void()>& work) {
    const std::optional<Diagnostic> problem = attempt(work);
    problem ? reportFailure(*problem) : dismissFailure();
}

void Document::dismissFailure() {
    m_failure.reset();
    emit changed();
}

} // namespace warptally

#include "engine/run/runner.h"

#include "engine/core/errors.h"

namespace warptally {

std::optional<Failure> attempt(const std::function<void()>& work) {
    try {
        work();
        return std::nullopt;
    } catch (const Cancelled&) {
        return std::nullopt;
    } catch (const DecodeError& error) {
        return Failure{error.what(), true};
    } catch (const std::bad_alloc&) {
        return Failure{"There is not enough memory for this. Use fewer bins, or close other programs."};
    } catch (const std::exception& error) {
        return Failure{error.what()};
    }
}

Runner::Runner(std::function<void()> onUpdate, CardOpener openCard)
    : m_session(Audience::Window, std::move(openCard)), m_worker(std::move(onUpdate)) {
    // CUDA starts while the user is still choosing a file. If it fails, the first request will find out again, and say
    // so.
    m_worker.submit(
        [this](const std::stop_token&, const Worker<Update>::Post&) { attempt([this] { m_session.card(0); }); });
}

std::uint64_t Runner::submit(Request request) {
    return m_worker.submit(
        [this, request = std::move(request)](const std::stop_token& stop, const Worker<Update>::Post& post) {
            const auto postResult = [&](Result result) { post(std::make_shared<const Result>(std::move(result))); };
            if (const auto failure = attempt([&] { postResult(m_session.count(request, stop, postResult)); })) {
                post(*failure);
            }
        });
}

} // namespace warptally

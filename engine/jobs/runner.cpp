#include "engine/jobs/runner.h"

#include "engine/core/errors.h"
#include "engine/core/wording.h"
#include "engine/saved/result.h"
#include "engine/saved/values.h"

#include <fmt/format.h>

namespace warptally {
namespace {

/// Drops the choice that `option` stands for. Returns what that was; nothing where there is none to drop.
std::optional<std::string> loosen(Request& request, std::string_view option) {
    const Request before = request;
    Subset subset = subsetOf(request.source);
    auto* const file = std::get_if<FileSource>(&request.source);
    std::string what;
    constexpr std::array binOptions{"bins", "bin-width", "exact", "edges", "range"};
    if (option == "roi") {
        what = "region";
        subset.roi.reset();
    } else if (option == "luma") {
        what = "luma";
        subset.luma = false;
    } else if (file != nullptr && option == "page") {
        what = "page";
        file->page = 0;
    } else if (file != nullptr && (option == "tensor" || option == "column")) {
        std::optional<std::string>& name = option == "tensor" ? file->tensor : file->column;
        what = fmt::format("choice of the {} '{}'", option, printable(name.value_or("")));
        name.reset();
    } else if (std::ranges::count(binOptions, option) != 0 || file == nullptr ||
               *file == FileSource{.path = file->path, .subset = subset}) {
        what = "choice of bins";
        request.bins = {};
    } else {
        what = "way of reading";
        *file = FileSource{file->path};
    }
    request.source = withSubset(request.source, subset);
    return request == before ? std::nullopt : std::optional(what);
}

} // namespace

Runner::Runner(std::function<void()> onUpdate, CardOpener openCard)
    : m_session(FallbackPolicy::Lenient, std::move(openCard)), m_worker(std::move(onUpdate)) {
    // CUDA starts while the user is still choosing a file. If it fails, the first request will find out again, and say
    // so.
    m_worker.submit(
        [this](const std::stop_token&, const Worker<Update>::Post&) { attempt([this] { m_session.card(0); }); });
}

Result Runner::answer(const Request& request, const std::stop_token& stop, const OnPartial& onPartial) {
    const auto* const file = std::get_if<FileSource>(&request.source);
    if (file == nullptr || file->raw != RawOptions{} || !isSavedResult(file->path)) {
        m_saved.reset();
        return m_session.count(request, stop, onPartial);
    }
    // Asking the same again reloads it.
    if (!m_saved || m_saved->source.path != file->path || m_saved->request == request) {
        try {
            m_saved = loadResult(file->path);
        } catch (const FileError& error) {
            throw DecodeError(file->path, error.problem());
        }
    }
    m_saved->request = request;
    m_saved->request.source = FileSource{file->path};
    return inBinsOf(m_saved->request, *m_saved);
}

Result Runner::answerLoosely(Request request, const std::stop_token& stop, const OnPartial& onPartial) {
    std::vector<std::string> notices;
    for (;;) {
        try {
            Result result = answer(request, stop, onPartial);
            result.notices.insert(result.notices.end(), notices.begin(), notices.end());
            return result;
        } catch (const UsageError& error) {
            const std::optional<std::string> dropped = loosen(request, optionOf(error.what()));
            if (!dropped) {
                throw;
            }
            notices.push_back("The " + *dropped + " does not suit this file, and was dropped.");
        }
    }
}

std::uint64_t Runner::submit(Request request, Choices choices) {
    return m_worker.submit(
        [this, request = std::move(request), choices](const std::stop_token& stop, const Worker<Update>::Post& post) {
            const auto postResult = [&](Result result) { post(std::make_shared<const Result>(std::move(result))); };
            const auto work = [&] {
                postResult(choices == Choices::Binding ? answer(request, stop, postResult)
                                                       : answerLoosely(request, stop, postResult));
            };
            if (const std::optional<Failure> failure = attempt(work)) {
                post(*failure);
            }
        });
}

} // namespace warptally

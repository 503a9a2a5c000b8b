#include "engine/run/engine.h"

#include "engine/core/errors.h"
#include "engine/core/wording.h"

namespace warptally {
namespace {

/// Drops the choice that `option` stands for. Returns what that was; nothing where there is none to drop.
std::optional<std::string> loosen(Request& request, Option option) {
    const Request before = request;
    Subset subset = subsetOf(request.source);
    auto* const file = std::get_if<FileSource>(&request.source);
    std::string what;
    constexpr std::array binOptions{Option::Bins, Option::BinWidth, Option::Exact, Option::Edges, Option::Range};
    if (option == Option::Region) {
        what = "region";
        subset.roi.reset();
    } else if (option == Option::Luma) {
        what = "luma";
        subset.luma = false;
    } else if (option == Option::Channel) {
        what = "channel";
        request.channel.reset();
    } else if (file != nullptr && option == Option::Mask) {
        what = "mask";
        file->mask.reset();
    } else if (file != nullptr && option == Option::Page) {
        what = "page";
        file->selection.page.reset();
    } else if (file != nullptr && (option == Option::Entry || option == Option::Column)) {
        what = "choice of '" + printable(std::exchange(file->selection.entry, {}).value_or("")) + "'";
        file->asTable = false;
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

Result countCarriedOver(Engine& engine, Request request, const Progress<Result>& progress) {
    std::vector<Diagnostic> notices;
    for (;;) {
        try {
            Result result = engine.count(request, progress);
            result.notices.insert(result.notices.end(), notices.begin(), notices.end());
            return result;
        } catch (const UsageError& error) {
            const std::optional<std::string> dropped = loosen(request, error.diagnostic.option);
            if (!dropped) {
                throw;
            }
            notices.emplace_back("The " + *dropped + " does not suit this file, and was dropped.");
        }
    }
}

} // namespace warptally

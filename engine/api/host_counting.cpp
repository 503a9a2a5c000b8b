// The calls that answer in host memory.
#include "engine/api/translation.h"
#include "engine/core/errors.h"
#include "engine/cpu/cpu_methods.h"
#include "engine/run/session.h"

#include <future>

namespace warptally::api {
namespace {

Histogram countAs(FileSource source, const Bins& bins, const FileOptions& options) try {
    translation::requireChannels(options.channels);
    if (options.rawType) {
        source.raw.type = translation::toEngine(*options.rawType);
    }
    source.raw.bigEndian = options.bigEndian;
    source.raw.offset = options.offset;
    source.raw.channels = options.channels;
    source.selection.page = options.page != 0 ? std::optional(options.page) : std::nullopt;
    source.selection.entry = options.column ? options.column : options.tensor;
    source.asTable = options.column.has_value();
    const Request request{source, translation::toEngine(bins)};
    // Using a card makes it the thread's current one, and the caller's must stay as it is.
    const Result result =
        std::async(std::launch::async, [&] { return Session(FallbackPolicy::Strict).count(request); }).get();
    if (options.page != 0 && result.source.content == Content::Array) { // Page 0 is the default, and all of it.
        throw warptally::UsageError(Option::Page, source.path + " holds an array, which is counted whole.");
    }
    Histogram histogram = translation::toPublic(result.histogram, result.source.type, namesOf(result.source.channels));
    histogram.notices = textsOf(result.notices);
    return histogram;
} catch (...) {
    translation::rethrowAsPublic();
}

} // namespace

Histogram countFile(const std::string& path, const Bins& bins, const FileOptions& options) {
    return countAs({path}, bins, options);
}

Histogram countFileAsStored(const std::string& path, const Bins& bins, const FileOptions& options) {
    return countAs({.path = path, .values = ValueKind::Stored, .keepsNoData = true}, bins, options);
}

Histogram countOnHost(const Samples& samples, const Bins& bins) try {
    const SampleView view = translation::toEngine(samples);
    const BinSpec chosen = chooseBinsFor(view, translation::toEngine(bins));
    return translation::toPublic(countOnCpu(view, chosen), view.type);
} catch (...) {
    translation::rethrowAsPublic();
}

} // namespace warptally::api

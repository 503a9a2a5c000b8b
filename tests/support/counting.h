// Short ways to count a file and to look at the result.
#pragma once

#include "engine/run/local_engine.h"
#include "tests/support/opening.h"

namespace warptally::tests {

/// On the CPU, with all of its analysis.
inline Result analyzedCount(const Request& request) {
    LocalEngine engine(FallbackPolicy::Strict, leaveCardAlone);
    Result result = engine.count(request, {});
    result.analysis = std::make_shared<Analysis>(engine.analyze(result, {}));
    return result;
}

template <class T>
FileSource rawFileOf(const std::vector<T>& values, SampleType type, std::optional<std::uint64_t> width = {}) {
    const Bytes bytes = bytesFrom(values);
    return fileWith("data.bin", {reinterpret_cast<const char*>(bytes.data()), bytes.size()},
                    {{}, {.type = type, .width = width}});
}

/// Null where there is none of this kind.
inline const Finding* findingOf(const Result& result, const std::string& kind) {
    const auto found = std::ranges::find(result.analysis->findings, kind, &Finding::kind);
    return found == result.analysis->findings.end() ? nullptr : &*found;
}

inline double meanOf(const Result& result, unsigned channel = 0) {
    return static_cast<double>(result.summaries.at(channel).mean);
}

} // namespace warptally::tests

// The few samples that a student steps through.
#pragma once

#include "engine/run/source.h"
#include "engine/trace/experiment.h"

namespace warptally {

inline constexpr std::size_t mostPhraseBytes = 1024;
inline constexpr std::uint64_t excerptSamples = 512;

struct Phrase {
    std::string text;

    bool operator==(const Phrase&) const = default;
};

struct Excerpt {
    Source source;
    double place = 0; ///< From 0 at the start of the data to 1 at its end.

    bool operator==(const Excerpt&) const = default;
};

struct LessonInput {
    std::variant<Phrase, Synthetic, Excerpt> data;
    /// Left empty, a phrase gets bins of four letters from `a`, and other data gets its defaults.
    BinOptions bins = {};

    bool isPhrase() const { return std::holds_alternative<Phrase>(data); }
    bool operator==(const LessonInput&) const = default;
};

/// Throws Error or Cancelled.
TraceInput traceInputOf(const LessonInput& input, const std::stop_token& stop = {});

} // namespace warptally

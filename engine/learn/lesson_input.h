// The few samples that a student steps through.
#pragma once

#include "engine/run/engine.h"

namespace warptally {

inline constexpr std::size_t mostPhraseBytes = 1024;
inline constexpr std::uint64_t excerptSamples = 512;

struct Phrase {
    std::string text;

    bool operator==(const Phrase&) const = default;
};

struct KernelTrial {
    Trial trial;
    KernelHistogram histogram;

    bool operator==(const KernelTrial&) const = default;
};

struct LessonInput {
    std::variant<Phrase, Synthetic, Excerpt, KernelTrial> data;
    /// Left empty, a phrase gets bins of four letters from `a`, and other data gets its defaults.
    BinOptions bins = {};
    unsigned sms = 2; ///< For launch lines. A trial has its own.

    bool isPhrase() const { return std::holds_alternative<Phrase>(data); }
    bool operator==(const LessonInput&) const = default;
};

/// Throws Error or Cancelled.
TraceInput traceInputOf(Engine& engine, const LessonInput& input, const std::stop_token& stop = {});

} // namespace warptally

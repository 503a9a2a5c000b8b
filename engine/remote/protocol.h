// What the two ends of a link say to each other. The far end greets, and then both send frames. The protocol only
// grows: by calls at the end of their list, and by fields as engine/remote/wire.h allows.
#pragma once

#include "engine/remote/wire.h"

namespace warptally::wire {

/// It is followed by the version and a line end. Whatever comes before it is a login script's chatter.
inline constexpr std::string_view greeting = "\nWarpTally engine, protocol ";
inline constexpr unsigned version = 1;
inline constexpr std::size_t mostChatterBytes = 64 << 10;
inline constexpr std::uint32_t mostFrameBytes = 1 << 30;

// clang-format off
enum class Call : std::uint8_t {
    Close, Put, AddKernel, Processor, Cards, Browse, Files, List, Count, Analyze, Answer, Overview, Joint, Thumbnail,
    Envelope, Mark, Find, Bytes, Head, Read, Benchmark
};
// clang-format on

/// As the offset of a Put, it removes the file.
inline constexpr std::uint64_t removal = ~std::uint64_t{0};

/// The start of a question, to which its arguments are added.
inline Writer questionFor(Call call, std::uint64_t engine, Identities& identities) {
    Writer out{identities};
    out.number(static_cast<std::uint64_t>(call));
    out.number(engine);
    return out;
}

struct Frame {
    /// A question begins with its Call and the number of its engine. It gets any partial answers, and then an answer or
    /// a failure. One that is cancelled may get neither.
    enum Kind : std::uint8_t { Question, Cancel, Partial, Answer, Failure };

    Kind kind = Question;
    std::uint32_t number = 0; ///< Of the question.
    std::string payload = {};

    /// Throws Error past the limit.
    std::string bytes() const;
};

/// `read` fills its target, or returns false at the end. Throws Malformed.
std::optional<Frame> readFrame(const std::function<bool(std::span<std::byte>)>& read);

} // namespace warptally::wire

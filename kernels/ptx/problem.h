// What is wrong with a kernel file, in the words of its source.
#pragma once

#include <cstdint>
#include <exception>
#include <optional>
#include <string>

namespace warptally::kernels::ptx {

struct Problem {
    /// Causes come before what may follow from them.
    enum Kind {
        Compile,
        Launch,
        Unsupported,
        Barrier,
        Race,
        Uninitialised,
        OutOfBounds,
        Misaligned,
        NoEnd,
        WrongCounts,
        OverLimit
    };

    Kind kind = Compile;
    unsigned line = 0; ///< Zero for none.
    std::string message = {};
    std::string hint = {}; ///< How such a thing is usually put right.
    unsigned otherLine = 0;
    std::optional<std::uint64_t> step = {}; ///< Where it happens, among those that an observer is told of.

    bool operator==(const Problem&) const = default;
};

/// Ends the work on a kernel file, or one run of it.
struct Fault : std::exception {
    explicit Fault(Problem cause) : problem(std::move(cause)) {}

    Problem problem;
};

} // namespace warptally::kernels::ptx

// Python's pickle, read as data. A call is recorded with its arguments, and nothing is ever imported or run.
#pragma once

#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

namespace warptally {

struct PickledObject {
    /// `Sequence` is a tuple, a list or a set. `Other` is a value that no tensor depends on, such as None or a float.
    enum Kind { Other, Integer, Text, Global, Sequence, Dictionary, Call, Persistent };

    Kind kind = Other;
    std::int64_t integer = 0;
    std::string text = {}; ///< Of a global, "module.name".
    /// Places in the pickle. Of a call, what is called and then a sequence of arguments. Of `Persistent`, its ID.
    std::vector<std::uint32_t> items = {};
    std::vector<std::uint32_t> pairs = {}; ///< Keys and values in turn. The result of a call may be given some too.
    std::uint32_t state = 0;               ///< What it was built with. Place 0 is None.
};

struct Pickle {
    std::vector<PickledObject> objects;
    std::uint32_t root = 0;

    const PickledObject& operator[](std::uint32_t place) const { return objects[place]; }
};

/// `what` is a cause for `refuseDamaged`.
struct BadPickle : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Reads one pickle of protocol 2 to 5. `take` gives exactly so many further bytes, or throws.
Pickle readPickle(const std::function<std::string(std::uint64_t count)>& take);

} // namespace warptally

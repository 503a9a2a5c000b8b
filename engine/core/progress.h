#pragma once

#include <functional>
#include <stop_token>

namespace warptally {

/// How a long call is stopped, and whom it tells of its answer so far.
template <class Answer>
struct Progress {
    std::stop_token stop = {};
    std::function<void(Answer)> onPartial = {}; ///< May be empty.
};

} // namespace warptally

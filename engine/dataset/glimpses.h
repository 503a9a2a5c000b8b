#pragma once

#include <functional>
#include <memory>

namespace warptally {

class Dataset;

/// Lets a reader that decodes a whole file when it opens it show the beginning meanwhile.
struct Glimpses {
    using Make = std::function<std::shared_ptr<Dataset>()>;
    /// It calls `make` only when it wants another glimpse. `share` is of the whole file.
    using Watcher = std::function<void(double share, const Make& make)>;

    std::weak_ptr<const Watcher> watcher;

    void offer(double share, const Make& make) const {
        if (const std::shared_ptr<const Watcher> watching = watcher.lock()) {
            (*watching)(share, make);
        }
    }

    /// Who watches is no part of what a source is.
    bool operator==(const Glimpses& /*other*/) const { return true; }
};

} // namespace warptally

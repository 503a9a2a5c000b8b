// One pool of threads for all CPU work. OpenMP and TBB are not used because ThreadSanitizer cannot see into their
// usual builds.
#pragma once

#include <cstdint>
#include <functional>

namespace warptally {

/// The cores that this process may use.
unsigned workerCount();

/// Calls `work(task, worker)` once for each task, and returns when all are done. No two calls at a time share a
/// `worker`, which is below `workerCount()`. The first exception is rethrown here. A call from within a task runs on
/// that task's thread alone.
void parallelFor(std::size_t tasks, const std::function<void(std::size_t task, unsigned worker)>& work);

/// `parallelFor` over the pieces of `total` things, `each` at a time.
void parallelPieces(std::uint64_t total, std::uint64_t each,
                    const std::function<void(std::uint64_t first, std::uint64_t count)>& work);

/// For long work that must not hold up `parallelFor` elsewhere: it has threads of its own. Jobs begin in order, and
/// each runs on one thread.
void parallelJobs(std::size_t jobs, const std::function<void(std::size_t job, unsigned worker)>& work);

} // namespace warptally

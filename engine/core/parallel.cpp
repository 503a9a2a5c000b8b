#include "engine/core/parallel.h"

#include "engine/core/clock.h"
#include "engine/core/platform.h"
#include "kernels/runtime/arithmetic.h"

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace warptally {
namespace {

using Work = std::function<void(std::size_t, unsigned)>;

/// Waking a thread takes about as long as a chunk of a cached file does, so threads look for a moment before they
/// sleep.
template <class Test>
void spinUntil(Test holds) {
    constexpr double patienceSeconds = 100e-6;
    for (const Clock clock; !holds() && clock.seconds() < patienceSeconds;) {
        std::this_thread::yield();
    }
}

thread_local bool inTask = false;

/// A thread does its own stretch of the tasks before it helps others. So from one call to the next it meets the same
/// part of a buffer, which is then still in its own cache.
struct alignas(64) Share {
    std::atomic<std::size_t> next = 0;
    std::size_t end = 0;
};

class Pool {
public:
    Pool() {
        for (unsigned worker = 1; worker < workerCount(); ++worker) {
            m_threads.emplace_back([this, worker](const std::stop_token& stop) { serve(stop, worker); });
        }
    }

    void run(std::size_t tasks, const Work& work) {
        const std::scoped_lock oneCaller(m_callers);
        {
            const std::scoped_lock lock(m_mutex);
            m_work = &work;
            for (std::size_t worker = 0; worker < m_shares.size(); ++worker) {
                m_shares[worker].next = divideUp(tasks * worker, m_shares.size());
                m_shares[worker].end = divideUp(tasks * (worker + 1), m_shares.size());
            }
            ++m_round;
        }
        m_begun.notify_all();
        takeTasks(work, 0);
        spinUntil([this] { return m_busy == 0; });
        std::unique_lock lock(m_mutex);
        m_work = nullptr; // A thread that wakes only now stays out, so nobody waits for it.
        m_ended.wait(lock, [this] { return m_busy == 0; });
        if (m_failure) {
            std::rethrow_exception(std::exchange(m_failure, nullptr));
        }
    }

private:
    void serve(const std::stop_token& stop, unsigned worker) {
        std::unique_lock lock(m_mutex);
        for (std::uint64_t served = 0;
             m_begun.wait(lock, stop, [&] { return m_work != nullptr && m_round != served; });) {
            served = m_round;
            const Work& work = *m_work;
            ++m_busy;
            lock.unlock();
            takeTasks(work, worker);
            lock.lock();
            if (--m_busy == 0) {
                m_ended.notify_one();
            }
            lock.unlock();
            spinUntil([&] { return m_round != served; });
            lock.lock();
        }
    }

    void takeTasks(const Work& work, unsigned worker) {
        inTask = true;
        try {
            for (std::size_t turn = 0; turn < m_shares.size(); ++turn) {
                Share& share = m_shares[(worker + turn) % m_shares.size()];
                for (std::size_t task = share.next++; task < share.end; task = share.next++) {
                    work(task, worker);
                }
            }
        } catch (...) {
            for (Share& share : m_shares) {
                share.next = share.end;
            }
            const std::scoped_lock lock(m_mutex);
            m_failure = m_failure ? m_failure : std::current_exception();
        }
        inTask = false;
    }

    std::mutex m_callers;
    std::mutex m_mutex;
    std::condition_variable_any m_begun;
    std::condition_variable m_ended;
    const Work* m_work = nullptr;
    std::vector<Share> m_shares = std::vector<Share>(workerCount());
    std::atomic<std::uint64_t> m_round = 0;
    std::atomic<unsigned> m_busy = 0;
    std::exception_ptr m_failure;
    std::vector<std::jthread> m_threads;
};

} // namespace

unsigned workerCount() {
    static const unsigned count = platform::usableCores();
    return count;
}

void parallelFor(std::size_t tasks, const Work& work) {
    if (tasks == 1 || inTask) {
        for (std::size_t task = 0; task < tasks; ++task) {
            work(task, 0);
        }
    } else if (tasks > 1) {
        static Pool pool;
        pool.run(tasks, work);
    }
}

void parallelJobs(std::size_t jobs, const Work& work) {
    static Pool pool;
    std::atomic<std::size_t> next = 0;
    pool.run(workerCount(), [&](std::size_t /*task*/, unsigned worker) {
        for (std::size_t job = next++; job < jobs; job = next++) {
            work(job, worker);
        }
    });
}

void parallelPieces(std::uint64_t total, std::uint64_t each,
                    const std::function<void(std::uint64_t, std::uint64_t)>& work) {
    parallelFor(divideUp(total, each), [&](std::size_t piece, unsigned /*worker*/) {
        work(piece * each, lesser(each, total - piece * each));
    });
}

} // namespace warptally

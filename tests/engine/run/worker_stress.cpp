// Submits, cancels and destroys counts on a Worker in a seeded order. It has no Qt, so that ThreadSanitizer sees every
// lock.
#include "engine/core/worker.h"
#include "engine/run/local_engine.h"
#include "tests/support/stand_in_card.h"

#include <cstdio>
#include <random>

namespace {

using namespace warptally;

/// A partial result, the complete one, or why there will be none.
using Update = std::variant<std::shared_ptr<const Result>, Diagnostic>;

class WatchedCounts {
public:
    /// Each result is also previewed from a thread of its own, as in the window.
    std::uint64_t submit(const Request& request) {
        return m_worker.submit([this, request](const std::stop_token& stop, const Worker<Update>::Post& post) {
            const auto postResult = [&](Result result) {
                m_previews.submit([this, data = result.whole](const std::stop_token& end, const auto& /*post*/) {
                    attempt([&] { m_engine.envelope({data, {0, {0, 0, 4096, 1}, 64}}, {end}); });
                });
                post(std::make_shared<const Result>(std::move(result)));
            };
            if (const auto failure = attempt([&] { postResult(m_engine.count(request, {stop, postResult})); })) {
                post(*failure);
            }
        });
    }

    void cancel() { m_worker.cancel(); }

    /// The next update of this job, skipping those of older ones.
    Update next(std::uint64_t job) {
        for (;;) {
            std::unique_lock lock(m_mutex);
            m_changed.wait(lock, [this] { return std::exchange(m_hasMail, false); });
            lock.unlock();
            if (const auto mail = m_worker.take(); mail && mail->job == job) {
                return mail->message;
            }
        }
    }

private:
    std::mutex m_mutex;
    std::condition_variable m_changed;
    bool m_hasMail = false;
    LocalEngine m_engine{FallbackPolicy::Lenient, tests::noCard};
    Worker<int> m_previews{[] {}};
    Worker<Update> m_worker{[this] {
        const std::scoped_lock lock(m_mutex);
        m_hasMail = true;
        m_changed.notify_one();
    }};
};

/// Returns whether the newest request, made amid others, got its own complete result.
bool newestWins(std::mt19937& random) {
    WatchedCounts watched;
    const std::array types{SampleType::U8, SampleType::U16, SampleType::F32};
    const SampleType type = types.at(random() % types.size());
    const Request endless{Synthetic{Distribution::Ramp, type, std::uint64_t{1} << 40}};
    for (unsigned left = random() % 4; left != 0; --left) {
        const std::uint64_t job = watched.submit(endless);
        if (random() % 2 == 0) {
            watched.next(job);
        }
        if (random() % 3 == 0) {
            watched.cancel();
        }
    }
    const bool failed = std::holds_alternative<Diagnostic>(watched.next(watched.submit({FileSource{""}})));

    const std::uint64_t samples = 300'000 + random() % 1000;
    const std::uint64_t job =
        watched.submit({Synthetic{Distribution::Ramp, type, samples}, {}, random() % 2 == 0 ? "cpu" : "auto"});
    std::shared_ptr<const Result> result;
    do {
        result = std::get<0>(watched.next(job));
    } while (result->stage != Stage::Complete);
    watched.submit(endless); // The worker is destroyed in the middle of this.
    return failed && result->histogram.samples(0) == samples;
}

} // namespace

int main() try {
    std::mt19937 random(7);
    constexpr int rounds = 24;
    int passed = 0;
    for (int round = 0; round < rounds; ++round) {
        passed += newestWins(random) ? 1 : 0;
    }
    std::printf("%d passed, %d failed\n", passed, rounds - passed);
    return passed == rounds ? 0 : 1;
} catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
}

// Submits, cancels and destroys Runners in a seeded order. It has no Qt, so that ThreadSanitizer sees every lock.
#include "engine/jobs/runner.h"
#include "tests/support/stand_in_card.h"

#include <cstdio>
#include <random>

namespace {

using namespace warptally;

class WatchedRunner {
public:
    Runner& runner() { return m_runner; }

    /// The next update of this job, skipping those of older ones.
    Update next(std::uint64_t job) {
        for (;;) {
            std::unique_lock lock(m_mutex);
            m_changed.wait(lock, [this] { return std::exchange(m_hasMail, false); });
            lock.unlock();
            if (const std::optional<Runner::Mail> mail = m_runner.take(); mail && mail->job == job) {
                return mail->message;
            }
        }
    }

private:
    std::mutex m_mutex;
    std::condition_variable m_changed;
    bool m_hasMail = false;
    Runner m_runner{[this] {
                        const std::scoped_lock lock(m_mutex);
                        m_hasMail = true;
                        m_changed.notify_one();
                    },
                    tests::noCard};
};

/// Returns whether the newest request, made amid others, got its own complete result.
bool newestWins(std::mt19937& random) {
    WatchedRunner watched;
    const std::array types{SampleType::U8, SampleType::U16, SampleType::F32};
    const SampleType type = types.at(random() % types.size());
    const Request endless{Synthetic{Distribution::Ramp, type, std::uint64_t{1} << 40}};
    for (unsigned left = random() % 4; left != 0; --left) {
        const std::uint64_t job = watched.runner().submit(endless);
        if (random() % 2 == 0) {
            watched.next(job);
        }
        if (random() % 3 == 0) {
            watched.runner().cancel();
        }
    }
    const bool failed = std::holds_alternative<Failure>(watched.next(watched.runner().submit({FileSource{"/"}})));

    const std::uint64_t samples = 300'000 + random() % 1000;
    const std::uint64_t job =
        watched.runner().submit({Synthetic{Distribution::Ramp, type, samples}, {}, random() % 2 == 0 ? "cpu" : "auto"});
    std::shared_ptr<const Result> result;
    do {
        result = std::get<0>(watched.next(job));
    } while (result->stage != Stage::Complete);
    watched.runner().submit(endless); // The Runner is destroyed in the middle of this.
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

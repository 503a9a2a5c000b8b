#pragma once

#include <chrono>

namespace warptally {

/// Wall-clock time on the host.
class Clock {
public:
    double seconds() const { return std::chrono::duration<double>(std::chrono::steady_clock::now() - m_start).count(); }

private:
    std::chrono::steady_clock::time_point m_start = std::chrono::steady_clock::now();
};

/// Says when the next partial result of a long pass is due: ten times a second.
class Throttle {
public:
    bool isDue() {
        const bool due = m_clock.seconds() >= 0.1;
        m_clock = due ? Clock() : m_clock;
        return due;
    }

private:
    Clock m_clock;
};

} // namespace warptally

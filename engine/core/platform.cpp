#include "engine/core/platform.h"

#include <fmt/chrono.h>
#include <sched.h>

#include <clocale>
#include <ctime>
#include <fstream>
#include <thread>

namespace warptally::platform {
namespace {

/// What follows the colon on the first line of a /proc file that starts with `key`.
std::string procValue(const char* path, std::string_view key) {
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
        if (line.starts_with(key)) {
            return line.substr(std::min(line.find_first_not_of(": ", line.find(':')), line.size()));
        }
    }
    return {};
}

} // namespace

unsigned usableCores() {
    cpu_set_t allowed;
    if (::sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return static_cast<unsigned>(CPU_COUNT(&allowed));
    }
    return std::max(std::thread::hardware_concurrency(), 1U);
}

std::string processorName() {
    const std::string name = procValue("/proc/cpuinfo", "model name");
    return name.empty() ? "CPU" : name;
}

std::string nvidiaDriverVersion() {
    std::ifstream file("/proc/driver/nvidia/version");
    for (std::string word; file >> word;) {
        if (word.find('.') != std::string::npos && word.find_first_not_of("0123456789.") == std::string::npos) {
            return word;
        }
    }
    return "unknown";
}

std::uint64_t availableMemory() {
    const std::string kibibytes = procValue("/proc/meminfo", "MemAvailable");
    return kibibytes.empty() ? std::uint64_t{1} << 30 : std::stoull(kibibytes) * 1024;
}

std::wint_t lowerCaseLetter(std::wint_t letter) {
    static const locale_t unicode = ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    return unicode != nullptr ? ::towlower_l(letter, unicode) : std::towlower(letter);
}

std::string today() {
    return fmt::format("{:%F}", fmt::gmtime(std::time(nullptr)));
}

} // namespace warptally::platform

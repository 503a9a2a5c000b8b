#include "engine/io/platform.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <system_error>
#include <thread>

namespace warptally::platform {
namespace {

/// Repeats a call that a signal interrupts.
template <class Call>
auto checked(Call call) {
    for (;;) {
        if (const auto result = call(); result >= 0) {
            return result;
        }
        if (errno != EINTR) {
            throw std::system_error(errno, std::generic_category());
        }
    }
}

int openWith(const std::string& path, int flags) {
    return checked([&] { return ::open(path.c_str(), flags | O_CLOEXEC, 0666); });
}

} // namespace

File::File(File&& other) noexcept : m_descriptor(std::exchange(other.m_descriptor, -1)) {}

File& File::operator=(File&& other) noexcept {
    std::swap(m_descriptor, other.m_descriptor);
    return *this;
}

File::~File() {
    if (m_descriptor >= 0) {
        ::close(m_descriptor);
    }
}

File File::toRead(const std::string& path) {
    return File(openWith(path, O_RDONLY | O_NONBLOCK)); // Or a pipe with no writer would block, past any Cancel.
}

File File::standardInput() {
    return File(checked([] { return ::dup(STDIN_FILENO); }));
}

File File::toWrite(const std::string& path) {
    return File(openWith(path, O_WRONLY | O_APPEND));
}

File File::createNew(const std::string& path) {
    return File(openWith(path, O_WRONLY | O_CREAT | O_EXCL));
}

std::optional<File> File::createUnnamed(const std::string& folder) {
    File file(::open(folder.c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666));
    // Without /proc it could never be given a name.
    if (file.m_descriptor < 0 || ::access(file.alias().c_str(), F_OK) != 0) {
        return std::nullopt;
    }
    return file;
}

File File::temporary() {
    std::string path = std::filesystem::temp_directory_path() / "warptally-XXXXXX";
    File file(checked([&] { return ::mkostemp(path.data(), O_CLOEXEC); }));
    ::unlink(path.c_str());
    return file;
}

std::string File::alias() const {
    return "/proc/self/fd/" + std::to_string(m_descriptor);
}

std::optional<std::uint64_t> File::size() const {
    struct stat status {};
    checked([&] { return ::fstat(m_descriptor, &status); });
    if (S_ISBLK(status.st_mode)) {
        return checked([&] { return ::lseek(m_descriptor, 0, SEEK_END); });
    }
    return S_ISREG(status.st_mode) ? std::optional<std::uint64_t>(status.st_size) : std::nullopt;
}

std::pair<std::uint64_t, std::uint64_t> File::identity() const {
    struct stat status {};
    checked([&] { return ::fstat(m_descriptor, &status); });
    return {status.st_dev, status.st_ino};
}

std::size_t File::readAt(std::uint64_t offset, std::span<std::byte> target) const {
    std::size_t done = 0;
    while (done < target.size()) {
        const ssize_t got = checked([&] {
            return ::pread(m_descriptor, target.data() + done, target.size() - done, static_cast<off_t>(offset + done));
        });
        if (got == 0) {
            break;
        }
        done += static_cast<std::size_t>(got);
    }
    return done;
}

std::optional<std::size_t> File::readSome(std::span<std::byte> target) const {
    constexpr int patienceMilliseconds = 50;
    pollfd request{m_descriptor, POLLIN, 0};
    if (checked([&] { return ::poll(&request, 1, patienceMilliseconds); }) == 0) {
        return std::nullopt;
    }
    return checked([&] { return ::read(m_descriptor, target.data(), target.size()); });
}

void File::write(std::span<const std::byte> bytes) const {
    while (!bytes.empty()) {
        bytes = bytes.subspan(checked([&] { return ::write(m_descriptor, bytes.data(), bytes.size()); }));
    }
}

void File::flushToDisk() const {
    checked([&] { return ::fsync(m_descriptor); });
}

void File::setPermissions(std::filesystem::perms permissions) const {
    checked([&] { return ::fchmod(m_descriptor, static_cast<mode_t>(permissions)); });
}

void File::giveName(const std::string& path) const {
    const std::string self = alias();
    checked([&] { return ::linkat(AT_FDCWD, self.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW); });
}

/// Members go in reverse order: closing `alive` wakes the thread, which is then joined.
struct OutputWatch::Watcher {
    File wake;
    std::jthread thread;
    File alive;
};

OutputWatch::OutputWatch() {
    struct stat status {};
    std::array<int, 2> ends{};
    if (::fstat(STDOUT_FILENO, &status) != 0 || !S_ISFIFO(status.st_mode) || ::pipe2(ends.data(), O_CLOEXEC) != 0) {
        return;
    }
    m_watcher = std::make_unique<Watcher>(Watcher{File(ends[0]), {}, File(ends[1])});
    m_watcher->thread = std::jthread([wake = ends[0]] {
        std::array<pollfd, 2> watched{{{STDOUT_FILENO, 0, 0}, {wake, 0, 0}}}; // A closed end is reported unasked.
        while (::poll(watched.data(), watched.size(), -1) < 0 && errno == EINTR) {
        }
        if ((watched[0].revents & POLLERR) != 0) {
            std::signal(SIGPIPE, SIG_DFL);
            std::raise(SIGPIPE);
        }
    });
}

OutputWatch::~OutputWatch() = default;

void reportFileSizeLimit() {
    std::signal(SIGXFSZ, SIG_IGN);
}

bool standardErrorIsTerminal() {
    return ::isatty(STDERR_FILENO) == 1;
}

} // namespace warptally::platform

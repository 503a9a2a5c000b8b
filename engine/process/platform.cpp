#include "engine/process/platform.h"

#include "engine/core/errors.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <ctime>
#include <sstream>

namespace warptally::platform {
namespace {

[[noreturn]] void failToStart() {
    throw std::system_error(errno, std::generic_category(), "A process cannot be started");
}

std::vector<char*> pointersTo(std::vector<std::string>& texts) {
    std::vector<char*> pointers(texts.size() + 1);
    std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
    return pointers;
}

/// Between `fork` and `exec`, so it must not allocate.
[[noreturn]] void become(const ChildProcess::Command& command, int socket, char** words, char** environment) {
    const bool isPiped = command.errors != nullptr;
    if (!isPiped) {
        ::setpgid(0, 0);
    }
    ::prctl(PR_SET_PDEATHSIG, command.outlivesThread ? 0 : SIGKILL);
    const int nothing = ::open("/dev/null", O_RDWR);
    ::dup2(command.converses || isPiped ? socket : nothing, STDIN_FILENO);
    ::dup2(command.converses ? nothing : socket, STDOUT_FILENO);
    ::dup2(isPiped ? command.errors->descriptor() : STDOUT_FILENO, STDERR_FILENO);
    if (command.handed != nullptr) {
        ::dup2(command.handed->descriptor(), File::handedDescriptor);
        ::fcntl(File::handedDescriptor, F_SETFD, 0);
    }
    ::close_range(File::handedDescriptor + (command.handed != nullptr ? 1 : 0), ~0U, 0);
    const auto limit = [](auto resource, rlim_t most) {
        const rlimit both{most, most};
        ::setrlimit(resource, &both);
    };
    limit(RLIMIT_CORE, 0);
    if (command.memoryBytes != 0) {
        limit(RLIMIT_AS, command.memoryBytes);
        limit(RLIMIT_FSIZE, command.memoryBytes / 16);
        limit(RLIMIT_CPU, 120); // For what it has started, should we be killed ourselves.
    }
    if (command.folder.empty() || ::chdir(command.folder.c_str()) == 0) {
        ::execve(words[0], words, environment);
    }
    ::_exit(127);
}

} // namespace

ChildProcess::ChildProcess(const Command& command, std::stop_token stop)
    : m_stop(std::move(stop)), m_leadsGroup(command.errors == nullptr) {
    std::vector<std::string> words = command.words;
    std::vector<std::string> environment = command.environment;
    environment.insert(environment.end(), m_leadsGroup ? 1 : 0, "LC_ALL=C");
    if (!command.folder.empty()) {
        environment.push_back("TMPDIR=" + command.folder.string());
    }
    const std::vector<std::string> own = environment;
    for (char** each = environ; *each != nullptr; ++each) {
        const std::string_view setting = *each;
        const auto replacesIt = [name = setting.substr(0, setting.find('=') + 1)](const std::string& ours) {
            return ours.starts_with(name);
        };
        environment.insert(environment.end(), std::ranges::any_of(own, replacesIt) ? 0 : 1, *each);
    }
    std::vector<char*> wordPointers = pointersTo(words);
    std::vector<char*> environmentPointers = pointersTo(environment);
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        failToStart();
    }
    m_socket = ends[0];
    m_id = ::fork();
    if (m_id == 0) {
        become(command, ends[1], wordPointers.data(), environmentPointers.data());
    }
    ::close(ends[1]);
    if (m_id < 0) {
        ::close(m_socket);
        failToStart();
    }
    if (m_leadsGroup) {
        ::setpgid(m_id, m_id); // Or a kill could come before the child has done so itself.
    }
}

ChildProcess::~ChildProcess() {
    ::close(m_socket);
    ::kill(m_leadsGroup ? -m_id : m_id, SIGKILL);
    while (::waitpid(m_id, nullptr, 0) < 0 && errno == EINTR) {
    }
}

void ChildProcess::await(short event) {
    pollfd watched{event != 0 ? m_socket : -1, event, 0};
    do {
        throwIfStopped(m_stop);
        if (std::chrono::steady_clock::now() > m_deadline) {
            throw TimedOut();
        }
    } while (::poll(&watched, 1, event != 0 ? 10 : 1) <= 0 && event != 0);
}

void ChildProcess::write(std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        await(POLLOUT);
        const ssize_t sent = ::send(m_socket, bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
        bytes = bytes.subspan(sent >= 0 ? static_cast<std::size_t>(sent) : errno == EAGAIN ? 0 : bytes.size());
    }
}

std::size_t ChildProcess::read(std::span<std::byte> target) {
    std::size_t done = 0;
    while (done < target.size()) {
        await(POLLIN);
        const ssize_t got = ::recv(m_socket, &target[done], target.size() - done, MSG_DONTWAIT);
        if (got == 0 || (got < 0 && errno != EAGAIN)) {
            break;
        }
        done += static_cast<std::size_t>(std::max<ssize_t>(got, 0));
    }
    return done;
}

void ChildProcess::finishWriting() const {
    ::shutdown(m_socket, SHUT_WR);
}

int ChildProcess::exitCode() {
    siginfo_t ending{};
    // It stays a zombie, which keeps its number for the kill.
    while (::waitid(P_PID, static_cast<id_t>(m_id), &ending, WEXITED | WNOHANG | WNOWAIT) == 0 && ending.si_pid == 0) {
        await(0);
    }
    return ending.si_code == CLD_EXITED ? ending.si_status : -1;
}

bool readFromParent(std::span<std::byte> target) {
    for (ssize_t got = 0; !target.empty(); target = target.subspan(static_cast<std::size_t>(got))) {
        if ((got = ::read(STDIN_FILENO, target.data(), target.size())) <= 0) {
            return false;
        }
    }
    return true;
}

bool writeToParent(std::span<const std::byte> bytes) {
    return ::send(STDIN_FILENO, bytes.data(), bytes.size(), MSG_NOSIGNAL) == std::ssize(bytes);
}

bool writeToOutput(std::span<const std::byte> bytes) {
    [[maybe_unused]] static const auto before = std::signal(SIGPIPE, SIG_IGN);
    for (ssize_t done = 0; !bytes.empty(); bytes = bytes.subspan(static_cast<std::size_t>(done))) {
        if ((done = ::write(STDOUT_FILENO, bytes.data(), bytes.size())) <= 0) {
            return false;
        }
    }
    return true;
}

void setLastWords(std::vector<std::byte> bytes) {
    static std::vector<std::byte> lastWords;
    lastWords = std::move(bytes);
    for (const int cause : {SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGXCPU}) {
        struct sigaction action {};
        action.sa_handler = [](int /*cause*/) {
            writeToParent(lastWords);
            ::_exit(1);
        };
        ::sigaction(cause, &action, nullptr);
    }
}

void limitSelf(std::chrono::seconds work, std::uint64_t memoryBytes) {
    const auto lower = [](auto resource, rlim_t most) {
        rlimit limit{};
        ::getrlimit(resource, &limit);
        limit.rlim_cur = std::min(most, limit.rlim_max);
        ::setrlimit(resource, &limit);
    };
    lower(RLIMIT_CPU, static_cast<rlim_t>(std::clock() / CLOCKS_PER_SEC + 1 + work.count()));
    lower(RLIMIT_DATA, memoryBytes);
}

TemporaryFolder::TemporaryFolder() {
    std::string name = std::filesystem::absolute(std::filesystem::temp_directory_path()) / "warptally-XXXXXX";
    if (::mkdtemp(name.data()) == nullptr) {
        throw std::system_error(errno, std::generic_category(), "A temporary folder cannot be made");
    }
    m_path = name;
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(m_path, ignored);
}

std::filesystem::path findProgram(const std::string& name) {
    const char* const path = std::getenv("PATH");
    std::istringstream folders(name.find('/') != std::string::npos ? "." : path != nullptr ? path : "");
    for (std::string folder; std::getline(folders, folder, ':');) {
        if (const auto program = std::filesystem::path(folder) / name;
            !folder.empty() && ::access(program.c_str(), X_OK) == 0) {
            return std::filesystem::absolute(program);
        }
    }
    return {};
}

std::filesystem::path ownProgram() {
    return "/proc/self/exe";
}

std::filesystem::path ownFolder() {
    static const char landmark = 0;
    Dl_info symbol{};
    link_map* object = nullptr;
    ::dladdr1(&landmark, &symbol, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP);
    const bool isLibrary = object != nullptr && object->l_name[0] != '\0';
    std::error_code replaced; // The link still names the folder of a program that was built again since it started.
    return (isLibrary ? std::filesystem::weakly_canonical(object->l_name, replaced)
                      : std::filesystem::read_symlink(ownProgram(), replaced))
        .parent_path();
}

} // namespace warptally::platform

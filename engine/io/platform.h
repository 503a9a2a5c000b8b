// The calls to the operating system that concern files. Failures are std::system_error.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>

namespace warptally::platform {

/// An open file descriptor.
class File {
public:
    static File toRead(const std::string& path);
    static File standardInput();
    /// For a pipe or a device, which cannot be replaced.
    static File toWrite(const std::string& path);
    /// Fails where the name is taken.
    static File createNew(const std::string& path);
    /// A file in this folder that is gone once the process is, unless it gets a name first. Nothing where the file
    /// system has no such files.
    static std::optional<File> createUnnamed(const std::string& folder);
    /// A file with no name, which is gone once it is closed.
    static File temporary();
    /// The one that the parent process has given to this one.
    static File handedOver() { return File(handedDescriptor); }
    static constexpr int handedDescriptor = 3;

    File(File&& other) noexcept;
    File& operator=(File&& other) noexcept;
    ~File();

    int descriptor() const { return m_descriptor; }
    /// A path that opens it again, for a library that takes only those.
    std::string alias() const;
    /// The size of a plain file or a disk; nothing for a pipe or a terminal.
    std::optional<std::uint64_t> size() const;
    /// The same for every descriptor of one file or pipe.
    std::pair<std::uint64_t, std::uint64_t> identity() const;
    /// Reads less than asked only at the end of the file. Several threads may call it at once.
    std::size_t readAt(std::uint64_t offset, std::span<std::byte> target) const;
    /// Reads what has arrived, waiting a moment for it. Zero is the end; nothing means "not yet".
    std::optional<std::size_t> readSome(std::span<std::byte> target) const;
    void write(std::span<const std::byte> bytes) const;
    void flushToDisk() const;
    void setPermissions(std::filesystem::perms permissions) const;
    /// For a file from `createUnnamed`. Fails where the name is taken.
    void giveName(const std::string& path) const;

private:
    friend class OutputWatch;
    explicit File(int descriptor) : m_descriptor(descriptor) {}

    int m_descriptor;
};

/// While it lives, the process ends by SIGPIPE as soon as standard output is a pipe that nobody reads. Otherwise it
/// would learn that only at its first write, when all its work is done.
class OutputWatch {
public:
    OutputWatch();
    ~OutputWatch();

private:
    struct Watcher;
    std::unique_ptr<Watcher> m_watcher;
};

/// Makes a write past `ulimit -f` fail as on a full disk. By default it ends the process without a word.
void reportFileSizeLimit();

bool standardErrorIsTerminal();

} // namespace warptally::platform

// The calls to the operating system that concern other processes. Failures are std::system_error.
#pragma once

#include "engine/io/platform.h"

#include <chrono>
#include <filesystem>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

namespace warptally::platform {

/// It and all that it starts are killed when this goes.
class ChildProcess {
public:
    struct Command {
        std::vector<std::string> words;    ///< The program's path, and its arguments.
        std::filesystem::path folder = {}; ///< Where it runs, and keeps its temporary files.
        std::uint64_t memoryBytes = 0;     ///< For each of its processes. Zero is no limit.
        /// Then we talk with it through its standard input, and drop its output. Otherwise we read its output.
        bool converses = false;
        const File* handed = nullptr; ///< It gets this as `File::handedOver`.
        bool outlivesThread = false;  ///< Otherwise it is killed when the thread that started it ends.
        /// Then we talk with it through its standard input and output, its errors go to this file, and it may ask the
        /// user on our terminal. What it starts is left to end by itself.
        const File* errors = nullptr;
        std::vector<std::string> environment = {}; ///< As NAME=VALUE, in place of ours.
    };

    struct TimedOut : std::exception {};

    explicit ChildProcess(const Command& command, std::stop_token stop = {});
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    ~ChildProcess();

    /// The calls below throw Cancelled, or TimedOut once this time has passed. At first no time is allowed.
    void allow(std::chrono::milliseconds time) { m_deadline = std::chrono::steady_clock::now() + time; }
    void stopWith(std::stop_token stop) { m_stop = std::move(stop); }
    /// What it no longer takes is dropped.
    void write(std::span<const std::byte> bytes);
    /// Less than asked only where it has closed its end.
    std::size_t read(std::span<std::byte> target);
    /// It then reads the end of its input.
    void finishWriting() const;
    /// Waits for its end. A signal gives -1.
    int exitCode();
    bool succeeded() { return exitCode() == 0; }

private:
    void await(short event);

    std::stop_token m_stop;
    std::chrono::steady_clock::time_point m_deadline;
    int m_socket = -1;
    int m_id = -1;
    bool m_leadsGroup;
};

// The child's side of a conversation. Each returns false where the parent has gone.
bool readFromParent(std::span<std::byte> target);
bool writeToParent(std::span<const std::byte> bytes);
/// For a child whose parent reads its standard output. Returns false where that has gone.
bool writeToOutput(std::span<const std::byte> bytes);
/// They are sent if this process crashes or is stopped at its limit, until others are given.
void setLastWords(std::vector<std::byte> bytes);
/// This process is killed once it has worked for so much longer, and gets no more memory than this.
void limitSelf(std::chrono::seconds work, std::uint64_t memoryBytes);

/// A folder of one's own, which goes with all that is in it.
class TemporaryFolder {
public:
    TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    const std::filesystem::path& path() const { return m_path; }

private:
    std::filesystem::path m_path;
};

/// As a shell finds it. Empty where there is none.
std::filesystem::path findProgram(const std::string& name);
std::filesystem::path ownProgram();
/// Of the program or the shared library that this code is in.
std::filesystem::path ownFolder();

} // namespace warptally::platform

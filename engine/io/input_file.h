#pragma once

#include "engine/io/platform.h"

#include <memory>
#include <stop_token>

namespace warptally {

/// A file that is only ever read. Pipes and standard input are spooled to a temporary file first, so that readers can
/// seek and make two passes. It is never mapped: a file that shrinks must give an error, not a crash.
class InputFile {
public:
    /// Of a pipe or a device, it may hold little more than `neededBytes`. Throws FileError or Cancelled.
    InputFile(std::string path, const std::stop_token& stop, std::uint64_t neededBytes = ~std::uint64_t{0});
    /// Has the content of `copy`, and goes by `path` in messages.
    InputFile(std::string path, platform::File copy);
    /// The same for a copy that is still being written. A read past its real end fails.
    InputFile(std::shared_ptr<platform::File> copy, std::string path, std::uint64_t size)
        : m_path(std::move(path)), m_file(std::move(copy)), m_size(size) {}

    /// It has a path and a handle, and no content. Throws FileError.
    static InputFile ofFolder(const std::string& path);

    const std::string& path() const { return m_path; }
    const platform::File& handle() const { return *m_file; }
    /// As it was when the file was opened.
    std::uint64_t size() const { return m_size; }

    /// Reads all of `target`, which must end within `size()`. Safe from several threads. Throws FileError.
    void read(std::uint64_t offset, std::span<std::byte> target) const;
    /// The same, but stops at `size()`, and returns how much it read.
    std::size_t readUpTo(std::uint64_t offset, std::span<std::byte> target) const;

private:
    void spool(const std::stop_token& stop, std::uint64_t neededBytes);

    std::string m_path;
    std::shared_ptr<platform::File> m_file;
    std::uint64_t m_size = 0;
};

/// Whether to look into a file that is only met in a folder. Files of the kernel claim to be empty, and to read one may
/// wait for ever, or take what was meant for another reader.
inline bool hasContent(const std::filesystem::path& path) {
    std::error_code unknown;
    return std::filesystem::file_size(path, unknown) != 0 && !unknown;
}

} // namespace warptally

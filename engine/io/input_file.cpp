#include "engine/io/input_file.h"

#include "engine/core/errors.h"

#include <map>
#include <mutex>
#include <vector>

namespace warptally {
namespace {

platform::File openToRead(const std::string& path, bool toItsEnd) {
    if (path == "-") {
        return platform::File::standardInput();
    }
    std::error_code ignored; // Opening gives the better reason.
    const std::filesystem::file_status status = std::filesystem::status(path, ignored);
    if (is_directory(status)) {
        throw FileError(path, "this is a folder. Choose a file in it.");
    }
    if (is_character_file(status) && toItsEnd) {
        throw FileError(path, "this is a device with no known end. Give a length, or copy a part of it to a file.",
                        {{Option::Length}});
    }
    try {
        return platform::File::toRead(path);
    } catch (const std::system_error& error) {
        if (error.code() == std::errc::no_such_file_or_directory) {
            throw FileError(path, "there is no such file. Check its name and folder.");
        }
        if (error.code() == std::errc::permission_denied) {
            throw FileError(path, "you have no permission to read it. Check its owner and permissions.");
        }
        throw FileError(path, "it cannot be opened: " + error.code().message() + ".");
    }
}

bool isInherited(const std::string& path) {
    return path == "-" || path.starts_with("/dev/") || path.starts_with("/proc/self/fd/");
}

struct Spool {
    std::shared_ptr<platform::File> copy; ///< Made when the first bytes arrive.
    std::uint64_t size = 0;
    bool ended = false;
    std::exception_ptr failure; ///< Bytes were lost, so it can never be whole.

    void extendFrom(const platform::File& source, const std::stop_token& stop, std::uint64_t neededBytes) {
        std::vector<std::byte> buffer(std::size_t{1} << 20);
        while (!ended && !failure && size < neededBytes) {
            throwIfStopped(stop);
            try {
                const std::optional<std::size_t> got = source.readSome(buffer);
                ended = got == 0;
                if (got.value_or(0) != 0) {
                    copy = copy ? copy : std::make_shared<platform::File>(platform::File::temporary());
                    copy->write(std::span(buffer).first(*got));
                    size += *got;
                }
            } catch (const std::system_error&) {
                failure = std::current_exception();
            }
        }
        if (failure) {
            std::rethrow_exception(failure);
        }
    }
};

} // namespace

InputFile::InputFile(std::string path, const std::stop_token& stop, std::uint64_t neededBytes)
    : m_path(std::move(path)) {
    // A named pipe has nothing for a second reader, which therefore shares the first one's copy while that is in use.
    static std::mutex mutex;
    static std::map<std::pair<std::string, std::uint64_t>, std::weak_ptr<platform::File>> pipeCopies;
    std::error_code unreadable;
    const bool isPipe = std::filesystem::is_fifo(m_path, unreadable) && !isInherited(m_path);
    if (const std::scoped_lock lock(mutex); isPipe && (m_file = pipeCopies[{m_path, neededBytes}].lock())) {
        m_size = m_file->size().value_or(0);
        return;
    }
    m_file = std::make_shared<platform::File>(openToRead(m_path, neededBytes == ~std::uint64_t{0}));
    try {
        // Files of the kernel, as in /proc, claim a size of zero whatever they hold. Standard input may have been read
        // in part already.
        m_size = m_path == "-" ? 0 : m_file->size().value_or(0);
        if (m_size == 0) {
            spool(stop, neededBytes);
        }
    } catch (const std::system_error& error) {
        throw FileError(m_path,
                        "it could not be copied to a temporary file: " + error.code().message() + ". Check TMPDIR.");
    }
    if (const std::scoped_lock lock(mutex); isPipe && m_size != 0) {
        pipeCopies[{m_path, neededBytes}] = m_file;
    }
}

InputFile::InputFile(std::string path, platform::File copy)
    : m_path(std::move(path)), m_file(std::make_shared<platform::File>(std::move(copy))),
      m_size(m_file->size().value_or(0)) {}

InputFile InputFile::ofFolder(const std::string& path) try {
    return {path, platform::File::toRead(path)};
} catch (const std::system_error& error) {
    throw FileError(path, "it cannot be opened: " + error.code().message() + ".");
}

void InputFile::spool(const std::stop_token& stop, std::uint64_t neededBytes) {
    // What the process inherited can be read only once. Its copy is kept, so that opening it again, as another type or
    // after Cancel, finds all of the data and not just the rest.
    static std::mutex mutex;
    static std::map<std::pair<std::uint64_t, std::uint64_t>, Spool> kept;
    const bool inherited = isInherited(m_path);
    Spool own;
    const std::unique_lock lock = inherited ? std::unique_lock(mutex) : std::unique_lock<std::mutex>();
    Spool& spool = inherited ? kept[m_file->identity()] : own;
    spool.extendFrom(*m_file, stop, neededBytes);
    m_size = spool.size;
    m_file = spool.copy ? spool.copy : m_file;
}

void InputFile::read(std::uint64_t offset, std::span<std::byte> target) const {
    try {
        if (m_file->readAt(offset, target) != target.size()) {
            throw FileError(m_path, "it became shorter while it was being read. Open it again.");
        }
    } catch (const std::system_error& error) {
        throw FileError(m_path,
                        "it could not be read: " + error.code().message() + ". Check the disk or the connection.");
    }
}

std::size_t InputFile::readUpTo(std::uint64_t offset, std::span<std::byte> target) const {
    const std::size_t size = std::min(target.size(), m_size - std::min(offset, m_size));
    read(offset, target.first(size));
    return size;
}

} // namespace warptally

#include "engine/data/input_file.h"

#include "engine/core/errors.h"

#include <vector>

namespace warptally {
namespace {

platform::File openToRead(const std::string& path) {
    if (path == "-") {
        return platform::File::standardInput();
    }
    std::error_code ignored; // Opening gives the better reason.
    const std::filesystem::file_status status = std::filesystem::status(path, ignored);
    if (is_directory(status)) {
        throw FileError(path, "this is a folder. Choose a file in it.");
    }
    if (is_character_file(status)) {
        throw FileError(path, "this is a device with no known end. Copy a part of it to a file, and open that.");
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

} // namespace

InputFile::InputFile(std::string path, const std::stop_token& stop)
    : m_path(std::move(path)), m_file(openToRead(m_path)) {
    try {
        // Files of the kernel, as in /proc, claim a size of zero whatever they hold. Standard input may have been read
        // in part already.
        m_size = m_path == "-" ? 0 : m_file.size().value_or(0);
        if (m_size == 0) {
            spool(stop);
        }
    } catch (const std::system_error& error) {
        throw FileError(m_path,
                        "it could not be copied to a temporary file: " + error.code().message() + ". Check TMPDIR.");
    }
}

void InputFile::spool(const std::stop_token& stop) {
    std::optional<platform::File> copy;
    std::vector<std::byte> buffer(std::size_t{1} << 20);
    for (std::optional<std::size_t> got; got != 0; got = m_file.readSome(buffer)) {
        throwIfStopped(stop);
        if (got) {
            if (!copy) {
                copy = platform::File::temporary();
            }
            copy->write(std::span(buffer).first(*got));
            m_size += *got;
        }
    }
    if (copy) {
        m_file = std::move(*copy);
    }
}

void InputFile::read(std::uint64_t offset, std::span<std::byte> target) const {
    try {
        if (m_file.readAt(offset, target) != target.size()) {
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

#include "engine/io/output_file.h"

#include "engine/core/errors.h"

#include <fmt/format.h>

#include <random>

namespace warptally {

namespace fs = std::filesystem;

namespace {

fs::path hiddenNameBeside(const fs::path& target) {
    return target.parent_path() / fmt::format(".warptally-{:08x}.part", std::random_device{}());
}

/// Whether a file exists in `folder` or below it, by its name or by what it is a link to.
bool isFileIn(const fs::path& file, const fs::path& folder) {
    std::error_code absent;
    if (!fs::is_directory(folder, absent) || !fs::is_regular_file(file, absent)) {
        return false;
    }
    const fs::path named = fs::canonical(fs::absolute(file, absent).parent_path(), absent) / file.filename();
    for (fs::path place : {named, fs::canonical(file, absent)}) {
        while (place.has_relative_path()) {
            place = place.parent_path();
            if (fs::equivalent(place, folder, absent)) {
                return true;
            }
        }
    }
    return false;
}

} // namespace

template <class Step>
void OutputFile::guarded(Step step) const {
    try {
        step();
    } catch (const std::system_error& error) {
        throw FileError(m_path, fmt::format("it cannot be written: {}. Choose another place.", error.code().message()));
    }
}

OutputFile::OutputFile(std::string path, const std::vector<std::string>& inputs) : m_path(std::move(path)) {
    for (const std::string& input : inputs) {
        if (std::error_code absent; fs::equivalent(m_path, input == "-" ? "/dev/stdin" : input, absent)) {
            throw FileError(m_path, "this is the input, which is never altered. Write to another file.");
        }
        if (isFileIn(m_path, input)) {
            throw FileError(m_path, "this is in the input folder, whose files are never altered. Write to a new file.");
        }
    }
    // Find out now whether it can be written, but leave nothing behind for an interrupted count to litter with.
    begin();
    if (!m_target.empty()) {
        discard();
    }
}

OutputFile::~OutputFile() {
    discard();
}

void OutputFile::discard() {
    m_file.reset();
    std::error_code ignored;
    fs::remove(std::exchange(m_temporary, {}), ignored);
}

void OutputFile::begin() {
    guarded([this] {
        if (fs::exists(m_path) && (!fs::is_regular_file(m_path) || m_path == "/dev/stdout")) {
            m_file = platform::File::toWrite(m_path);
            return;
        }
        m_target = fs::weakly_canonical(fs::absolute(m_path));
        m_file = platform::File::createUnnamed(m_target.parent_path());
        if (!m_file) {
            m_temporary = hiddenNameBeside(m_target);
            m_file = platform::File::createNew(m_temporary);
        }
        if (fs::exists(m_target)) {
            m_file->setPermissions(fs::status(m_target).permissions());
        }
    });
}

void OutputFile::write(std::span<const std::byte> bytes) {
    if (!m_file) {
        begin();
    }
    guarded([&] { m_file.value().write(bytes); });
}

void OutputFile::commit() {
    write(std::string_view());
    if (!m_target.empty()) {
        guarded([this] {
            m_file.value().flushToDisk();
            if (m_temporary.empty()) { // Only a rename can replace a file in one step.
                m_temporary = hiddenNameBeside(m_target);
                m_file.value().giveName(m_temporary);
            }
            fs::rename(m_temporary, m_target);
        });
    }
}

} // namespace warptally

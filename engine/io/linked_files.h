// The files that a container points at. They must lie in its own folder, or below.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

namespace warptally {

class LinkedFiles {
public:
    /// Of this file, or of a store that is this folder. Where the file is itself a symbolic link, as in a download
    /// cache, the folder that it leads to counts as its own too.
    explicit LinkedFiles(std::string path);

    /// Nothing where there is no such file. `name` is relative to the folder. Throws DecodeError where it is a URL,
    /// leads outside, or is not a plain file.
    std::optional<std::filesystem::path> locate(const std::filesystem::path& name) const;
    /// The same, and it must be there.
    std::filesystem::path require(const std::filesystem::path& name) const;

    const std::filesystem::path& folder() const { return m_folders.front(); }

private:
    std::string m_path;
    std::vector<std::filesystem::path> m_folders;
};

} // namespace warptally

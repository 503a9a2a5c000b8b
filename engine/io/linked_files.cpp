#include "engine/io/linked_files.h"

#include "engine/core/errors.h"
#include "engine/core/wording.h"

#include <algorithm>

namespace warptally {

LinkedFiles::LinkedFiles(std::string path) : m_path(std::move(path)) {
    std::error_code gone;
    const std::filesystem::path named = std::filesystem::absolute(m_path, gone);
    const std::filesystem::path real = std::filesystem::weakly_canonical(named, gone);
    m_folders = {real};
    if (!std::filesystem::is_directory(real, gone)) {
        m_folders = {std::filesystem::weakly_canonical(named.parent_path(), gone)};
        m_folders.insert(m_folders.end(), std::filesystem::exists(real, gone) ? 1 : 0, real.parent_path());
    }
}

std::optional<std::filesystem::path> LinkedFiles::locate(const std::filesystem::path& name) const {
    const auto refusal = [&](const char* what) {
        return DecodeError(m_path, "it points at '" + printable(name.string()) + "', " + what + ".");
    };
    std::error_code failure;
    const std::filesystem::path real = std::filesystem::weakly_canonical(folder() / name, failure);
    const auto holds = [&](const std::filesystem::path& own) {
        return std::mismatch(own.begin(), own.end(), real.begin(), real.end()).first == own.end();
    };
    if (failure) {
        throw refusal("which cannot be reached");
    }
    if (name.string().find("://") != std::string::npos || std::ranges::none_of(m_folders, holds)) {
        throw refusal("which is outside its own folder. Only files in that folder are read");
    }
    const std::filesystem::file_status status = std::filesystem::status(real, failure);
    if (exists(status) && !is_regular_file(status)) {
        throw refusal("which is not a plain file");
    }
    return exists(status) ? std::optional(real) : std::nullopt;
}

std::filesystem::path LinkedFiles::require(const std::filesystem::path& name) const {
    const std::optional<std::filesystem::path> found = locate(name);
    return found ? *found : throw DecodeError(m_path, "it needs '" + printable(name.string()) + "', which is missing.");
}

} // namespace warptally

#pragma once

#include "engine/io/platform.h"

#include <string_view>
#include <vector>

namespace warptally {

/// A file that is written whole or not at all. Until `commit` it has no name, so that even a killed process leaves
/// nothing behind; or a hidden one, on a file system that needs it.
class OutputFile {
public:
    /// Throws FileError, at once, where `path` cannot be written or is one of the `inputs` or a file in one.
    explicit OutputFile(std::string path, const std::vector<std::string>& inputs = {});
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    void write(std::span<const std::byte> bytes);
    void write(std::string_view text) { write(std::as_bytes(std::span(text))); }
    void commit();

private:
    template <class Step>
    void guarded(Step step) const;
    void begin();
    void discard();

    std::string m_path;
    std::filesystem::path m_target;    ///< With links followed. Empty for a pipe or a device, written directly.
    std::filesystem::path m_temporary; ///< Empty while the file has no name of its own.
    std::optional<platform::File> m_file;
};

} // namespace warptally

#pragma once

#include "engine/io/input_file.h"

#include <optional>

namespace warptally {

/// A file that was taken for UTF-8 by its beginning turns out to be something else.
struct NotUtf8 : std::exception {};

/// A table's text, in UTF-8. Copies share it, and any thread may read.
class TableText {
public:
    struct Window {
        std::shared_ptr<const std::string> keptAlive;
        std::string_view text;
    };

    explicit TableText(std::string text)
        : m_whole(std::make_shared<const std::string>(std::move(text))), m_end(m_whole->size()) {}
    /// A large file that begins as UTF-8 is read a window at a time, if it `mayStream`. Throws DecodeError.
    TableText(const InputFile& file, bool mayStream);

    std::uint64_t size() const { return m_end - m_begin; }
    /// At most `bytes` from `offset` on, which may be anywhere. Throws FileError.
    Window window(std::uint64_t offset, std::uint64_t bytes) const;
    /// Of whole lines from a window. Throws NotUtf8.
    void requireUtf8(std::string_view lines) const;

private:
    std::shared_ptr<const std::string> m_whole;
    std::optional<InputFile> m_file;
    std::uint64_t m_begin = 0;
    std::uint64_t m_end = 0;
};

} // namespace warptally

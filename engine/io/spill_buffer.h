#pragma once

#include "engine/core/host_buffer.h"
#include "engine/io/platform.h"

#include <vector>

namespace warptally {

/// Bytes that are only added to. The first stay in memory, and the rest go to a temporary file.
class SpillBuffer {
public:
    explicit SpillBuffer(std::uint64_t mostInMemory = 128 * mebibyte) : m_mostInMemory(mostInMemory) {}

    std::uint64_t size() const { return m_size; }
    /// Throws Error, and is then of no more use.
    void append(std::span<const std::byte> bytes);
    /// Several threads may call it at once, while none appends. Throws Error.
    void read(std::uint64_t offset, std::span<std::byte> target) const;

private:
    static constexpr std::uint64_t blockBytes = mebibyte;

    std::uint64_t m_mostInMemory;
    std::uint64_t m_size = 0;
    std::vector<HostBuffer> m_blocks; ///< Those that have gone to the file are empty.
    std::optional<platform::File> m_file;
};

} // namespace warptally

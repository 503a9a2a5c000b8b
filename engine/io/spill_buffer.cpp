#include "engine/io/spill_buffer.h"

#include "engine/core/errors.h"

#include <algorithm>
#include <utility>

namespace warptally {
namespace {

template <class Work>
void onTemporaryFile(Work work) {
    try {
        work();
    } catch (const std::system_error& error) {
        throw Error("A temporary file could not be used: " + error.code().message() +
                    ". Free some space, or set TMPDIR to another folder.");
    }
}

} // namespace

void SpillBuffer::append(std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        if (m_size == m_blocks.size() * blockBytes) {
            const bool spills = m_blocks.size() > m_mostInMemory / blockBytes;
            if (spills) {
                onTemporaryFile([this] {
                    (m_file ? *m_file : m_file.emplace(platform::File::temporary()))
                        .write({m_blocks.back().get(), blockBytes});
                });
            }
            m_blocks.push_back(spills ? std::exchange(m_blocks.back(), {}) : HostBuffer(blockBytes));
        }
        const std::size_t count = std::min(bytes.size(), blockBytes - m_size % blockBytes);
        std::copy_n(bytes.data(), count, m_blocks.back().get() + m_size % blockBytes);
        m_size += count;
        bytes = bytes.subspan(count);
    }
}

void SpillBuffer::read(std::uint64_t offset, std::span<std::byte> target) const {
    while (!target.empty()) {
        const std::span piece = target.first(std::min(target.size(), blockBytes - offset % blockBytes));
        if (const std::byte* const block = m_blocks.at(offset / blockBytes).get()) {
            std::copy_n(block + offset % blockBytes, piece.size(), piece.data());
        } else {
            onTemporaryFile([&] { m_file.value().readAt(offset - m_mostInMemory / blockBytes * blockBytes, piece); });
        }
        offset += piece.size();
        target = target.subspan(piece.size());
    }
}

} // namespace warptally

#pragma once

#include "engine/dataset/dataset.h"
#include "engine/io/file_bytes.h"

#include <functional>
#include <mutex>

namespace warptally {

/// A picture that is decoded in one piece when it is first read, so that opening it to learn its size costs nothing.
class DeferredPicture final : public Dataset {
public:
    /// Fills in every row.
    using Decode = std::function<void(MemoryDataset& picture)>;

    DeferredPicture(DatasetInfo description, Decode decode)
        : Dataset(std::move(description)), m_decode(std::move(decode)) {
        requireDecodable(info().path, info().pixels, info().pixelBytes());
    }

    void read(std::uint64_t first, std::uint64_t count, std::byte* target) override {
        if (const std::scoped_lock lock(m_mutex); !m_picture) {
            auto picture = std::make_unique<MemoryDataset>(info());
            m_decode(*picture);
            m_picture = std::move(picture);
        }
        m_picture->read(first, count, target);
    }

    bool readsAnywhere() const override { return true; }

private:
    std::mutex m_mutex;
    Decode m_decode;
    std::unique_ptr<MemoryDataset> m_picture;
};

} // namespace warptally

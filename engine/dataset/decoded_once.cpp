#include "engine/dataset/decoded_once.h"

#include "engine/core/errors.h"
#include "engine/core/platform.h"
#include "engine/core/value_table.h"
#include "engine/io/spill_buffer.h"

#include <map>
#include <mutex>

namespace warptally {
namespace {

class DecodedOnce final : public Dataset {
public:
    explicit DecodedOnce(std::shared_ptr<Dataset> source)
        : Dataset(source->info()), m_source(std::move(source)),
          m_blockPixels(roundUp(divideUp(mebibyte, info().pixelBytes()), m_source->granule())) {
        masks() = m_source->masks();
    }

    std::uint64_t granule() const override { return m_source->granule(); }
    bool mayBeShared() const override { return true; }

    std::shared_ptr<Dataset> byTiles() const override {
        const std::shared_ptr<Dataset> reordered = m_source->byTiles();
        return reordered ? std::make_shared<DecodedOnce>(reordered) : nullptr;
    }

    void read(std::uint64_t first, std::uint64_t count, std::byte* target) override {
        const std::scoped_lock lock(m_mutex);
        const std::uint64_t pixelBytes = info().pixelBytes();
        const std::uint64_t end = first + count;
        while (first < end) {
            const std::uint64_t block = first / m_blockPixels;
            const std::uint64_t start = block * m_blockPixels;
            if (m_kept && !m_offsets.contains(block)) {
                keepFrom(block, divideUp(end, m_blockPixels));
            }
            const std::uint64_t pixels = m_kept ? std::min(end, start + m_blockPixels) - first : end - first;
            m_kept ? m_kept->read(m_offsets.at(block) + (first - start) * pixelBytes, {target, pixels * pixelBytes})
                   : m_source->read(first, pixels, target);
            first += pixels;
            target += pixels * pixelBytes;
        }
    }

private:
    /// Neighbouring blocks are decoded in one read, which the source may spread over all cores.
    void keepFrom(std::uint64_t block, std::uint64_t endBlock) {
        const auto next = m_offsets.upper_bound(block);
        endBlock = next == m_offsets.end() ? endBlock : std::min(endBlock, next->first);
        const std::uint64_t pixels = std::min(endBlock * m_blockPixels, info().pixels) - block * m_blockPixels;
        const HostBuffer decoded(pixels * info().pixelBytes());
        m_source->read(block * m_blockPixels, pixels, decoded.get());
        for (std::uint64_t each = block; each < endBlock; ++each) {
            m_offsets[each] = m_kept.value().size() + (each - block) * m_blockPixels * info().pixelBytes();
        }
        if (attempt([&] { m_kept.value().append({decoded.get(), pixels * info().pixelBytes()}); })) {
            m_kept.reset(); // With no room, it is only slower.
        }
    }

    std::shared_ptr<Dataset> m_source;
    std::uint64_t m_blockPixels;
    std::mutex m_mutex;
    std::optional<SpillBuffer> m_kept{std::in_place, 64 * mebibyte};
    std::map<std::uint64_t, std::uint64_t> m_offsets; ///< By block.
};

} // namespace

std::shared_ptr<Dataset> decodedOnce(std::shared_ptr<Dataset> dataset, std::optional<SampleType> counted) {
    const DatasetInfo& info = dataset->info();
    const bool pays = info.isCompressed && !dataset->readsAnywhere() &&
                      !ValueTable::suits(counted.value_or(info.type), info.channelCount());
    const bool fits =
        info.bytes() <= platform::availableMemory() / 4 && dataset->granule() * info.pixelBytes() <= 32 * mebibyte;
    return pays && fits ? std::make_shared<DecodedOnce>(std::move(dataset)) : dataset;
}

} // namespace warptally

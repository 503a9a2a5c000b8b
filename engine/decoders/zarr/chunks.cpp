#include "engine/decoders/zarr/chunks.h"

#include "engine/core/wording.h"
#include "engine/decoders/absent_chunks.h"
#include "engine/io/compression.h"

#include <blosc.h>

#include <map>

namespace warptally {
namespace {

std::uint32_t crc32cOf(std::string_view bytes) {
    static constexpr std::array<std::uint32_t, 256> table = [] {
        std::array<std::uint32_t, 256> made{};
        for (std::uint32_t byte = 0; byte < made.size(); ++byte) {
            made[byte] = byte;
            for (int bit = 0; bit < 8; ++bit) {
                made[byte] = made[byte] >> 1 ^ (made[byte] % 2 != 0 ? 0x82f63b78 : 0);
            }
        }
        return made;
    }();
    std::uint32_t sum = ~0U;
    for (const char byte : bytes) {
        sum = sum >> 8 ^ table[(sum ^ static_cast<unsigned char>(byte)) & 0xff];
    }
    return ~sum;
}

std::optional<std::size_t> unpackBlosc(std::string_view packed, std::span<std::byte> target) {
    std::size_t bytes = 0;
    if (blosc_cbuffer_validate(packed.data(), packed.size(), &bytes) != 0 || bytes > target.size()) {
        return std::nullopt;
    }
    const int written = blosc_decompress_ctx(packed.data(), target.data(), target.size(), 1);
    return written >= 0 && static_cast<std::size_t>(written) == bytes ? std::optional(bytes) : std::nullopt;
}

class ZarrChunks final : public WholeChunks {
public:
    ZarrChunks(std::string path, LinkedFiles store, std::filesystem::path folder, ZarrArray array)
        : WholeChunks(array.tiling, bytesOf(array.type)), m_path(std::move(path)), m_store(std::move(store)),
          m_folder(std::move(folder)), m_array(std::move(array)), m_strides(m_array.shard.size()) {
        std::uint64_t stride = bytesOf(m_array.type);
        for (std::size_t place = m_array.codecs.order.size(); place-- != 0;) {
            const std::size_t axis = m_array.codecs.order[place];
            m_strides[axis] = stride;
            stride = cappedProduct(stride, tiling().tile[axis]);
        }
        requireDecodable(m_path, stride, 2);
        m_chunkBytes = stride;
    }

private:
    struct Shard {
        InputFile file;
        std::vector<std::byte> index; ///< An offset and a length for each chunk.
    };

    [[noreturn]] static void refuse(const std::string& key, const std::string& cause) {
        throw std::runtime_error("its chunk " + key + " " + cause);
    }

    std::string keyOf(const Box& chunk) const {
        std::string key = m_array.keyPrefix;
        for (std::size_t axis = 0; axis < chunk.start.size(); ++axis) {
            key += (key.empty() ? "" : m_array.keySeparator) + std::to_string(chunk.start[axis] / m_array.shard[axis]);
        }
        return (m_folder / (key.empty() ? "0" : key)).string();
    }

    /// Fills `target` exactly.
    void unwrap(const ZarrCodecs& codecs, std::string_view packed, const std::string& key, unsigned sampleBytes,
                std::vector<std::byte>& target) const {
        const std::size_t size = target.size();
        for (auto layer = codecs.layers.rbegin(); layer != codecs.layers.rend(); ++layer) {
            if (*layer == "crc32c") {
                const std::string_view content = packed.substr(0, packed.size() - 4);
                if (packed.size() < 4 || crc32cOf(content) != littleAt(packed, content.size(), 4)) {
                    refuse(key, "does not match its checksum");
                }
                packed = content;
                continue;
            }
            const Compression* const compression = *layer == "blosc" ? nullptr : &compressionNamed(*layer);
            if (compression != nullptr && compression->start == nullptr) {
                refuseWithout(m_path, "this array's " + *layer + " chunks", compression->library);
            }
            const bool isInnermost = layer + 1 == codecs.layers.rend();
            const std::string previous(packed.data() == reinterpret_cast<const char*>(target.data()) ? packed : "");
            packed = previous.empty() ? packed : previous;
            target.resize(isInnermost ? size : size + size / 8 + 4096);
            const std::optional<std::size_t> bytes =
                compression != nullptr ? unpackAll(*compression, packed, target) : unpackBlosc(packed, target);
            if (!bytes) {
                refuse(key, "is cut short, or is not " + *layer + " of the chunk's size");
            }
            packed = {reinterpret_cast<const char*>(target.data()), *bytes};
        }
        if (packed.size() != size) {
            refuse(key, "has " + counted(packed.size(), "byte") + ", not " + grouped(size));
        }
        target.resize(size);
        if (packed.data() != reinterpret_cast<const char*>(target.data())) {
            std::memcpy(target.data(), packed.data(), size);
        }
        if (codecs.bigEndian) {
            swapBytes(target, sampleBytes);
        }
    }

    /// Null where it is missing.
    const Shard* shardAt(const std::string& key, const ZarrCodecs& codecs) {
        if (const auto known = m_shards.find(key); known != m_shards.end()) {
            return &known->second;
        }
        const std::optional<std::filesystem::path> path = m_store.locate(key);
        if (!path) {
            return nullptr;
        }
        const InputFile file(*path, {});
        const std::uint64_t plain = cappedProduct(Tiling{m_array.shard, tiling().tile}.tiles(), 16);
        const std::uint64_t stored = plain + 4 * codecs.layers.size();
        if (plain > file.size() || stored > file.size()) {
            refuse(key, "is cut short");
        }
        std::vector<std::byte> index(plain);
        unwrap(codecs, bytesAt(file, m_array.indexIsFirst ? 0 : file.size() - stored, stored), key, 8, index);
        constexpr std::size_t mostOpen = 64;
        if (m_shards.size() == mostOpen || m_shards.size() * plain > 8 << 20) {
            m_shards.clear();
        }
        return &m_shards.emplace(key, Shard{file, std::move(index)}).first->second;
    }

    std::optional<std::string> storedBytesOf(const Box& chunk, const std::string& key) {
        const auto bounded = [&](const InputFile& file, std::uint64_t offset, std::uint64_t length) {
            if (offset > file.size() || length > file.size() - offset || length > 2 * m_chunkBytes + 65536) {
                refuse(key, "is cut short, or has a wrong size");
            }
            return bytesAt(file, offset, length);
        };
        if (!m_array.indexCodecs) {
            const std::optional<std::filesystem::path> path = m_store.locate(key);
            const std::optional<InputFile> file = path ? std::optional(InputFile(*path, {})) : std::nullopt;
            return file ? std::optional(bounded(*file, 0, file->size())) : std::nullopt;
        }
        const Shard* const shard = shardAt(key, *m_array.indexCodecs);
        if (shard == nullptr) {
            return std::nullopt;
        }
        std::uint64_t number = 0;
        for (std::size_t axis = 0; axis < chunk.start.size(); ++axis) {
            number = (number * m_array.shard[axis] + chunk.start[axis] % m_array.shard[axis]) / tiling().tile[axis];
        }
        const auto offset = wordAt<std::uint64_t>(shard->index.data(), 2 * number);
        const auto length = wordAt<std::uint64_t>(shard->index.data(), 2 * number + 1);
        return (offset & length) == ~std::uint64_t{0} ? std::nullopt
                                                      : std::optional(bounded(shard->file, offset, length));
    }

    Shape decode(const Box& chunk, std::vector<std::byte>& samples) override {
        const std::string key = keyOf(chunk);
        if (const std::optional<std::string> stored = storedBytesOf(chunk, key)) {
            samples.resize(m_chunkBytes); // A chunk at the edge is stored whole.
            unwrap(m_array.codecs, *stored, key, bytesOf(m_array.type), samples);
            return m_strides;
        }
        samples.resize(std::max(samples.size(), sizeof m_array.fillBits));
        std::memcpy(samples.data(), &m_array.fillBits, sizeof m_array.fillBits);
        return Shape(m_strides.size());
    }

    std::string m_path;
    LinkedFiles m_store;
    std::filesystem::path m_folder;
    ZarrArray m_array;
    Shape m_strides;
    std::uint64_t m_chunkBytes = 0;
    std::map<std::string, Shard> m_shards;
};

} // namespace

std::unique_ptr<Chunks> openZarrChunks(const LinkedFiles& store, const std::filesystem::path& folder,
                                       const ZarrArray& array, DatasetInfo& info, bool again) {
    if (!again) {
        // Sizes cost a call each, so only as many are added as it takes.
        const std::uint64_t enough =
            std::max(cappedProduct(info.pixels, info.pixelBytes()) >> 10, array.tiling.tiles());
        std::uint64_t files = 0;
        std::uint64_t bytes = 4096;
        for (const auto& entry : std::filesystem::recursive_directory_iterator(store.folder() / folder)) {
            if (const char first = entry.path().filename().string()[0];
                entry.is_regular_file() && (first == 'c' || (first >= '0' && first <= '9'))) {
                ++files;
                bytes += bytes <= enough ? entry.file_size() : 0;
            }
        }
        requireMostlyStored(info, array.tiling, bytes);
        if (const std::uint64_t all = Tiling{array.tiling.shape, array.shard}.tiles(); files < all) {
            const Value fill = valueAt(array.type, reinterpret_cast<const std::byte*>(&array.fillBits));
            info.notices.emplace_back(missingChunksNotice(all - files, all, fill, array.type));
        }
    }
    return std::make_unique<ZarrChunks>(info.path, store, folder, array);
}

} // namespace warptally

// NumPy's ZIP archives through libzip. An array is inflated as it is counted, and its checksum is verified.
#include "engine/dataset/stored_samples.h"
#include "engine/formats/arrays/npy.h"
#include "engine/formats/arrays/zip_archive.h"
#include "engine/formats/format.h"

namespace warptally {
namespace {

struct ZippedArray {
    std::uint64_t index = 0;
    NpyHeader header;
};

class ZippedDataset final : public Dataset {
public:
    ZippedDataset(DatasetInfo description, std::shared_ptr<ZipArchive> archive, ZippedArray array)
        : Dataset(std::move(description)), m_archive(std::move(archive)), m_array(std::move(array)) {
        mutableInfo().isCompressed = true; // Even one that is only stored has its checksum worked out.
    }

    void read(std::uint64_t first, std::uint64_t count, std::byte* target) override {
        const NpyHeader& header = m_array.header;
        const std::uint64_t start = header.bytes + first * info().pixelBytes();
        // Held here while it is read, so that a member that has failed is not used again.
        std::unique_ptr<ZipMember> member = std::move(m_member);
        if (!member || member->position() > start) {
            member = std::make_unique<ZipMember>(*m_archive, m_array.index);
        }
        member->skipTo(start);
        const std::span samples(target, count * info().pixelBytes());
        if (member->read(samples) != samples.size()) {
            refuseCutShort(m_archive->file(), "NumPy");
        }
        if (member->position() == header.bytes + header.dataBytes()) {
            member->skipTo(~std::uint64_t{0});
        }
        if (header.bigEndian) {
            swapBytes(samples, bytesOf(info().type));
        }
        m_member = std::move(member);
    }

private:
    std::shared_ptr<ZipArchive> m_archive;
    ZippedArray m_array;
    std::unique_ptr<ZipMember> m_member;
};

Container openNpz(const InputFile& input, const FileSource& /*source*/, const std::stop_token& stop) {
    const auto archive = std::make_shared<ZipArchive>(share(input), "NumPy");
    const InputFile& file = archive->file();
    std::vector<Entry> entries;
    std::vector<ZippedArray> arrays;
    for (const ZipArchive::Listed& listed : archive->members()) {
        throwIfStopped(stop);
        const std::string& name = listed.name;
        if (!name.ends_with(".npy") || name.starts_with("__MACOSX/")) {
            continue;
        }
        ZipMember member(*archive, listed.index);
        const NpyHeader header = readNpyHeader(file, [&](std::uint64_t count) { return member.take(count); });
        if (listed.size < header.bytes || (header.entry.countable && header.dataBytes() > listed.size - header.bytes)) {
            refuseCutShort(file, "NumPy");
        }
        entries.emplace_back(header.entry).name = name.substr(0, name.size() - 4);
        arrays.push_back({listed.index, header});
    }
    return {std::move(entries), [archive, arrays](std::size_t index, std::uint64_t) {
                const ZippedArray& array = arrays[index];
                return std::make_shared<ZippedDataset>(array.header.infoFor(archive->file().path(), "npz"), archive,
                                                       array);
            }};
}

/// Other ZIP archives are not this reader's.
bool beginsLikeNpz(std::string_view head, std::string_view suffix) {
    return head.starts_with("PK\3\4") && (suffix == ".npz" || firstZipName(head).ends_with(".npy"));
}

} // namespace

Format npzFormat() {
    return {"NumPy .npz", Content::Array, openNpz, {".npz"}, {"application/x-npz"}, {}, beginsLikeNpz};
}

} // namespace warptally

// NumPy's ZIP archives through libzip. An array is inflated as it is counted, and its checksum is verified.
#include "engine/dataset/stored_samples.h"
#include "engine/formats/arrays/npy.h"
#include "engine/formats/format.h"

#include <zip.h>

namespace warptally {
namespace {

/// libzip reads through InputFile, never by name. One thread at a time may use an archive.
class ZipArchive {
public:
    explicit ZipArchive(SharedFile file) : m_file(std::move(file)) {
        zip_error_init(&m_error);
        zip_source_t* const source = zip_source_function_create(onCommand, this, &m_error);
        m_zip = source == nullptr ? nullptr : zip_open_from_source(source, ZIP_RDONLY, &m_error);
        if (m_zip == nullptr) {
            zip_source_free(source);
            fail(zip_error_code_zip(&m_error) == ZIP_ER_NOZIP ? "it is cut short, or lacks its list of members"
                                                              : "its list of members makes no sense");
        }
    }
    ZipArchive(const ZipArchive&) = delete;
    ZipArchive& operator=(const ZipArchive&) = delete;
    ~ZipArchive() { zip_discard(m_zip); }

    zip_t* get() const { return m_zip; }
    const InputFile& file() const { return *m_file; }

    [[noreturn]] void fail(const char* cause) const {
        if (m_readFailure) {
            std::rethrow_exception(m_readFailure);
        }
        refuseDamaged(*m_file, "NumPy", cause);
    }

private:
    static zip_int64_t onCommand(void* self, void* data, zip_uint64_t size, zip_source_cmd_t command) {
        auto& archive = *static_cast<ZipArchive*>(self);
        switch (command) {
        case ZIP_SOURCE_SUPPORTS:
            return ZIP_SOURCE_SUPPORTS_SEEKABLE;
        case ZIP_SOURCE_READ:
            return archive.read({static_cast<std::byte*>(data), size});
        case ZIP_SOURCE_SEEK: {
            const zip_int64_t place = zip_source_seek_compute_offset(archive.m_position, archive.m_file->size(), data,
                                                                     size, &archive.m_error);
            archive.m_position = place < 0 ? archive.m_position : static_cast<std::uint64_t>(place);
            return place < 0 ? -1 : 0;
        }
        case ZIP_SOURCE_TELL:
            return static_cast<zip_int64_t>(archive.m_position);
        case ZIP_SOURCE_STAT: {
            auto* const facts = static_cast<zip_stat_t*>(data);
            zip_stat_init(facts);
            facts->valid = ZIP_STAT_SIZE;
            facts->size = archive.m_file->size();
            return sizeof *facts;
        }
        case ZIP_SOURCE_ERROR:
            return zip_error_to_data(&archive.m_error, data, size);
        default:
            return 0;
        }
    }

    zip_int64_t read(std::span<std::byte> target) {
        try {
            const std::size_t got = m_file->readUpTo(m_position, target);
            m_position += got;
            return static_cast<zip_int64_t>(got);
        } catch (const FileError&) {
            m_readFailure = std::current_exception();
            zip_error_set(&m_error, ZIP_ER_READ, 0);
            return -1;
        }
    }

    SharedFile m_file;
    std::uint64_t m_position = 0;
    zip_error_t m_error{};
    std::exception_ptr m_readFailure;
    zip_t* m_zip = nullptr;
};

class ZipMember {
public:
    ZipMember(const ZipArchive& archive, std::uint64_t index)
        : m_archive(archive), m_member(zip_fopen_index(archive.get(), index, 0), zip_fclose) {
        if (!m_member) {
            archive.fail(zip_strerror(archive.get()));
        }
    }

    std::uint64_t position() const { return m_position; }

    /// Reads less only at the end, which is where libzip compares the checksum.
    std::size_t read(std::span<std::byte> target) {
        std::size_t done = 0;
        for (zip_int64_t got = 1; got != 0 && done < target.size(); done += static_cast<std::size_t>(got)) {
            got = zip_fread(m_member.get(), &target[done], std::min<std::size_t>(target.size() - done, 1 << 30));
            if (got < 0) {
                m_archive.fail(zip_file_strerror(m_member.get()));
            }
        }
        m_position += done;
        return done;
    }

    std::string take(std::uint64_t count) {
        std::string bytes(count, '\0');
        bytes.resize(read(std::as_writable_bytes(std::span(bytes))));
        return bytes;
    }

    /// Stops early at the end.
    void skipTo(std::uint64_t place) {
        while (m_position < place && !take(std::min<std::uint64_t>(place - m_position, 64 << 10)).empty()) {
        }
    }

private:
    const ZipArchive& m_archive;
    std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> m_member;
    std::uint64_t m_position = 0;
};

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
    const auto archive = std::make_shared<ZipArchive>(share(input));
    const InputFile& file = archive->file();
    std::vector<Entry> entries;
    std::vector<ZippedArray> arrays;
    const auto members = static_cast<std::uint64_t>(zip_get_num_entries(archive->get(), 0));
    for (std::uint64_t index = 0; index < members; ++index) {
        throwIfStopped(stop);
        zip_stat_t facts;
        if (zip_stat_index(archive->get(), index, 0, &facts) != 0) {
            archive->fail(zip_strerror(archive->get()));
        }
        const std::string name = facts.name;
        if (!name.ends_with(".npy") || name.starts_with("__MACOSX/")) {
            continue;
        }
        ZipMember member(*archive, index);
        const NpyHeader header = readNpyHeader(file, [&](std::uint64_t count) { return member.take(count); });
        constexpr std::uint64_t deflateBestRatio = 1032;
        const bool plausible = facts.comp_method > ZIP_CM_DEFLATE || facts.size / deflateBestRatio <= file.size();
        if (!plausible || facts.size < header.bytes ||
            (header.entry.countable && header.dataBytes() > facts.size - header.bytes)) {
            refuseCutShort(file, "NumPy");
        }
        entries.emplace_back(header.entry).name = name.substr(0, name.size() - 4);
        arrays.push_back({index, header});
    }
    return {std::move(entries), [archive, arrays](std::size_t index, std::uint64_t) {
                const ZippedArray& array = arrays[index];
                return std::make_shared<ZippedDataset>(
                    arrayInfo(archive->file().path(), "npz", array.header.type, array.header.entry), archive, array);
            }};
}

/// Other ZIP archives are not this reader's.
bool beginsLikeNpz(std::string_view head, std::string_view extension) {
    constexpr std::size_t nameStart = 30;
    return head.starts_with("PK\3\4") &&
           (extension == ".npz" ||
            (head.size() > nameStart && head.substr(nameStart, littleAt(head, 26, 2)).ends_with(".npy")));
}

} // namespace

Format npzFormat() {
    return {"NumPy .npz", Content::Array, openNpz, {".npz"}, {"application/x-npz"}, {}, beginsLikeNpz};
}

} // namespace warptally

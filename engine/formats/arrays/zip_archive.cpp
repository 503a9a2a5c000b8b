#include "engine/formats/arrays/zip_archive.h"

namespace warptally {

std::string_view firstZipName(std::string_view head) {
    constexpr std::size_t nameStart = 30;
    return head.size() > nameStart ? head.substr(nameStart, littleAt(head, 26, 2)) : "";
}

ZipArchive::ZipArchive(SharedFile file, std::string_view format) : m_file(std::move(file)), m_format(format) {
    zip_error_init(&m_error);
    zip_source_t* const source = zip_source_function_create(onCommand, this, &m_error);
    m_zip = source == nullptr ? nullptr : zip_open_from_source(source, ZIP_RDONLY, &m_error);
    if (m_zip == nullptr) {
        zip_source_free(source);
        fail(zip_error_code_zip(&m_error) == ZIP_ER_NOZIP ? "it is cut short, or lacks its list of members"
                                                          : "its list of members makes no sense");
    }
}

std::vector<ZipArchive::Listed> ZipArchive::members() const {
    std::vector<Listed> all;
    for (const auto count = static_cast<std::uint64_t>(zip_get_num_entries(m_zip, 0)); all.size() < count;) {
        zip_stat_t facts;
        if (zip_stat_index(m_zip, all.size(), 0, &facts) != 0) {
            fail(zip_strerror(m_zip));
        }
        constexpr std::uint64_t deflateBestRatio = 1032;
        if (facts.comp_method <= ZIP_CM_DEFLATE && facts.size / deflateBestRatio > m_file->size()) {
            refuseCutShort(*m_file, m_format);
        }
        all.push_back({all.size(), facts.name, facts.size,
                       facts.comp_method == ZIP_CM_STORE && facts.encryption_method == ZIP_EM_NONE &&
                           facts.comp_size == facts.size,
                       facts.crc != 0});
    }
    return all;
}

std::uint64_t ZipArchive::offsetOf(const Listed& member) {
    // libzip has no call for this, but it reads no further than it is asked to.
    if (ZipMember(*this, member.index).take(1).empty()) {
        refuseCutShort(*m_file, m_format);
    }
    return m_position - 1;
}

void ZipArchive::fail(const char* cause) const {
    if (m_readFailure) {
        std::rethrow_exception(m_readFailure);
    }
    refuseDamaged(*m_file, m_format, cause);
}

zip_int64_t ZipArchive::onCommand(void* self, void* data, zip_uint64_t size, zip_source_cmd_t command) {
    auto& archive = *static_cast<ZipArchive*>(self);
    switch (command) {
    case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_SEEKABLE;
    case ZIP_SOURCE_READ:
        return archive.read({static_cast<std::byte*>(data), size});
    case ZIP_SOURCE_SEEK: {
        const zip_int64_t place =
            zip_source_seek_compute_offset(archive.m_position, archive.m_file->size(), data, size, &archive.m_error);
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

zip_int64_t ZipArchive::read(std::span<std::byte> target) {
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

ZipMember::ZipMember(const ZipArchive& archive, std::uint64_t index)
    : m_archive(archive), m_member(zip_fopen_index(archive.m_zip, index, 0), zip_fclose) {
    if (!m_member) {
        archive.fail(zip_strerror(archive.m_zip));
    }
}

std::size_t ZipMember::read(std::span<std::byte> target) {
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

std::string ZipMember::take(std::uint64_t count) {
    std::string bytes(count, '\0');
    bytes.resize(read(std::as_writable_bytes(std::span(bytes))));
    return bytes;
}

void ZipMember::skipTo(std::uint64_t place) {
    while (m_position < place && !take(std::min<std::uint64_t>(place - m_position, 64 << 10)).empty()) {
    }
}

} // namespace warptally

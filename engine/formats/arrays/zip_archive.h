// A ZIP archive through libzip, which reads through InputFile and never by name.
#pragma once

#include "engine/io/file_bytes.h"

#include <zip.h>

#include <vector>

namespace warptally {

/// Of the archive that begins so.
std::string_view firstZipName(std::string_view head);

/// One thread at a time may use it. Failures are DecodeError, which name `format`.
class ZipArchive {
public:
    struct Listed {
        std::uint64_t index = 0;
        std::string name;
        std::uint64_t size = 0; ///< Unpacked.
        bool isStored = false;  ///< Neither compressed nor encrypted.
        bool hasChecksum = false;
    };

    ZipArchive(SharedFile file, std::string_view format);
    ZipArchive(const ZipArchive&) = delete;
    ZipArchive& operator=(const ZipArchive&) = delete;
    ~ZipArchive() { zip_discard(m_zip); }

    const InputFile& file() const { return *m_file; }
    std::vector<Listed> members() const;
    /// Where the content of a stored member that is not empty lies in the file.
    std::uint64_t offsetOf(const Listed& member);

private:
    friend class ZipMember;

    static zip_int64_t onCommand(void* self, void* data, zip_uint64_t size, zip_source_cmd_t command);
    zip_int64_t read(std::span<std::byte> target);
    [[noreturn]] void fail(const char* cause) const;

    SharedFile m_file;
    std::string_view m_format;
    std::uint64_t m_position = 0;
    zip_error_t m_error{};
    std::exception_ptr m_readFailure;
    zip_t* m_zip = nullptr;
};

class ZipMember {
public:
    ZipMember(const ZipArchive& archive, std::uint64_t index);

    std::uint64_t position() const { return m_position; }
    /// Reads less only at the end, which is where libzip compares the checksum.
    std::size_t read(std::span<std::byte> target);
    std::string take(std::uint64_t count);
    /// Stops early at the end.
    void skipTo(std::uint64_t place);

private:
    const ZipArchive& m_archive;
    std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> m_member;
    std::uint64_t m_position = 0;
};

} // namespace warptally

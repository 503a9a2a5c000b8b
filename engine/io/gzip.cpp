#include "engine/io/gzip.h"

#include "engine/core/wording.h"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <tuple>
#include <vector>

namespace warptally {
namespace {

class GzipInflater {
public:
    GzipInflater() {
        constexpr int gzipOnly = 16;
        if (inflateInit2(&m_stream, MAX_WBITS + gzipOnly) != Z_OK) {
            throw std::bad_alloc();
        }
    }
    GzipInflater(const GzipInflater&) = delete;
    GzipInflater& operator=(const GzipInflater&) = delete;
    ~GzipInflater() { inflateEnd(&m_stream); }

    /// Takes what it uses from the start of `packed`, and returns the part of `target` that it has filled.
    std::span<std::byte> unpack(std::string_view& packed, std::span<std::byte> target) {
        if (endsMember()) {
            inflateReset(&m_stream);
        }
        m_stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(packed.data())); // zlib does not write to it.
        m_stream.avail_in = static_cast<uInt>(packed.size());
        m_stream.next_out = reinterpret_cast<Bytef*>(target.data());
        m_stream.avail_out = static_cast<uInt>(target.size());
        m_outcome = inflate(&m_stream, Z_NO_FLUSH);
        packed.remove_prefix(packed.size() - m_stream.avail_in);
        return target.first(target.size() - m_stream.avail_out);
    }

    /// A file is one or more members, each with its checksum.
    bool endsMember() const { return m_outcome == Z_STREAM_END; }
    bool hasFailed() const { return m_outcome != Z_OK && !endsMember(); }
    const char* cause() const { return m_stream.msg != nullptr ? m_stream.msg : "its data makes no sense"; }

private:
    z_stream m_stream{};
    int m_outcome = Z_OK;
};

InputFile unpackedCopy(const InputFile& file, std::uint64_t mostBytes, const std::stop_token& stop) try {
    constexpr std::size_t pieceBytes = 256 << 10;
    platform::File copy = platform::File::temporary();
    GzipInflater inflater;
    std::vector<std::byte> buffer(pieceBytes);
    std::uint64_t total = 0;
    for (std::uint64_t offset = 0; offset < file.size(); offset += pieceBytes) {
        const std::string piece = bytesAt(file, offset, pieceBytes);
        for (std::string_view rest = piece; !rest.empty();) {
            throwIfStopped(stop);
            if (inflater.endsMember() && rest[0] == '\0') { // Tapes pad with zeros.
                rest.remove_prefix(std::min(rest.find_first_not_of('\0'), rest.size()));
                continue;
            }
            const std::span<const std::byte> unpacked = inflater.unpack(rest, buffer);
            if (inflater.hasFailed()) {
                refuseDamaged(file, "gzip", inflater.cause());
            }
            total += unpacked.size();
            if (total > mostBytes) {
                throw DecodeError(file.path(), fmt::format("it unpacks to more than the limit of {}. Unpack it with "
                                                           "gunzip, and open the result.",
                                                           byteSize(mostBytes)));
            }
            copy.write(unpacked);
        }
    }
    if (!inflater.endsMember()) {
        throw DecodeError(file.path(), "this gzip file is cut short.");
    }
    return {file.path(), std::move(copy)};
} catch (const std::system_error& error) {
    throw FileError(file.path(),
                    "it could not be unpacked to a temporary file: " + error.code().message() + ". Check TMPDIR.");
}

/// Path, size, time of writing, and the checksum at the end.
using GzipIdentity = std::tuple<std::string, std::uint64_t, std::filesystem::file_time_type, std::string>;

GzipIdentity gzipIdentityOf(const InputFile& file) {
    constexpr std::uint64_t trailerBytes = 8;
    std::error_code hasNone;
    return {file.path(), file.size(), std::filesystem::last_write_time(file.path(), hasNone),
            bytesAt(file, file.size() - std::min(file.size(), trailerBytes), trailerBytes)};
}

} // namespace

std::string gunzippedStart(std::string_view head, std::size_t count) {
    std::string start(head.starts_with("\x1f\x8b") ? count : 0, '\0');
    if (!start.empty()) {
        start.resize(GzipInflater().unpack(head, std::as_writable_bytes(std::span(start))).size());
    }
    return start;
}

std::optional<std::uint64_t> gunzippedBytes(std::string_view packed, std::uint64_t most) {
    GzipInflater inflater;
    std::uint64_t bytes = 0;
    for (std::array<std::byte, 32768> discarded; !inflater.endsMember() && !inflater.hasFailed() && bytes <= most;) {
        bytes += inflater.unpack(packed, discarded).size();
    }
    return inflater.endsMember() && bytes <= most ? std::optional(bytes) : std::nullopt;
}

SharedFile gunzipped(InputFile file, std::uint64_t mostBytes, const std::stop_token& stop) {
    struct Pair {
        InputFile content;
        InputFile packed; ///< A named pipe can be opened again only while its first opening lives.
    };
    static std::mutex mutex;
    static std::map<GzipIdentity, std::weak_ptr<const InputFile>> inUse;
    const GzipIdentity identity = gzipIdentityOf(file);
    if (const std::scoped_lock lock(mutex); SharedFile known = inUse[identity].lock()) {
        return known;
    }
    const auto pair = std::make_shared<Pair>(Pair{unpackedCopy(file, mostBytes, stop), std::move(file)});
    SharedFile content(pair, &pair->content);
    const std::scoped_lock lock(mutex);
    std::erase_if(inUse, [](const auto& entry) { return entry.second.expired(); });
    inUse[identity] = content;
    return content;
}

} // namespace warptally

#include "engine/io/unpacked_copy.h"

#include "engine/core/wording.h"

#include <fmt/format.h>

#include <map>
#include <mutex>
#include <tuple>
#include <vector>

namespace warptally {
namespace {

void unpackTo(const std::shared_ptr<platform::File>& copy, const InputFile& file, const Compression& compression,
              const std::stop_token& stop, const UnpackWatcher& watch, std::uint64_t mostBytes) {
    constexpr std::size_t pieceBytes = 256 << 10;
    std::unique_ptr<Unpacker> unpacker; // Null between two streams.
    std::vector<std::byte> buffer(pieceBytes);
    std::uint64_t total = 0;
    for (std::uint64_t offset = 0; offset < file.size(); offset += pieceBytes) {
        const std::string piece = bytesAt(file, offset, pieceBytes);
        std::string_view rest = piece;
        for (bool wasFull = false; !rest.empty() || (wasFull && unpacker);) {
            throwIfStopped(stop);
            if (!unpacker && rest[0] == '\0') { // Tapes pad with zeros.
                rest.remove_prefix(std::min(rest.find_first_not_of('\0'), rest.size()));
                continue;
            }
            unpacker = unpacker ? std::move(unpacker) : compression.start();
            std::span<std::byte> room = buffer;
            const Unpacker::Outcome outcome = unpacker->unpack(rest, room);
            if (outcome == Unpacker::Damaged) {
                refuseDamaged(file, compression.name, "its data makes no sense, or does not match its checksum");
            }
            unpacker = outcome == Unpacker::End ? nullptr : std::move(unpacker);
            wasFull = room.empty();
            total += pieceBytes - room.size();
            if (total > mostBytes) {
                throw DecodeError(file.path(),
                                  fmt::format("it unpacks to more than the limit of {}. Unpack it with {}, and open "
                                              "the result.",
                                              byteSize(mostBytes), compression.name));
            }
            copy->write(std::span(buffer).first(pieceBytes - room.size()));
            if (watch) {
                watch(copy,
                      static_cast<double>(offset + piece.size() - rest.size()) / static_cast<double>(file.size()));
            }
        }
    }
    if (unpacker) {
        throw DecodeError(file.path(), fmt::format("this {} file is cut short.", compression.name));
    }
}

/// Path, size, time of writing, and the checksum at the end.
using PackedIdentity = std::tuple<std::string, std::uint64_t, std::filesystem::file_time_type, std::string>;

PackedIdentity packedIdentityOf(const InputFile& file) {
    constexpr std::uint64_t trailerBytes = 64;
    std::error_code hasNone;
    return {file.path(), file.size(), std::filesystem::last_write_time(file.path(), hasNone),
            bytesAt(file, file.size() - std::min(file.size(), trailerBytes), trailerBytes)};
}

} // namespace

std::string unpackedStart(std::string_view head, std::size_t count) {
    const Compression* const compression = compressionOf(head);
    if (compression == nullptr || compression->start == nullptr) {
        return {};
    }
    std::string start(count, '\0');
    std::span<std::byte> room = std::as_writable_bytes(std::span(start));
    compression->start()->unpack(head, room);
    return start.substr(0, count - room.size());
}

InputFile unpackedCopy(const InputFile& file, const Compression& compression, const std::stop_token& stop,
                       const UnpackWatcher& watch, std::uint64_t mostBytes) try {
    if (compression.start == nullptr) {
        refuseWithout(file.path(), compression.name, compression.library);
    }
    struct Pair {
        platform::File content;
        InputFile packed; ///< A named pipe can be opened again only while its first opening lives.
    };
    static std::mutex mutex;
    static std::map<PackedIdentity, std::weak_ptr<platform::File>> inUse;
    const PackedIdentity identity = packedIdentityOf(file);
    std::unique_lock lock(mutex);
    std::shared_ptr<platform::File> copy = inUse[identity].lock();
    lock.unlock();
    if (!copy) {
        const auto pair = std::make_shared<Pair>(Pair{platform::File::temporary(), file});
        copy = {pair, &pair->content};
        unpackTo(copy, file, compression, stop, watch, mostBytes);
        lock.lock();
        std::erase_if(inUse, [](const auto& entry) { return entry.second.expired(); });
        inUse[identity] = copy;
    }
    return {copy, file.path(), copy->size().value_or(0)};
} catch (const std::system_error& error) {
    throw FileError(file.path(),
                    "it could not be unpacked to a temporary file: " + error.code().message() + ". Check TMPDIR.");
}

} // namespace warptally

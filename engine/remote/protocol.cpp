#include "engine/remote/protocol.h"

#include "engine/core/host_buffer.h"
#include "engine/core/wording.h"
#include "engine/remote/wire.h"

namespace warptally::wire {
namespace {

/// The kind, the number, and the length of the payload.
using FrameHeader = std::array<std::uint32_t, 3>;

} // namespace

std::string Frame::bytes() const {
    if (payload.size() > mostFrameBytes) {
        throw Error("This is too large to cross the link, which takes " + byteSize(mostFrameBytes) + " at a time.");
    }
    const FrameHeader header{kind, number, static_cast<std::uint32_t>(payload.size())};
    return std::string(reinterpret_cast<const char*>(header.data()), sizeof header) + payload;
}

std::optional<Frame> readFrame(const std::function<bool(std::span<std::byte>)>& read) {
    FrameHeader header{};
    if (!read(std::as_writable_bytes(std::span(header)))) {
        return std::nullopt;
    }
    require(header[0] <= Frame::Failure && header[2] <= mostFrameBytes);
    Frame frame{static_cast<Frame::Kind>(header[0]), header[1]};
    while (frame.payload.size() < header[2]) { // Memory is taken only for what does arrive.
        const std::size_t done = frame.payload.size();
        frame.payload.resize(std::min<std::size_t>(header[2], 2 * done + mebibyte));
        if (!read(std::as_writable_bytes(std::span(frame.payload).subspan(done)))) {
            return std::nullopt;
        }
    }
    return frame;
}

} // namespace warptally::wire

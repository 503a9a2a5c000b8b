#include "engine/remote/wire.h"

#include "engine/core/host_buffer.h"

#include <cmath>
#include <random>

namespace warptally::wire {

std::uint64_t Identities::numberOf(const std::shared_ptr<const SourceInfo>& info) {
    const std::scoped_lock lock(m_mutex);
    std::erase_if(m_known, [](const auto& known) { return known.second.expired(); });
    const auto found = std::ranges::find_if(m_known, [&](const auto& known) { return known.second.lock() == info; });
    if (found != m_known.end()) {
        return found->first;
    }
    std::random_device random; // No two engines give the same, so a number outlives a link.
    return m_known.emplace(std::uint64_t{random()} << 32 | random(), info).first->first;
}

std::shared_ptr<const SourceInfo> Identities::intern(std::uint64_t number, SourceInfo info) {
    const std::scoped_lock lock(m_mutex);
    std::erase_if(m_known, [](const auto& known) { return known.second.expired(); });
    std::shared_ptr<const SourceInfo> known = m_known[number].lock();
    known = known ? known : std::make_shared<const SourceInfo>(std::move(info));
    m_known[number] = known;
    return known;
}

void Writer::number(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) {
        bytes += static_cast<char>(value | 0x80);
    }
    bytes += static_cast<char>(value);
}

Reader::Reader(Identities& known, std::string_view message, Rename restore)
    : identities(known), bytes(message), restorePaths(std::move(restore)), room(64 * message.size() + mebibyte) {}

std::uint64_t Reader::number() {
    std::uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
        require(shift < 64 && !bytes.empty());
        const auto byte = static_cast<unsigned char>(bytes.front());
        bytes.remove_prefix(1);
        value |= std::uint64_t{byte & 0x7fU} << shift;
        if (byte < 0x80) {
            return value;
        }
    }
}

std::string_view Reader::take(std::uint64_t count) {
    require(count <= bytes.size());
    return std::exchange(bytes, bytes.substr(count)).substr(0, count);
}

void Reader::reserve(std::uint64_t memoryBytes) {
    require(memoryBytes <= room);
    room -= memoryBytes;
}

void Codec<Value>::put(Writer& out, Value value) {
    int exponent = 0;
    const Value fraction = std::isfinite(value) ? std::frexp(value, &exponent) : value;
    const auto high = static_cast<double>(fraction);
    wire::put(out, exponent);
    wire::put(out, high);
    wire::put(out, std::isfinite(value) ? static_cast<double>(fraction - high) : 0.0);
}

Value Codec<Value>::take(Reader& in) {
    const int exponent = wire::take<int>(in);
    const Value high = wire::take<double>(in);
    const Value low = wire::take<double>(in);
    return std::ldexp(low != 0 ? high + low : high, exponent);
}

void Codec<std::string>::put(Writer& out, const std::string& text) {
    out.number(text.size());
    out.bytes += text;
}

std::string Codec<std::string>::take(Reader& in) {
    std::string text(in.take(in.number()));
    return in.restorePaths ? in.restorePaths(text) : text;
}

} // namespace warptally::wire

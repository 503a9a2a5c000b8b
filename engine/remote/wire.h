// Values as bytes. A number is a varint, and a list is its length and its items. A struct is the length of its bytes
// and then its fields, so a later version may append some: a reader skips those that it does not know, and leaves the
// defaults of those that it does not get. Nothing else may change.
#pragma once

#include "engine/core/errors.h"
#include "engine/run/request.h"

#include <bit>
#include <mutex>
#include <tuple>
#include <utility>

namespace warptally::wire {

/// What arrived is not what this program sends.
class Malformed : public Error {
public:
    Malformed() : Error("a message is malformed") {}
};

inline void require(bool holds) {
    if (!holds) {
        throw Malformed();
    }
}

/// Results from one open source share a SourceInfo, and code compares that pointer to tell whether two are of the same
/// data. To keep this true across the link, each SourceInfo has a number that both ends know.
class Identities {
public:
    std::uint64_t numberOf(const std::shared_ptr<const SourceInfo>& info);
    /// The one that has this number already, if it still lives.
    std::shared_ptr<const SourceInfo> intern(std::uint64_t number, SourceInfo info);

private:
    std::mutex m_mutex;
    std::map<std::uint64_t, std::weak_ptr<const SourceInfo>> m_known;
};

using Rename = std::function<std::string(const std::string&)>;

struct Writer {
    Identities& identities;
    /// From a path that a user gave to the other end's. Of a stream, only so many bytes are needed.
    std::function<std::string(const std::string& path, std::uint64_t neededBytes)> placePath = {};
    std::string bytes = {};

    void number(std::uint64_t value);
};

struct Reader {
    Reader(Identities& known, std::string_view message, Rename restore = {});

    std::uint64_t number();
    std::string_view take(std::uint64_t count);
    /// Throws Malformed where a message would take much more memory than its size.
    void reserve(std::uint64_t memoryBytes);

    Identities& identities;
    std::string_view bytes;
    Rename restorePaths; ///< In any text.
    std::uint64_t room;
};

/// For each type, `put` and `take`.
template <class T>
struct Codec;

template <class T>
void put(Writer& out, const T& value) {
    Codec<T>::put(out, value);
}

template <class T>
T take(Reader& in) {
    return Codec<T>::take(in);
}

template <std::integral T>
struct Codec<T> {
    static void put(Writer& out, T value) { out.number(static_cast<std::uint64_t>(value)); }
    static T take(Reader& in) {
        const std::uint64_t value = in.number();
        require(static_cast<std::uint64_t>(static_cast<T>(value)) == value);
        return static_cast<T>(value);
    }
};

template <class T>
requires std::same_as<T, float> || std::same_as<T, double>
struct Codec<T> {
    static_assert(std::endian::native == std::endian::little);
    static void put(Writer& out, T value) { out.bytes.append(reinterpret_cast<const char*>(&value), sizeof value); }
    static T take(Reader& in) { return wordAt<T>(reinterpret_cast<const std::byte*>(in.take(sizeof(T)).data()), 0); }
};

/// The layout of a long double differs from one processor to another, so it goes as an exponent and two doubles.
template <>
struct Codec<Value> {
    static void put(Writer& out, Value value);
    static Value take(Reader& in);
};

template <>
struct Codec<std::string> {
    static void put(Writer& out, const std::string& text);
    static std::string take(Reader& in);
};

/// Bytes that are no text.
struct Blob {
    std::string bytes;
};

template <>
struct Codec<Blob> {
    static void put(Writer& out, const Blob& blob) { wire::put(out, blob.bytes); }
    static Blob take(Reader& in) { return {std::string(in.take(in.number()))}; }
};

template <class T>
inline constexpr std::optional<T> lastOf = std::nullopt;

template <class T>
requires(std::is_enum_v<T>&& lastOf<T>.has_value()) struct Codec<T> {
    static void put(Writer& out, T value) { out.number(static_cast<std::uint64_t>(value)); }
    static T take(Reader& in) {
        const std::uint64_t value = in.number();
        require(value <= static_cast<std::uint64_t>(*lastOf<T>));
        return static_cast<T>(value);
    }
};

template <class T>
struct Codec<std::optional<T>> {
    static void put(Writer& out, const std::optional<T>& value) {
        wire::put(out, value.has_value());
        if (value) {
            wire::put(out, *value);
        }
    }
    static std::optional<T> take(Reader& in) {
        return wire::take<bool>(in) ? std::optional(wire::take<T>(in)) : std::nullopt;
    }
};

template <class T>
struct Codec<std::shared_ptr<const T>> {
    static void put(Writer& out, const std::shared_ptr<const T>& value) {
        wire::put(out, value != nullptr);
        if (value) {
            wire::put(out, *value);
        }
    }
    static std::shared_ptr<const T> take(Reader& in) {
        if (!wire::take<bool>(in)) {
            return nullptr;
        }
        in.reserve(sizeof(T));
        return std::make_shared<const T>(wire::take<T>(in));
    }
};

template <class Items>
void putItems(Writer& out, const Items& items) {
    out.number(items.size());
    for (const auto& item : items) {
        put(out, item);
    }
}

template <class T>
struct Codec<std::vector<T>> {
    static void put(Writer& out, const std::vector<T>& items) { putItems(out, items); }
    static std::vector<T> take(Reader& in) {
        const std::uint64_t count = in.number();
        require(count <= in.bytes.size());
        in.reserve(count * sizeof(T));
        std::vector<T> items;
        items.reserve(count);
        while (items.size() < count) {
            items.push_back(wire::take<T>(in));
        }
        return items;
    }
};

template <class A, class B>
struct Codec<std::pair<A, B>> {
    static void put(Writer& out, const std::pair<A, B>& pair) {
        wire::put(out, pair.first);
        wire::put(out, pair.second);
    }
    static std::pair<A, B> take(Reader& in) { return {wire::take<std::remove_const_t<A>>(in), wire::take<B>(in)}; }
};

template <class T>
struct Codec<std::array<T, 2>> {
    static void put(Writer& out, const std::array<T, 2>& both) { wire::put(out, std::pair(both[0], both[1])); }
    static std::array<T, 2> take(Reader& in) { return {wire::take<T>(in), wire::take<T>(in)}; }
};

template <class Key, class T>
struct Codec<std::map<Key, T>> {
    static void put(Writer& out, const std::map<Key, T>& items) { putItems(out, items); }
    static std::map<Key, T> take(Reader& in) {
        const auto items = wire::take<std::vector<std::pair<Key, T>>>(in);
        return {items.begin(), items.end()};
    }
};

template <class... Kinds>
struct Codec<std::variant<Kinds...>> {
    using Variant = std::variant<Kinds...>;

    static void put(Writer& out, const Variant& value) {
        out.number(value.index());
        std::visit([&](const auto& held) { wire::put(out, held); }, value);
    }
    static Variant take(Reader& in) {
        constexpr std::array takers{+[](Reader& from) { return Variant(wire::take<Kinds>(from)); }...};
        const std::uint64_t index = in.number();
        require(index < takers.size());
        return takers[index](in);
    }
};

/// A struct's fields, in their order on the wire.
template <class T>
struct Fields;

/// What a struct starts from.
template <class T>
T blank() {
    return T{};
}

/// Throws Malformed unless the parts of a value fit together, as whoever uses it expects.
template <class T>
void check(const T& /*value*/) {}

template <class T>
requires requires(T value) {
    Fields<T>::of(value);
}
struct Codec<T> {
    static void put(Writer& out, const T& value) {
        const std::size_t start = out.bytes.size();
        std::apply([&](const auto&... fields) { (wire::put(out, fields), ...); }, Fields<T>::of(value));
        Writer length{out.identities};
        length.number(out.bytes.size() - start);
        out.bytes.insert(start, length.bytes);
    }
    static T take(Reader& in) {
        const std::string_view own = in.take(in.number());
        const std::string_view rest = std::exchange(in.bytes, own);
        T value = blank<T>();
        const auto takeField = [&]<class Field>(Field& field) {
            if (!in.bytes.empty()) {
                field = wire::take<Field>(in);
            }
        };
        std::apply([&](auto&... fields) { (takeField(fields), ...); }, Fields<T>::of(value));
        in.bytes = rest;
        check(value);
        return value;
    }
};

} // namespace warptally::wire

// GGUF of version 2 and 3: metadata, a table of tensors, and then their blocks.
#include "engine/core/wording.h"
#include "engine/formats/arrays/stored_arrays.h"
#include "engine/formats/format.h"
#include "engine/formats/gguf/ggml_types.h"

#include <bit>

namespace warptally {
namespace {

constexpr std::string_view gguf = "GGUF";

class GgufHeader {
public:
    GgufHeader(const InputFile& file, const std::stop_token& stop) : m_file(file), m_cursor(file, gguf, 4, stop) {}

    Container read() {
        const std::string versionBytes = m_cursor.take(4);
        m_bigEndian = versionBytes[0] == 0;
        const std::uint64_t version = m_bigEndian ? bigAt(versionBytes, 0, 4) : littleAt(versionBytes, 0, 4);
        if (version != 2 && version != 3) {
            refuseFeature(m_file, gguf, "the version " + std::to_string(version));
        }
        const std::uint64_t tensors = number(8);
        require(tensors <= 1 << 18, "it is past the limit of 262,144 tensors");
        for (std::uint64_t left = number(8); left != 0; --left) {
            readKeyValue();
        }
        require(std::has_single_bit(m_alignment), "its alignment is not a power of two");
        std::vector<StoredArray> arrays;
        while (arrays.size() < tensors) {
            arrays.push_back(readTensor());
        }
        const std::uint64_t start = roundUp(m_cursor.position(), m_alignment);
        requireBytes(m_file, gguf, arrays.empty() ? 0 : start, m_dataBytes);
        for (StoredArray& array : arrays) {
            array.offset += start;
        }
        Container container = containerOfArrays(m_file, gguf, "gguf", std::move(arrays));
        if (m_splits > 1) {
            container.notices.emplace_back("This model is split into " + counted(m_splits, "file") +
                                           ". Only the tensors of this one are listed.");
        }
        return container;
    }

private:
    enum ValueType { String = 8, Array = 9 };

    void require(bool holds, const std::string& cause) const {
        if (!holds) {
            refuseDamaged(m_file, gguf, cause);
        }
    }

    std::uint64_t number(unsigned bytes) { return m_bigEndian ? m_cursor.big(bytes) : m_cursor.little(bytes); }

    std::string name() {
        const std::uint64_t length = number(8);
        require(length <= 65535, "a name is too long");
        return m_cursor.take(length);
    }

    /// Zero for strings and arrays.
    unsigned bytesOfValue(std::uint64_t type) const {
        constexpr std::array<unsigned, 13> sizes{1, 1, 2, 2, 4, 4, 4, 1, 0, 0, 8, 8, 8};
        require(type < sizes.size(), "its metadata has an unknown type");
        return sizes.at(type);
    }

    void skipValues(std::uint64_t type, std::uint64_t count, unsigned depth) {
        require(depth < 16, "its metadata is nested too deeply");
        m_cursor.skip(cappedProduct(count, bytesOfValue(type)));
        for (; count != 0 && type == String; --count) {
            m_cursor.skip(number(8));
        }
        for (; count != 0 && type == Array; --count) {
            const std::uint64_t inner = number(4);
            skipValues(inner, number(8), depth + 1);
        }
    }

    void readKeyValue() {
        const std::string key = name();
        const std::uint64_t type = number(4);
        if (key == "general.alignment" || key == "split.count") {
            require(bytesOfValue(type) != 0, key + " is not a number");
            (key == "split.count" ? m_splits : m_alignment) = number(bytesOfValue(type));
        } else {
            skipValues(type, 1, 0);
        }
    }

    StoredArray readTensor() {
        StoredArray array{.entry = {.name = name(), .layout = Layout::RowMajor}, .bigEndian = m_bigEndian};
        Entry& entry = array.entry;
        const std::uint64_t axes = number(4);
        require(axes <= 8, "a tensor has too many axes");
        while (entry.axes.size() < axes) { // The fastest comes first.
            entry.axes.insert(entry.axes.begin(), {number(8)});
        }
        const std::uint64_t typeNumber = number(4);
        const GgmlType* const type = ggmlType(typeNumber);
        array.offset = number(8);
        entry.type = type != nullptr ? std::string(type->name) : "number " + std::to_string(typeNumber);
        entry.countable =
            type != nullptr && (type->code.samples == 1 || (type->code.decode != nullptr && !m_bigEndian));
        std::uint64_t bytes = 0;
        if (type != nullptr) {
            if (type->code.samples == 1) {
                array.setType(type->code.type);
            } else {
                array.code = &type->code;
            }
            require((entry.axes.empty() ? 1 : entry.axes.back().length) % type->code.samples == 0,
                    "the rows of '" + entry.name + "' are not whole blocks");
            bytes = array.storage().spannedBytes();
        }
        requireBytes(m_file, gguf, array.offset, bytes);
        m_dataBytes = std::max(m_dataBytes, array.offset + bytes);
        return array;
    }

    const InputFile& m_file;
    ByteCursor m_cursor;
    bool m_bigEndian = false;
    std::uint64_t m_alignment = 32;
    std::uint64_t m_splits = 1;
    std::uint64_t m_dataBytes = 0;
};

Container openGguf(const InputFile& file, const FileSource& /*source*/, const std::stop_token& stop) {
    return GgufHeader(file, stop).read();
}

} // namespace

Format ggufFormat() {
    return {.name = gguf,
            .content = Content::Array,
            .open = openGguf,
            .suffixes = {".gguf"},
            .mimeTypes = {"application/x-gguf"},
            .signatures = {gguf},
            .yieldsToRawOptions = true};
}

} // namespace warptally

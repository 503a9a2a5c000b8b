// One NumPy array, counted in the order in which it is stored.
#include "engine/formats/arrays/npy.h"

#include "engine/dataset/stored_samples.h"
#include "engine/dataset/type_names.h"
#include "engine/formats/format.h"
#include "engine/formats/leftover.h"

#include <charconv>
#include <set>

namespace warptally {
namespace {

/// Reads the Python dictionary that NumPy writes. Nothing in it is evaluated.
class NpyDictionary {
public:
    NpyDictionary(const InputFile& file, std::string_view text) : m_file(file), m_rest(text) {}

    void readInto(NpyHeader& header) {
        std::set<std::string_view> keys;
        require(accept("{"));
        while (!accept("}")) {
            const std::string_view key = quoted();
            require(accept(":") && keys.insert(key).second);
            if (key == "descr") {
                readType(header);
            } else if (key == "fortran_order") {
                header.entry.layout = accept("True") ? Layout::ColumnMajor : Layout::RowMajor;
                require(header.entry.layout == Layout::ColumnMajor || accept("False"));
            } else {
                require(key == "shape");
                readShape(header.entry.axes);
            }
            require(accept(",") || m_rest.starts_with('}'));
        }
        require(keys.size() == 3);
    }

private:
    void require(bool holds) const {
        if (!holds) {
            refuseDamaged(m_file, "NumPy", "its header does not give a type, an order and a shape");
        }
    }

    void skipSpace() { m_rest.remove_prefix(std::min(m_rest.find_first_not_of(" \t\r\n"), m_rest.size())); }

    bool accept(std::string_view word) {
        skipSpace();
        const bool found = m_rest.starts_with(word);
        m_rest.remove_prefix(found ? word.size() : 0);
        return found;
    }

    std::string_view quoted() {
        const char quote = accept("'") ? '\'' : '"';
        require(quote == '\'' || accept("\""));
        const std::size_t end = m_rest.find(quote);
        require(end != std::string_view::npos);
        const std::string_view text = m_rest.substr(0, end);
        m_rest.remove_prefix(end + 1);
        return text;
    }

    void skipList() {
        for (std::size_t depth = 1; depth != 0;) {
            require(!m_rest.empty());
            if (m_rest[0] == '\'' || m_rest[0] == '"') {
                quoted();
                continue;
            }
            depth = m_rest[0] == '[' ? depth + 1 : m_rest[0] == ']' ? depth - 1 : depth;
            m_rest.remove_prefix(1);
        }
    }

    void readType(NpyHeader& header) {
        header.entry.countable = false;
        if (accept("[")) {
            skipList();
            header.entry.type = "record";
            return;
        }
        const std::string_view whole = quoted();
        header.bigEndian = whole.starts_with('>');
        const std::string_view code = whole.substr(whole.find_first_of("<>|=") == 0 ? 1 : 0);
        header.isUntyped = code == "V2";
        if (const std::optional<SampleType> type = header.isUntyped ? SampleType::BF16 : typeOfNumpyCode(code)) {
            header.type = *type;
            header.entry.type = nameOf(*type);
            header.entry.countable = true;
            return;
        }
        header.entry.type = (code.starts_with('c') ? "complex '" : "'") + std::string(whole.substr(0, 32)) + "'";
    }

    void readShape(Axes& axes) {
        require(accept("("));
        while (!accept(")")) {
            const auto [end, error] =
                std::from_chars(m_rest.data(), m_rest.data() + m_rest.size(), axes.emplace_back().length);
            require(error == std::errc{});
            m_rest.remove_prefix(static_cast<std::size_t>(end - m_rest.data()));
            accept("L"); // Python 2 marks long integers.
            require(accept(",") || m_rest.starts_with(')'));
        }
    }

    const InputFile& m_file;
    std::string_view m_rest;
};

Container openNpy(const InputFile& input, const FileSource& /*source*/, const std::stop_token& /*stop*/) {
    const SharedFile file = share(input);
    std::uint64_t position = 0;
    const NpyHeader header = readNpyHeader(*file, [&](std::uint64_t count) {
        position += count;
        return bytesAt(*file, position - count, count);
    });
    if (!header.entry.countable) {
        refuseFeature(*file, "NumPy", "the type " + header.entry.type);
    }
    requireBytes(*file, "NumPy", header.bytes, header.dataBytes());
    Container container{
        {header.entry}, [file, header](std::size_t, std::uint64_t) {
            return openStored(header.infoFor(file->path(), "npy"), file, {header.bytes, header.bigEndian});
        }};
    if (const std::uint64_t leftover = file->size() - header.bytes - header.dataBytes(); leftover != 0) {
        container.notices.emplace_back(leftoverNotice("the array", leftover));
    }
    return container;
}

} // namespace

DatasetInfo NpyHeader::infoFor(const std::string& path, const std::string& format) const {
    DatasetInfo info = arrayInfo(path, format, type, entry);
    if (isUntyped) {
        info.notices.emplace_back("This array has two bytes of no type for each sample (V2). That is how NumPy saves "
                                  "bf16, so it is read as that.");
    }
    return info;
}

NpyHeader readNpyHeader(const InputFile& file, const std::function<std::string(std::uint64_t)>& take) {
    NpyHeader header;
    const auto takeAll = [&](std::uint64_t count) {
        std::string bytes = take(count);
        if (bytes.size() != count) {
            refuseCutShort(file, "NumPy");
        }
        header.bytes += count;
        return bytes;
    };
    const std::string start = takeAll(8);
    const std::uint64_t version = littleAt(start, 6, 1);
    if (!start.starts_with("\x93NUMPY") || version < 1 || version > 3) {
        refuseDamaged(file, "NumPy", "an array does not begin as one of version 1, 2 or 3 does");
    }
    const std::uint64_t length = littleAt(takeAll(version == 1 ? 2 : 4), 0, 4);
    if (length > 1 << 20) {
        refuseFeature(file, "NumPy", "a header of more than 1 MiB");
    }
    const std::string text = takeAll(length);
    NpyDictionary(file, text).readInto(header);
    return header;
}

Format npyFormat() {
    return {"NumPy", Content::Array, openNpy, {".npy"}, {"application/x-npy"}, {"\x93NUMPY"}};
}

} // namespace warptally

// Writes checkpoints, volumes and archives byte by byte, after each format's specification.
#pragma once

#include "tests/support/opening.h"

#include <zip.h>
#include <zlib.h>

#include <bit>

namespace warptally::tests {

inline std::string gzipped(const std::string& content) {
    const std::string path = fileWith("packed", "").path;
    gzFile out = gzopen(path.c_str(), "wb");
    gzwrite(out, content.data(), static_cast<unsigned>(content.size()));
    gzclose(out);
    return textOf(path);
}

inline std::string zipped(const std::vector<std::pair<std::string, std::string>>& members, bool deflated = false) {
    const std::string path = fileWith("zipped", "").path;
    zip_t* const zip = zip_open(path.c_str(), ZIP_TRUNCATE, nullptr);
    for (const auto& [name, content] : members) {
        const zip_int64_t index =
            zip_file_add(zip, name.c_str(), zip_source_buffer(zip, content.data(), content.size(), 0), 0);
        zip_set_file_compression(zip, static_cast<zip_uint64_t>(index), deflated ? ZIP_CM_DEFLATE : ZIP_CM_STORE, 0);
    }
    zip_close(zip);
    return textOf(path);
}

inline std::string packedFloat(float value, bool bigEndian = false) {
    return packed({std::bit_cast<std::int32_t>(value)}, 4, bigEndian);
}

inline std::string pickledText(const std::string& text) {
    return "X" + packed({std::ssize(text)}, 4) + text;
}

/// A view of the storage "0". `ownType` is for a type that has no class of storage.
inline std::string pickledTensor(const std::string& storage, int offset, const std::vector<int>& shape,
                                 const std::vector<int>& strides, const std::string& ownType = {}) {
    const auto tuple = [](const std::vector<int>& numbers) {
        std::string all = "(";
        for (const int number : numbers) {
            all += "J" + packed({number}, 4);
        }
        return all + "t";
    };
    return "ctorch._utils\n_rebuild_tensor_v" + std::string(ownType.empty() ? "2" : "3") + "\n((" +
           pickledText("storage") + "ctorch\n" + storage + "Storage\n" + pickledText("0") + pickledText("cpu") +
           "K\1tQJ" + packed({offset}, 4) + tuple(shape) + tuple(strides) + "\x89}" +
           (ownType.empty() ? "" : "ctorch\n" + ownType + "\n") + "tR";
}

inline std::string checkpoint(const std::string& pickled, const std::string& storage) {
    return zipped({{"model/data.pkl", "\x80\2" + pickled + "."}, {"model/data/0", storage}});
}

/// One tensor, "w", after a list of strings. `shape` has the fastest axis first.
inline std::string ggufWith(int type, const std::vector<int>& shape, const std::string& data) {
    std::string header = "GGUF" + packed({3}, 4) + packed({1, 1, 1}, 8) + "k" + packed({9, 8}, 4) + packed({2, 1}, 8) +
                         "a" + packed({0, 1}, 8) + "w" + packed({std::ssize(shape)}, 4);
    for (const int length : shape) {
        header += packed({length}, 8);
    }
    header += packed({type}, 4) + packed({0}, 8);
    header.resize(roundUp(header.size(), 32));
    return header + data;
}

inline std::string niftiWith(bool bigEndian, int type, const std::array<int, 3>& sides, const std::string& data,
                             float slope = 0, float intercept = 0) {
    std::string header(352, '\0');
    header.replace(0, 4, packed({348}, 4, bigEndian));
    header.replace(40, 8, packed({3, sides[0], sides[1], sides[2]}, 2, bigEndian));
    header.replace(70, 2, packed({type}, 2, bigEndian));
    header.replace(108, 12,
                   packedFloat(352, bigEndian) + packedFloat(slope, bigEndian) + packedFloat(intercept, bigEndian));
    return header.replace(344, 3, "n+1") + data;
}

inline std::string mrcWith(bool bigEndian, int mode, const std::array<int, 3>& sides, const std::string& data) {
    std::string header(1024 + 8, '\0');
    header.replace(0, 16, packed({sides[0], sides[1], sides[2], mode}, 4, bigEndian));
    header.replace(64, 12, packed({1, 2, 3}, 4, bigEndian));
    header.replace(92, 4, packed({8}, 4, bigEndian));
    return header.replace(208, 4, "MAP ") + data;
}

/// Records of 12 bytes: `short tas(time, x = 3)`, with a scale of 0.5 and a fill value of -1, and then `int
/// time(time)`.
inline std::string netcdfWith(int version, int records, const std::string& data) {
    const auto counts = [&](std::initializer_list<std::int64_t> values) {
        return packed(values, version == 5 ? 8 : 4, true);
    };
    const auto word = [](int value) { return packed({value}, 4, true); };
    const auto name = [&](const std::string& text) {
        return counts({std::ssize(text)}) + text + std::string(-text.size() % 4, '\0');
    };
    const auto place = [&](int offset) { return packed({offset}, version == 1 ? 4 : 8, true); };
    const std::string none = word(0) + counts({0});
    constexpr int start = 400;
    std::string header = "CDF" + packed({version}, 1) + counts({records}) + word(10) + counts({2}) + name("time") +
                         counts({0}) + name("x") + counts({3}) + none + word(11) + counts({2}) + name("tas") +
                         counts({2, 0, 1}) + word(12) + counts({2}) + name("scale_factor") + word(5) + counts({1}) +
                         packedFloat(0.5F, true) + name("_FillValue") + word(3) + counts({1}) +
                         packed({-1, 0}, 2, true) + word(3) + counts({8}) + place(start) + name("time") +
                         counts({1, 0}) + none + word(4) + counts({4}) + place(start + 8);
    header.resize(start);
    return header + data;
}

inline FileSource entryOf(FileSource file, const std::string& name) {
    file.selection.entry = name;
    return file;
}

} // namespace warptally::tests

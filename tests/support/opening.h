// Short ways to write a file, open it, and look at what it gives.
#pragma once

#include "engine/core/errors.h"
#include "engine/run/source.h"
#include "tests/support/files.h"
#include "tests/support/suite.h"

#include <cmath>

namespace warptally::tests {

using Numbers = std::vector<double>;

/// Each value as `size` bytes.
inline std::string packed(std::initializer_list<std::int64_t> values, unsigned size, bool bigEndian = false) {
    std::string bytes;
    for (const std::int64_t value : values) {
        for (unsigned i = 0; i < size; ++i) {
            bytes += static_cast<char>(value >> 8 * (bigEndian ? size - 1 - i : i));
        }
    }
    return bytes;
}

/// `options`, with the path of a new file that has this content.
inline FileSource fileWith(const std::string& name, const std::string& content, FileSource options = {}) {
    static const Folder folder;
    options.path = folder.writeText(name, content);
    return options;
}

inline std::string npy(const std::string& type, const std::string& shape, const std::string& data,
                       bool fortran = false) {
    const std::string header = "{'descr': '" + type + "', 'fortran_order': " + (fortran ? "True" : "False") +
                               ", 'shape': (" + shape + "), }\n";
    return "\x93NUMPY" + packed({1, std::ssize(header)}, 2) + header + data;
}

/// 2 × 3 × 4 × 5 u16 samples, of which [1, 0, 2, 1] is 1021.
inline std::string indexArray(bool fortran) {
    std::string data;
    for (int i = 0; i < 120; ++i) {
        data += packed({fortran ? i % 2 * 1000 + i / 2 % 3 * 100 + i / 6 % 4 * 10 + i / 24
                                : i / 60 * 1000 + i / 20 % 3 * 100 + i / 5 % 4 * 10 + i % 5},
                       2);
    }
    return npy("<u2", "2, 3, 4, 5", data, fortran);
}

inline std::string textOf(const std::string& path) {
    const Bytes bytes = contentOf(path);
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// Interleaved. NaN is given as -999, so that lists compare.
inline Numbers numbersOf(const FileSource& source) {
    const auto dataset = openSource(source);
    const Bytes bytes = readAll(*dataset);
    Numbers numbers;
    for (std::size_t at = 0; at < bytes.size(); at += bytesOf(dataset->info().type)) {
        const auto value = static_cast<double>(valueAt(dataset->info().type, &bytes[at]));
        numbers.push_back(std::isnan(value) ? -999 : value);
    }
    return numbers;
}

template <class Exception = DecodeError>
QString refusalOf(const FileSource& source) {
    return messageOf<Exception>([&] { numbersOf(source); });
}

inline QString joined(const std::vector<Diagnostic>& notices) {
    QString all;
    for (const Diagnostic& notice : notices) {
        all += QString::fromStdString(notice.text);
    }
    return all;
}

inline std::vector<std::string> entryNames(const DatasetInfo& info) {
    std::vector<std::string> names(info.entries.size());
    std::ranges::transform(info.entries, names.begin(), &Entry::name);
    return names;
}

/// What opening and reading it throws; a notice with no text where nothing does.
inline Diagnostic failureOf(const FileSource& source) {
    return attempt([&] { numbersOf(source); }).value_or(Diagnostic(""));
}

inline QString noticesOf(const FileSource& source) {
    return joined(openSource(source)->info().notices);
}

} // namespace warptally::tests

#define VERIFY_NUMBERS(source, ...) QCOMPARE(numbersOf(source), (Numbers{__VA_ARGS__}))

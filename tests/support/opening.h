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
    options.path = folder.write(name, bytesFrom(std::vector<char>(content.begin(), content.end())));
    return options;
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

inline QString noticesOf(const FileSource& source) {
    const auto dataset = openSource(source);
    QString all;
    for (const auto& notices : {dataset->info().partNotices, dataset->info().notices}) {
        for (const std::string& notice : notices) {
            all += QString::fromStdString(notice);
        }
    }
    return all;
}

} // namespace warptally::tests

#define VERIFY_NUMBERS(source, ...) QCOMPARE(numbersOf(source), (Numbers{__VA_ARGS__}))

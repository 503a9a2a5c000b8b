#pragma once

#include "engine/core/errors.h"
#include "engine/core/wording.h"

#include <QFileInfo>

namespace warptally {

/// All of a file or a resource. Throws FileError; past `mostBytes`, its message calls the file `what`.
inline QByteArray readSmallFile(const QString& path, qint64 mostBytes, const std::string& what) {
    QFile file(path);
    if (!QFileInfo(path).isFile() || !file.open(QIODevice::ReadOnly)) {
        throw FileError(path.toStdString(), "it cannot be read. Check that it is a file, and its permissions.");
    }
    if (file.size() > mostBytes) {
        throw FileError(path.toStdString(), "it is past the limit of " + byteSize(mostBytes) + " for " + what + ".");
    }
    return file.readAll();
}

} // namespace warptally

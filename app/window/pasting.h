#pragma once

#include <QTemporaryDir>

#include <optional>

namespace warptally {

/// Makes files of pictures on the clipboard. They last as long as it does.
class PastedFiles {
public:
    /// The file that the clipboard names, or a new one with its picture. Throws Error where it has neither.
    QString take();
    bool contains(const QString& path) const { return m_folder && path.startsWith(m_folder->path()); }

private:
    std::optional<QTemporaryDir> m_folder;
    int m_count = 0;
};

} // namespace warptally

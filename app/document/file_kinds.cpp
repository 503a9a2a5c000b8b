#include "app/document/file_kinds.h"

#include <QDir>
#include <QRegularExpression>

#include <array>

namespace warptally {
namespace {

struct FileKind {
    const char* name;
    const char* suffixes;
};

constexpr std::array fileKinds{
    FileKind{"Pictures", "png jpg jpeg tif tiff webp gif bmp pbm pgm ppm pnm pam pfm exr fit fits fts fz fits.gz"},
    FileKind{"Tensors", "npy npz safetensors"}, FileKind{"Sound", "wav w64 flac aif aiff aifc"},
    FileKind{"Tables", "csv tsv tab txt"}, FileKind{"Saved results", "json"}};

/// The index of its kind, or -1.
int kindOf(const QString& name) {
    static const QHash<QString, int> bySuffix = [] {
        QHash<QString, int> kinds;
        for (int kind = 0; kind < std::ssize(fileKinds); ++kind) {
            for (const QString& suffix : QString(fileKinds.at(kind).suffixes).split(' ')) {
                kinds[suffix] = kind;
            }
        }
        return kinds;
    }();
    const QString lower = name.toLower();
    return bySuffix.value(lower.section('.', -2), bySuffix.value(lower.section('.', -1), -1));
}

} // namespace

/// QCollator ignores its numeric mode in the C locale, so numbers are padded instead.
QString sortKey(const QString& name) {
    static const QRegularExpression parts(R"((\d+)|\D+)");
    QString key;
    for (const QRegularExpressionMatch& part : parts.globalMatch(name)) {
        key += part.capturedLength(1) != 0 ? part.captured().rightJustified(24, '0') : part.captured().toCaseFolded();
    }
    return key + QChar() + name;
}

QString openFilters() {
    QString filters = "All files (*)";
    for (const FileKind& kind : fileKinds) {
        filters += QString(";;%1 (*.%2)").arg(kind.name, QString(kind.suffixes).replace(" ", " *."));
    }
    return filters;
}

QString neighbourOf(const QString& path, int by) {
    const QFileInfo file(path);
    const QString here = sortKey(file.fileName());
    const auto isBefore = [by](const QString& a, const QString& b) { return by > 0 ? a < b : b < a; };
    QString nearest;
    QString nearestKey;
    for (const QString& name : file.dir().entryList(QDir::Files, QDir::Unsorted)) {
        if (const QString key = sortKey(name); kindOf(name) == kindOf(file.fileName()) && isBefore(here, key) &&
                                               (nearest.isEmpty() || isBefore(key, nearestKey))) {
            nearest = name;
            nearestKey = key;
        }
    }
    return nearest.isEmpty() ? nearest : file.dir().filePath(nearest);
}

} // namespace warptally

#include "app/document/file_kinds.h"

#include "engine/core/wording.h"
#include "engine/formats/formats.h"

#include <QDir>

#include <array>

namespace warptally {
namespace {

/// By Content, whose last is that of no format.
constexpr std::array kindNames{"Pictures", "Arrays, volumes and tensors", "Sound", "Tables"};

int kindOf(const QString& name) {
    const Format* const format = formatSuggestedBy(name.toStdString());
    return format != nullptr                             ? static_cast<int>(format->content)
           : name.endsWith(".json", Qt::CaseInsensitive) ? -1
                                                         : -2;
}

} // namespace

/// QCollator ignores its numeric mode in the C locale.
QString sortKey(const QString& name) {
    return QString::fromStdString(naturalKey(name.toCaseFolded().toStdString())) + name;
}

QString openFilters() {
    std::array<QStringList, kindNames.size()> patterns;
    for (const Format& format : allFormats()) {
        for (const auto& suffixes : {format.suffixes, format.sharedSuffixes}) {
            for (const std::string_view suffix : suffixes) {
                const QString pattern = "*" + QString::fromUtf8(suffix.data(), std::ssize(suffix));
                patterns.at(static_cast<std::size_t>(format.content)) << pattern << pattern + ".gz" << pattern + ".zst";
            }
        }
    }
    QString filters = "All files (*)";
    for (std::size_t kind = 0; kind < kindNames.size(); ++kind) {
        filters += QString(";;%1 (%2)").arg(kindNames.at(kind), patterns.at(kind).join(' '));
    }
    return filters + ";;Saved results (*.json)";
}

QString neighbourOf(const QString& path, int by) {
    const QFileInfo file(path);
    const int kind = kindOf(file.fileName());
    const QString here = sortKey(file.fileName());
    const auto isBefore = [by](const QString& a, const QString& b) { return by > 0 ? a < b : b < a; };
    QString nearest;
    QString nearestKey;
    for (const QString& name : file.dir().entryList(QDir::Files, QDir::Unsorted)) {
        if (const QString key = sortKey(name);
            kindOf(name) == kind && isBefore(here, key) && (nearest.isEmpty() || isBefore(key, nearestKey))) {
            nearest = name;
            nearestKey = key;
        }
    }
    return nearest.isEmpty() ? nearest : file.dir().filePath(nearest);
}

} // namespace warptally

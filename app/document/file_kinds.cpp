#include "app/document/file_kinds.h"

#include "engine/core/wording.h"
#include "engine/formats/formats.h"

#include <QStringList>

#include <array>

namespace warptally {
namespace {

/// In the order of Content. Its last value, Bytes, belongs to no format.
constexpr std::array kindNames{"Pictures", "Arrays, volumes and tensors", "Sound", "Tables"};

int kindOf(const std::string& name) {
    const Format* const format = formatSuggestedBy(name);
    return format != nullptr ? static_cast<int>(format->content) : lowerCase(name).ends_with(".json") ? -1 : -2;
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

std::string neighbourOf(const std::string& path, const FolderContent& folder, int by) {
    const std::string own = std::filesystem::path(path).filename();
    const int kind = kindOf(own);
    const auto keyOf = [](const std::string& name) { return sortKey(QString::fromStdString(name)); };
    const auto isBefore = [by](const QString& a, const QString& b) { return by > 0 ? a < b : b < a; };
    std::string nearest;
    QString nearestKey;
    for (const QString here = keyOf(own); const FolderContent::Item& item : folder.items) {
        if (const QString key = keyOf(item.name); !item.isFolder && kindOf(item.name) == kind && isBefore(here, key) &&
                                                  (nearest.empty() || isBefore(key, nearestKey))) {
            nearest = item.name;
            nearestKey = key;
        }
    }
    return nearest.empty() ? nearest : std::filesystem::path(path).replace_filename(nearest).string();
}

} // namespace warptally

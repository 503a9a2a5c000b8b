#include "app/window/preferences.h"

#include <QFileInfo>

namespace warptally {

Preferences::Preferences(bool remembered) {
    if (remembered) {
        m_settings.emplace(QSettings::IniFormat, QSettings::UserScope, "warptally", "warptally");
    }
}

void Preferences::setValue(const QString& key, const QVariant& value) {
    if (m_settings) {
        m_settings->setValue(key, value);
    }
}

void Preferences::addRecentFile(const QString& path) {
    constexpr int most = 12;
    const QString absolute = QFileInfo(path).absoluteFilePath();
    QStringList files = recentFiles();
    files.removeAll(absolute);
    files.prepend(absolute);
    setValue("recentFiles", files.mid(0, most));
}

std::optional<bool> Preferences::dark() const {
    const QString name = value("theme").toString();
    return name == "dark" || name == "light" ? std::optional(name == "dark") : std::nullopt;
}

void Preferences::setDark(std::optional<bool> dark) {
    const char* const chosen = dark.value_or(false) ? "dark" : "light";
    setValue("theme", dark ? chosen : "system");
}

} // namespace warptally

#include "app/window/preferences.h"

#include <QFileInfo>

namespace warptally {

Preferences::Preferences(bool remembered) {
    if (remembered) {
        m_settings.emplace(QSettings::IniFormat, QSettings::UserScope, "warptally", "warptally");
        m_settings->allKeys(); // Sections are parsed only when they are asked for.
        if (m_settings->status() == QSettings::FormatError) {
            resetDamaged();
        }
    }
}

void Preferences::resetDamaged() {
    if (!m_settings) {
        return;
    }
    const QString kept = m_settings->fileName() + ".damaged";
    QFile::remove(kept);
    const bool isKept = QFile::copy(m_settings->fileName(), kept);
    QFile::remove(m_settings->fileName());
    m_settings->clear();
    m_settings->sync();
    m_notice = "The settings were damaged, and have been reset." + (isKept ? " The old file is " + kept : "");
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

KernelDraft::State Preferences::kernel() const {
    return {value("kernel/path").toString(),
            value("kernel/unsaved").toBool() ? std::optional(value("kernel/text").toString()) : std::nullopt};
}

void Preferences::setKernel(const KernelDraft::State& state) {
    setValue("kernel/path", state.path);
    setValue("kernel/unsaved", state.unsavedText.has_value());
    setValue("kernel/text", state.unsavedText.value_or(""));
    if (m_settings) {
        m_settings->sync();
    }
}

Course::State Preferences::course() const {
    Course::State state{value("course/folder").toString(), {}, value("course/solved").toStringList(), {}};
    for (const QString& entry : value("answers").toStringList()) {
        bool isNumber = false;
        if (const int choice = entry.section(':', 1).toInt(&isNumber); isNumber) {
            state.answers[entry.section(':', 0, 0)] = choice;
        }
    }
    for (const QString& entry : value("course/edits").toStringList()) {
        state.edits[entry.section(':', 0, 0)] = entry.section(':', 1);
    }
    return state;
}

void Preferences::setCourse(const Course::State& state) {
    const auto entriesOf = [](const auto& map) {
        QStringList entries;
        for (auto entry = map.begin(); entry != map.end(); ++entry) {
            entries += entry.key() + ':' + QVariant(entry.value()).toString();
        }
        return entries;
    };
    setValue("answers", entriesOf(state.answers));
    setValue("course/folder", state.folder);
    setValue("course/solved", state.solved);
    setValue("course/edits", entriesOf(state.edits));
    if (m_settings) {
        m_settings->sync();
    }
}

} // namespace warptally

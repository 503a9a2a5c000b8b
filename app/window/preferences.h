#pragma once

#include "app/document/course.h"
#include "app/document/kernel_draft.h"

#include <QSettings>

#include <optional>

namespace warptally {

/// What is remembered from one start to the next.
class Preferences {
public:
    /// A screenshot must neither depend on the user's settings nor change them.
    explicit Preferences(bool remembered);

    /// Where the file was damaged, what was done about it.
    const QString& notice() const { return m_notice; }
    /// Sets the file aside, and starts afresh.
    void resetDamaged();

    QStringList recentFiles() const { return value("recentFiles").toStringList(); }
    void addRecentFile(const QString& path);

    /// With no value, the theme is the system's.
    std::optional<bool> dark() const;
    void setDark(std::optional<bool> dark);

    QByteArray layout(const QString& part) const { return value("layout/" + part).toByteArray(); }
    void setLayout(const QString& part, const QByteArray& state) { setValue("layout/" + part, state); }

    Course::State course() const;
    /// It is on disk on return.
    void setCourse(const Course::State& state);

    KernelDraft::State kernel() const;
    /// It is on disk on return.
    void setKernel(const KernelDraft::State& state);

private:
    QVariant value(const QString& key) const { return m_settings ? m_settings->value(key) : QVariant(); }
    void setValue(const QString& key, const QVariant& value);

    std::optional<QSettings> m_settings;
    QString m_notice;
};

} // namespace warptally

// Text on its way between the engine and the widgets.
#pragma once

#include "engine/core/diagnostic.h"

#include <QStringList>

namespace warptally {

inline QString qt(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

/// An error or a notice, after the name of the field that it is about.
QString inWindowTerms(const Diagnostic& diagnostic);

/// A tooltip that shows `text` as it is. Qt would otherwise take markup in it for markup.
QString plainToolTip(const QString& text);

QString capitalized(const QString& text);

/// The parts that are not empty, on one line with a dot between them.
QString joinedByDots(QStringList parts);

/// Takes the commas out of typed numbers: "-9,999" gives "-9999". "0,255" is no such number, and stays a list.
QString withoutDigitGroups(QString text);

} // namespace warptally

#pragma once

#include "engine/dataset/channel.h"

#include <QScopedValueRollback>
#include <QWidget>

#include <functional>
#include <optional>

namespace warptally {

struct Theme {
    bool dark = false;
    QColor window;
    QColor card;
    QColor field;
    QColor border;
    QColor grid;
    QColor text;
    QColor muted;
    QColor accent;
    QColor selected;
    QColor good;
    QColor warning;
    QColor bad;
    QColor mark; ///< Of selected values and their pixels. Few pictures have this colour.

    /// Red leans to orange and green to blue, so that readers who confuse the two can tell them apart.
    QColor channelColor(const Channels& channels, unsigned channel) const;
    /// For a series of other data: the first colour that is unlike those `taken`.
    QColor seriesColor(const QString& name, const QList<QColor>& taken) const;
};

/// What a channel adds to a composite picture.
QColor lightOf(const Channels& channels, unsigned channel);
/// Gives this colour to each channel or series of this name, until the program ends.
void pickColor(const QString& name, const QColor& color);

const Theme& theme();

/// For code, bytes and lines of a file.
QString codeFamily();
/// In the weight that titles have.
QFont boldOf(QFont font);

/// Makes `theme()` the light one while the result lives, for painting something that goes on paper.
[[nodiscard]] QScopedValueRollback<Theme> useLightTheme();

/// With nothing, light or dark as the system's palette was when the program started.
void applyTheme(std::optional<bool> dark);

/// For a widget that keeps colours of the theme: calls `restyle` whenever they may have changed.
void onThemeChange(QWidget* widget, std::function<void()> restyle);

} // namespace warptally

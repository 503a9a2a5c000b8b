#include "app/widgets/theme.h"

#include <QApplication>
#include <QFile>
#include <QPalette>

#include <array>
#include <map>

namespace warptally {
namespace {

Theme makeTheme(bool dark) {
    const auto either = [dark](QRgb onLight, QRgb onDark) { return QColor(dark ? onDark : onLight); };
    return {.dark = dark,
            .window = either(0xeceef2, 0x16181c),
            .card = either(0xffffff, 0x20232a),
            .field = either(0xf6f7f9, 0x16181c),
            .border = either(0xd3d7de, 0x363b45),
            .grid = either(0xe7e9ee, 0x2e323b),
            .text = either(0x1b1f27, 0xe7e9ed),
            .muted = either(0x626b79, 0x969eab),
            .accent = either(0x1f6fdb, 0x5aa7ff),
            .selected = either(0xd6e6fc, 0x2b4a72),
            .good = either(0x12825a, 0x45c58e),
            .warning = either(0xb26a00, 0xf0b54d),
            .bad = either(0xc9372c, 0xf47b72),
            .mark = either(0xe0219c, 0xff4fc3)};
}

Theme& current() {
    static Theme value = makeTheme(false);
    return value;
}

QPalette paletteOf(const Theme& colors) {
    QPalette palette(colors.card, colors.window);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::HighlightedText,
                            QPalette::ToolTipText}) {
        palette.setColor(role, colors.text);
        palette.setColor(QPalette::Disabled, role, colors.muted);
    }
    palette.setColor(QPalette::Base, colors.field);
    palette.setColor(QPalette::AlternateBase, colors.card);
    palette.setColor(QPalette::ToolTipBase, colors.card);
    palette.setColor(QPalette::Highlight, colors.selected);
    palette.setColor(QPalette::PlaceholderText, colors.muted);
    palette.setColor(QPalette::Link, colors.accent);
    return palette;
}

QString styleSheetOf(const Theme& colors) {
    QFile file(":/style.qss");
    QString sheet = file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    const std::map<QString, QColor> names{
        {"@window", colors.window},   {"@card", colors.card},         {"@field", colors.field},
        {"@border", colors.border},   {"@text", colors.text},         {"@muted", colors.muted},
        {"@accent", colors.accent},   {"@selected", colors.selected}, {"@good", colors.good},
        {"@warning", colors.warning}, {"@bad", colors.bad},           {"@grid", colors.grid}};
    for (const auto& [name, color] : names) {
        sheet.replace(name, color.name());
    }
    return sheet;
}

class StyleChangeFilter : public QObject {
public:
    StyleChangeFilter(QObject* parent, std::function<void()> act) : QObject(parent), m_act(std::move(act)) {}

    bool eventFilter(QObject* /*watched*/, QEvent* event) override {
        if (event->type() == QEvent::StyleChange) {
            m_act();
        }
        return false;
    }

private:
    std::function<void()> m_act;
};

std::map<QString, QColor>& pickedColors() {
    static std::map<QString, QColor> colors;
    return colors;
}

std::optional<QColor> pickedFor(const QString& name) {
    const auto found = pickedColors().find(name);
    return found != pickedColors().end() ? std::optional(found->second) : std::nullopt;
}

QColor paletteColor(ChannelRole role, bool dark) {
    // After Okabe and Ito's palette, in the order of ChannelRole: for a light background, then for a dark one.
    constexpr std::array<std::pair<QRgb, QRgb>, 8> colors{{{0xd9501e, 0xf2704a},
                                                           {0x009468, 0x35c795},
                                                           {0x2563d9, 0x5b93f7},
                                                           {0x737b88, 0xa9b0bc},
                                                           {0x0b93c4, 0x56c4e9},
                                                           {0xbb4a96, 0xdc82bd},
                                                           {0xb08a00, 0xe8d44d},
                                                           {0x3a404b, 0xa9b0bc}}};
    const auto& pair = colors.at(static_cast<std::size_t>(role));
    return {dark ? pair.second : pair.first};
}

constexpr std::array seriesOrder{ChannelRole::Blue,   ChannelRole::Red,  ChannelRole::Green, ChannelRole::Magenta,
                                 ChannelRole::Yellow, ChannelRole::Cyan, ChannelRole::Alpha};

ChannelRole colorRoleOf(const Channels& channels, unsigned channel) {
    const ChannelRole role = channels.at(channel).role;
    return role <= ChannelRole::Black ? role : seriesOrder.at(channel % (seriesOrder.size() - 1));
}

} // namespace

QColor Theme::channelColor(const Channels& channels, unsigned channel) const {
    const auto& [name, role, declared] = channels.at(channel);
    if (const std::optional<QColor> picked = pickedFor(QString::fromStdString(name))) {
        return *picked;
    }
    // A file's colours are meant for black. Only their hue reads on a chart, and white says nothing.
    if (const QColor own(declared.value_or(0)); own.hslHueF() >= 0) {
        return QColor::fromHslF(own.hslHueF(), dark ? 0.6F : 0.7F, dark ? 0.58F : 0.38F).toRgb();
    }
    return role == ChannelRole::Luma ? muted : paletteColor(colorRoleOf(channels, channel), dark);
}

QColor Theme::seriesColor(const QString& name, const QList<QColor>& taken) const {
    for (const int leastAngle : {45, 20}) {
        for (const ChannelRole role : seriesOrder) {
            const QColor color = paletteColor(role, dark);
            const bool isGray = role == ChannelRole::Alpha;
            if (std::ranges::none_of(taken, [&](const QColor& other) {
                    return isGray ? other == color : std::abs(other.hue() - color.hue()) < leastAngle;
                })) {
                return pickedFor(name).value_or(color);
            }
        }
    }
    return pickedFor(name).value_or(text);
}

QColor lightOf(const Channels& channels, unsigned channel) {
    const auto& [name, role, declared] = channels.at(channel);
    const QColor usual = paletteColor(colorRoleOf(channels, channel), true);
    return pickedFor(QString::fromStdString(name))
        .value_or(QColor(declared.value_or(0)).hue() >= 0 ? QColor(declared.value_or(0))
                                                          : QColor::fromHsv(usual.hue(), 230, 255));
}

void pickColor(const QString& name, const QColor& color) {
    pickedColors()[name] = color;
    applyTheme(theme().dark);
}

const Theme& theme() {
    return current();
}

QScopedValueRollback<Theme> useLightTheme() {
    return QScopedValueRollback(current(), makeTheme(false));
}

void applyTheme(std::optional<bool> dark) {
    static const bool systemIsDark = [] {
        const bool isDark = QApplication::palette().color(QPalette::Window).lightness() < 128;
        QApplication::setStyle("Fusion");
        return isDark;
    }();
    current() = makeTheme(dark.value_or(systemIsDark));
    QApplication::setPalette(paletteOf(current()));
    qApp->setStyleSheet(styleSheetOf(current()));
}

QString codeFamily() {
    // Its lines are short enough for a whole kernel to show in a small window. Noto's are a fifth taller.
    QFont fixed("DejaVu Sans Mono");
    fixed.setStyleHint(QFont::Monospace);
    return QFontInfo(fixed).family();
}

QFont boldOf(QFont font) {
    font.setWeight(QFont::DemiBold);
    return font;
}

void onThemeChange(QWidget* widget, std::function<void()> restyle) {
    widget->installEventFilter(new StyleChangeFilter(widget, std::move(restyle)));
}

} // namespace warptally

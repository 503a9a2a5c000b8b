#include "app/charts/line_style.h"

#include "app/widgets/theme.h"

#include <cmath>
#include <map>
#include <numbers>

namespace warptally {
namespace {

/// `firstCorner` is in turns, from straight up.
QPolygonF regularPolygon(int corners, double radius, double firstCorner = 0) {
    QPolygonF outline;
    for (int corner = 0; corner < corners; ++corner) {
        const double angle = 2 * std::numbers::pi * (firstCorner + static_cast<double>(corner) / corners);
        outline += radius * QPointF(std::sin(angle), -std::cos(angle));
    }
    return outline;
}

} // namespace

LineStyle lineStyleOf(const std::string& name) {
    const std::string id = name.substr(0, name.find(' '));
    if (id != name) {
        LineStyle style = lineStyleOf(id);
        style.color = style.color.darker(120 + 20 * (name.back() % 3));
        return style;
    }
    // Few hues that lie far apart. Methods that share one are akin, or far apart in speed.
    const auto hue = [](int degrees) { return QColor::fromHsl(degrees, 150, theme().dark ? 170 : 105); };
    static const QPolygonF circle = regularPolygon(16, 3);
    static const QPolygonF square = regularPolygon(4, 4, 0.125);
    static const QPolygonF triangle = regularPolygon(3, 4.5);
    static const QPolygonF diamond = regularPolygon(4, 4.2);
    const std::map<std::string, LineStyle> styles{
        {"auto", {theme().text, circle}},       {"lanes", {theme().accent, diamond}},
        {"global", {theme().accent, square}},   {"aggregated", {theme().accent, triangle}},
        {"cub", {theme().warning, circle}},     {"racy", {theme().bad, diamond}},
        {"shared", {theme().good, square}},     {"scalar", {theme().good, circle}},
        {"tiled", {hue(188), triangle}},        {"replicated", {hue(188), diamond}},
        {"packed", {hue(80), triangle}},        {"partitioned", {hue(80), square}},
        {"podlozhnyuk256", {hue(265), square}}, {"podlozhnyuk64", {hue(265), triangle}},
        {"trish", {hue(320), circle}},          {"cpu", {theme().muted, circle}},
        {"plain", {theme().muted, triangle}},   {"reference", {theme().muted, square}}};
    return styles.contains(id) ? styles.at(id)
                               : LineStyle{hue(static_cast<int>(std::hash<std::string>{}(id) % 360)), diamond};
}

} // namespace warptally

#include "app/charts/line_style.h"

#include "app/widgets/theme.h"

#include <cmath>
#include <map>
#include <numbers>

namespace warptally {
namespace {

enum class Marker { Circle, Square, Triangle, Diamond };

QPolygonF outlineOf(Marker marker) {
    struct Regular {
        int corners;
        double radius;
        double firstCorner; ///< In turns, from straight up.
    };
    constexpr std::array<Regular, 4> shapes{{{16, 3, 0}, {4, 4, 0.125}, {3, 4.5, 0}, {4, 4.2, 0}}};
    const auto [corners, radius, firstCorner] = shapes.at(static_cast<std::size_t>(marker));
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
    using enum Marker;
    const std::map<std::string, std::pair<QColor, Marker>> styles{
        {"auto", {theme().text, Circle}},       {"lanes", {theme().accent, Diamond}},
        {"global", {theme().accent, Square}},   {"aggregated", {theme().accent, Triangle}},
        {"cub", {theme().warning, Circle}},     {"racy", {theme().bad, Diamond}},
        {"shared", {theme().good, Square}},     {"scalar", {theme().good, Circle}},
        {"tiled", {hue(188), Triangle}},        {"replicated", {hue(188), Diamond}},
        {"packed", {hue(80), Triangle}},        {"partitioned", {hue(80), Square}},
        {"podlozhnyuk256", {hue(265), Square}}, {"podlozhnyuk64", {hue(265), Triangle}},
        {"trish", {hue(320), Circle}},          {"cpu", {theme().muted, Circle}},
        {"plain", {theme().muted, Triangle}},   {"reference", {theme().muted, Square}}};
    if (const auto found = styles.find(id); found != styles.end()) {
        return {found->second.first, outlineOf(found->second.second)};
    }
    return {hue(static_cast<int>(std::hash<std::string>{}(id) % 360)), outlineOf(Diamond)};
}

} // namespace warptally

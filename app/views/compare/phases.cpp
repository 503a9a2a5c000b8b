#include "app/views/compare/phases.h"

#include "app/widgets/theme.h"

namespace warptally {

QColor phaseColor(Phase phase) {
    const std::array colors{theme().bad, theme().muted, theme().dark ? theme().warning : QColor(0xe8a02a),
                            theme().accent, theme().good};
    return colors.at(static_cast<std::size_t>(phase));
}

QLabel* makePhaseLegend(const QString& name, const std::vector<Phase>& phases) {
    auto* legend = new QLabel;
    legend->setObjectName(name);
    legend->setTextFormat(Qt::RichText);
    const auto refresh = [legend, phases] {
        constexpr std::array names{"start CUDA", "read", "upload", "count (the kernel)", "download"};
        QString entries;
        for (const Phase phase : phases) {
            entries += QString("<span style='color:%1'>■</span>&nbsp;%2&nbsp;&nbsp;")
                           .arg(phaseColor(phase).name(), names.at(static_cast<std::size_t>(phase)));
        }
        legend->setText(entries);
    };
    refresh();
    onThemeChange(legend, refresh);
    return legend;
}

} // namespace warptally

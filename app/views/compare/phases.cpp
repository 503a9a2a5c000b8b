#include "app/views/compare/phases.h"

#include "app/widgets/controls.h"
#include "app/widgets/theme.h"

#include <QEvent>

namespace warptally {

QColor phaseColor(Phase phase) {
    const std::array colors{theme().bad, theme().muted, theme().dark ? theme().warning : QColor(0xe8a02a),
                            theme().accent, theme().good};
    return colors.at(static_cast<std::size_t>(phase));
}

PhaseLegend::PhaseLegend(const QString& name, std::vector<Phase> phases) : m_phases(std::move(phases)) {
    setObjectName(name);
    setTextFormat(Qt::RichText);
    refresh();
}

void PhaseLegend::refresh() {
    constexpr std::array names{"start CUDA", "read", "upload", "count (the kernel)", "download"};
    QString entries;
    for (const Phase phase : m_phases) {
        entries += QString("<span style='color:%1'>■</span>&nbsp;%2&nbsp;&nbsp;")
                       .arg(phaseColor(phase).name(), names.at(static_cast<std::size_t>(phase)));
    }
    setText(entries);
}

void PhaseLegend::changeEvent(QEvent* event) {
    QLabel::changeEvent(event);
    if (event->type() == QEvent::StyleChange) {
        refresh();
    }
}

} // namespace warptally

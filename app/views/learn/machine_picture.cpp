#include "app/views/learn/machine_picture.h"

#include "app/widgets/controls.h"
#include "engine/learn/narration.h"

#include <QHelpEvent>
#include <QToolTip>

namespace warptally {

MachinePicture::MachinePicture() {
    setName(this, "Lanes and memory");
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void MachinePicture::showStep(StepScene scene) {
    setAccessibleDescription(qt(narrate(*scene.trace, scene.index, scene.telling)));
    setMaximumHeight(StepDrawing::mostLines(scene) * fontMetrics().height());
    m_scene = std::move(scene);
    update();
}

void MachinePicture::paintEvent(QPaintEvent* /*event*/) {
    if (m_scene) {
        QPainter painter(this);
        m_tips = StepDrawing(painter, rect(), *m_scene).draw();
    }
}

bool MachinePicture::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) {
        return QWidget::event(event);
    }
    const auto* const help = static_cast<QHelpEvent*>(event);
    const auto tip =
        std::find_if(m_tips.rbegin(), m_tips.rend(), [&](const auto& one) { return one.first.contains(help->pos()); });
    QToolTip::showText(help->globalPos(), tip == m_tips.rend() ? QString() : plainToolTip(tip->second), this);
    return true;
}

} // namespace warptally

#include "app/views/learn/machine_picture.h"

#include "app/views/learn/step_drawing.h"
#include "app/widgets/controls.h"
#include "engine/learn/narration.h"

#include <QHelpEvent>
#include <QToolTip>

namespace warptally {

MachinePicture::MachinePicture() {
    setName(this, "Lanes and memory");
    setMinimumHeight(StepDrawing::leastLines * fontMetrics().height());
    setMaximumHeight(2 * minimumHeight());
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void MachinePicture::showStep(std::shared_ptr<const Trace> trace, std::size_t index, bool asLetters) {
    m_trace = std::move(trace);
    m_index = index;
    m_asLetters = asLetters;
    setAccessibleDescription(qt(narrate(*m_trace, index)));
    update();
}

void MachinePicture::paintEvent(QPaintEvent* /*event*/) {
    if (m_trace) {
        QPainter painter(this);
        m_tips = StepDrawing(painter, rect(), *m_trace, m_index, m_asLetters).draw();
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

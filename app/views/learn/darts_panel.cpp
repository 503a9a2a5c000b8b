#include "app/views/learn/darts_panel.h"

#include "app/widgets/theme.h"
#include "engine/core/wording.h"

#include <QPainter>

namespace warptally {

class DartBoard : public QWidget {
public:
    void setDarts(std::vector<Dart> darts) {
        m_darts = std::move(darts);
        update();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        const double side = std::min(width(), height()) - 6;
        const QRectF square((width() - side) / 2, (height() - side) / 2, side, side);
        painter.setPen(theme().border);
        painter.setBrush(theme().field);
        painter.drawRect(square);
        painter.setPen(theme().muted);
        painter.drawArc(square.adjusted(-side, 0, 0, side), 0, 90 * 16);
        painter.setPen(Qt::NoPen);
        for (const Dart& dart : m_darts) {
            painter.setBrush(dart.inside ? theme().accent : theme().warning);
            painter.drawEllipse(square.bottomLeft() + QPointF(dart.x, -dart.y) * side, 1.8, 1.8);
        }
    }

private:
    std::vector<Dart> m_darts;
};

DartsPanel::DartsPanel() : m_board(new DartBoard) {
    QVBoxLayout* const layout = makeCard(this, "Darts so far");
    m_estimate->setObjectName("Estimate");
    m_estimate->setWordWrap(true);
    layout->addWidget(m_board, 1);
    layout->addWidget(m_estimate);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
}

void DartsPanel::showStep(const Trace* trace, std::size_t index) {
    if (trace == nullptr || trace->experiment().kernel != generateKernel) {
        return;
    }
    const std::vector<Dart> all = dartsOf(trace->specimen().recipe.value());
    std::vector<Dart> thrown;
    for (std::size_t i = 0; i <= index; ++i) {
        const Step& step = trace->at(i).step;
        kernels::emulator::forEachLane(step.lanes, [&](unsigned lane) {
            thrown.push_back(all.at(offsetInRegion(step.addresses[lane]) / step.bytes));
        });
    }
    const auto inside = static_cast<std::size_t>(std::ranges::count(thrown, true, &Dart::inside));
    m_estimate->setText(qt(grouped(inside) + " of " + counted(thrown.size(), "dart") + " are inside, so π ≈ " +
                           readable(4.0L * inside / thrown.size(), 3)));
    m_board->setDarts(std::move(thrown));
}

} // namespace warptally

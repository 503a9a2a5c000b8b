#include "app/views/learn/darts_panel.h"

#include "app/widgets/theme.h"
#include "engine/core/wording.h"

#include <QPainter>

#include <utility>

namespace warptally {

class DartBoard : public QWidget {
public:
    void setDarts(std::span<const Dart> darts) {
        m_darts = darts;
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
    std::span<const Dart> m_darts;
};

DartsPanel::DartsPanel() : m_board(new DartBoard) {
    setName(m_board, "Dart board");
    fillBox(makeCard(this), {{m_board, 1}, m_estimate});
    m_estimate->setAlignment(Qt::AlignCenter);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
}

void DartsPanel::setTrace(const Trace* trace) {
    m_board->setDarts({});
    m_estimate->clear();
    m_darts.clear();
    m_thrownAfter.clear();
    m_throwsOthers = false;
    if (trace == nullptr) {
        return;
    }
    const std::vector<Dart> all = dartsOf(trace->input().recipe.value());
    if (trace->outcome().picked != generateKernel) {
        m_darts = all;
        m_thrownAfter.assign(trace->size(), all.size());
        const std::optional<Histogram>& counted = trace->outcome().histogram;
        m_throwsOthers = counted && counted->bins().size() == 2 &&
                         std::cmp_not_equal(counted->counts(0)[0], std::ranges::count(all, true, &Dart::inside));
        return;
    }
    for (std::size_t index = 0; index < trace->size(); ++index) {
        const Step& step = trace->at(index).step;
        kernels::emulator::forEachLane(step.lanes, [&](unsigned lane) {
            m_darts.push_back(all.at(offsetInRegion(step.addresses[lane]) / step.bytes));
        });
        m_thrownAfter.push_back(m_darts.size());
    }
}

void DartsPanel::showStep(std::size_t index) {
    if (index >= m_thrownAfter.size()) {
        return;
    }
    const std::span thrown = std::span(m_darts).first(m_thrownAfter[index]);
    const auto inside = static_cast<std::size_t>(std::ranges::count(thrown, true, &Dart::inside));
    m_estimate->setText(qt(grouped(inside) + " of " + counted(thrown.size(), "dart") + " are inside, so π ≈ " +
                           readable(4.0L * inside / thrown.size(), 3) +
                           (m_throwsOthers ? ". These are the CPU's darts. Your kernel's differ." : "")));
    m_board->setDarts(thrown);
}

} // namespace warptally

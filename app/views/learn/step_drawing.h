#pragma once

#include "app/views/learn/sketch.h"

namespace warptally {

/// Paints one step of a trace. Lanes that collide are amber, and words that conflict in a bank are red.
class StepDrawing {
public:
    /// The height that it has a use for, in lines of text. With less, it leaves out the blocks, and then the result.
    static int mostLines(const StepScene& scene);

    StepDrawing(QPainter& painter, const QRectF& area, const StepScene& scene);

    Sketch::Tips draw();

private:
    /// An address of this step, and the lanes that go there.
    struct Target {
        std::uintptr_t address = 0;
        std::uint32_t lanes = 0;
        std::uint64_t value = 0; ///< After the step.
        bool collides = false;
        bool conflicts = false;
    };

    using Texts = std::array<QString, kernels::warpLanes>;

    std::vector<Target> targets() const;
    QColor colorOf(const Target& target) const;
    QString nameOf(const Target& target) const;
    QRectF columnOf(unsigned lane, double top, double height) const;
    /// Boxes are staggered where a text is too long for one row.
    int rowsFor(const Texts& texts) const;

    /// From the lanes of `target` to `place`, which gets its tooltip.
    void drawLinesTo(const Target& target, const QRectF& place);
    void drawBoxes(double top, const Texts& texts, std::uint32_t lanes, const QColor& edge);
    void drawLanes();
    void drawFewTargets(const std::vector<Target>& all);
    void drawBanks(const std::vector<Target>& all);
    void drawSectors(const std::vector<Target>& all);
    void drawExchange();
    void drawBarrier();

    Sketch m_sketch;
    const StepScene& m_scene;
    const Trace& m_trace;
    const Step& m_step;
    double m_lanesEnd = 0; ///< Where the lines from the lanes start.
    QRectF m_targets;
};

} // namespace warptally

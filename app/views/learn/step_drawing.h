#pragma once

#include "engine/trace/trace.h"

#include <QPainter>

namespace warptally {

/// A step, and what it takes a walk through the trace to find. Painting it again needs no second walk.
struct StepScene {
    /// `letters` shows bytes as characters.
    StepScene(std::shared_ptr<const Trace> whole, std::size_t step, bool letters);

    std::shared_ptr<const Trace> trace;
    std::size_t index;
    bool asLetters;
    std::vector<std::uint64_t> result;
    std::optional<std::size_t> lastRead;
};

/// Paints one step of a trace. Lanes that collide are amber, and words that conflict in a bank are red.
class StepDrawing {
public:
    using Tips = std::vector<std::pair<QRectF, QString>>;

    /// The height that it needs, in lines of text.
    static constexpr int leastLines = 12;

    StepDrawing(QPainter& painter, const QRectF& area, const StepScene& scene);

    /// Returns what each part of the picture says when it is pointed at.
    Tips draw();

private:
    /// An address of this step, and the lanes that go there.
    struct Target {
        std::uintptr_t address = 0;
        std::uint32_t lanes = 0;
        std::uint64_t value = 0; ///< After the step.
        bool collides = false;
        bool conflicts = false;
    };

    std::vector<Target> targets() const;
    QColor colorOf(const Target& target) const;
    QString nameOf(const Target& target) const;
    QString sampleText(std::uint64_t bits) const;
    QRectF laneRect(unsigned lane, double top) const;

    bool fits(const QString& text, const QRectF& place) const;
    void caption(double top, const QString& text);
    void box(const QRectF& place, const QColor& edge, const QString& upper, const QString& lower = {});
    void connect(const Target& target, const QRectF& place);
    void drawLanes();
    void drawFewTargets(const std::vector<Target>& all);
    void drawBanks(const std::vector<Target>& all);
    void drawSectors(const std::vector<Target>& all);
    void drawExchange();
    void drawBarrier();
    void drawResult();
    void drawBars(std::span<const std::uint64_t> heights, std::span<const std::uint64_t> scale, const QColor& color);

    QPainter& m_painter;
    const StepScene& m_scene;
    const Trace& m_trace;
    const Step& m_step;
    double m_line; ///< The height of a line of text.
    QRectF m_lanes;
    QRectF m_targets;
    QRectF m_result;
    Tips m_tips;
};

} // namespace warptally

// What the pictures of a step are drawn from, and with.
#pragma once

#include "engine/learn/narration.h"

#include <QPainter>

namespace warptally {

/// A step, and what it takes a walk through the trace to find. Painting it again needs no second walk.
struct StepScene {
    StepScene(std::shared_ptr<const Trace> whole, std::size_t step, Telling how);

    std::shared_ptr<const Trace> trace;
    std::size_t index;
    Telling telling;
    LaneValues lanes;
    std::vector<std::uint64_t> result;
    std::map<unsigned, std::map<unsigned, std::uint64_t>> privateCounts;
};

/// Boxes and captions, sized by the painter's font.
class Sketch {
public:
    /// What each part of the picture says when it is pointed at.
    using Tips = std::vector<std::pair<QRectF, QString>>;

    Sketch(QPainter& target, const QRectF& whole);

    bool fits(const QString& text, double width) const;
    /// A line of muted text across the picture.
    void caption(double top, const QString& text);
    /// Small and muted, as the numbers of lanes and banks are.
    void number(const QRectF& place, unsigned value, bool isActive);
    /// Text that does not fit is left out.
    void box(const QRectF& place, const QColor& edge, const QString& upper = {}, const QString& lower = {});

    QPainter& painter;
    const QRectF area;
    const double line; ///< The height of a line of text.
    Tips tips;
};

} // namespace warptally

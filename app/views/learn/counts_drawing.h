#pragma once

#include "app/views/learn/sketch.h"

namespace warptally {

/// Paints the result so far, and above it the private histograms of some blocks, which merge into it.
class CountsDrawing {
public:
    /// The heights of the result, and of each block's row, in lines of text.
    static constexpr double resultLines = 3.4;
    static constexpr double blockLines = 1.45;

    /// How many blocks it would show, given the room.
    static unsigned blocksOf(const Trace& trace);

    /// It stands at the bottom of the sketch.
    CountsDrawing(Sketch& sketch, const StepScene& scene, unsigned blocks);

    void draw();

private:
    QRectF cellOf(std::size_t column, const QRectF& row) const;
    void drawBlock(unsigned block, const QRectF& row);
    void drawResult();
    void drawBars(const QRectF& row, std::span<const std::uint64_t> heights, std::uint64_t tallest,
                  const QColor& color);

    Sketch& m_sketch;
    const StepScene& m_scene;
    const Trace& m_trace;
    unsigned m_blocks;
    std::span<const std::uint64_t> m_whole; ///< The counts at the end.
    QRectF m_result;
    std::vector<unsigned> m_boxed; ///< The bins that have boxes. With none, all are bars.
};

} // namespace warptally

// Paints the layers of a preview.
#pragma once

#include "app/views/explore/viewport.h"
#include "engine/inspect/envelope.h"
#include "engine/inspect/matches.h"

#include <QPainter>

namespace warptally {

struct PreviewPainter {
    QPainter& painter;
    const Viewport& view;

    /// Behind the cells, where it shows through those that are left out.
    void hatching(const PixelRegion& area) const;
    /// One pixel of `image` for each cell.
    void cells(const Grid& grid, const QImage& image, bool smooth) const;
    /// `span` is what the bottom and the top stand for.
    void envelope(const Envelope& shown, const Envelope::Column& span) const;
    /// `most` is the bits at the top.
    void entropyScale(Value most) const;
    /// Under a strip.
    void ticks(const Marks& marks) const;
    void region(const PixelRegion& region) const;
    void spot(const Place& place) const;
};

} // namespace warptally

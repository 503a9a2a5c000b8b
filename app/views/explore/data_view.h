#pragma once

#include "app/document/inspection.h"
#include "app/views/explore/preview_images.h"
#include "app/views/explore/viewport.h"

#include <QWidget>

namespace warptally {

/// The picture, or for other data a strip from start to end. It zooms and pans, and a drag picks the region.
class DataView : public QWidget {
    Q_OBJECT

public:
    DataView(Document& document, Inspection& inspection);

    const Viewport& viewport() const { return m_view; }
    /// Of a whole page. Null until it has been read.
    const QImage& image() const { return m_pictures[0].image; }
    void setContrast(Contrast contrast);
    void zoomBy(double factor);
    void fit();
    /// What is under the pointer, or else what a user should know of the preview.
    QString caption() const;

signals:
    void changed();

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    struct Drag {
        enum Kind { Pan, Draw, Move };

        Kind kind;
        QPointF from;
        Viewport view;
        PixelRegion region;
        bool moved = false;
    };
    template <class Shown>
    struct Rendering {
        std::shared_ptr<const Shown> of;
        QImage image;
    };

    void refresh();
    void renderPictures();
    void moveView();
    void goTo(const Place& place);
    QPointF onScreen(const QPointF& position) const { return m_turn.inverted().map(position); }
    std::uint64_t step() const;
    std::optional<PixelRegion> region() const;
    void drawRegion(const QPointF& from, const QPointF& to);
    void moveRegion(PixelRegion region, const QPointF& by);

    Document& m_document;
    Inspection& m_inspection;
    Viewport m_view;
    std::string m_path;
    Contrast m_contrast = Contrast::AsStored;
    std::vector<Interval> m_levels; ///< For each channel of a composite, and otherwise one.
    /// From the viewport's screen, on which the pixels lie as they are stored, to the widget.
    QTransform m_turn;
    std::array<Rendering<Thumbnail>, 2> m_pictures;
    Rendering<Marks> m_marks;
    std::optional<Place> m_spot;
    std::optional<QPointF> m_pointer;
    std::optional<Drag> m_drag;
};

} // namespace warptally

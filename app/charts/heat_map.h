// A grid of shaded cells: the joint histogram, or many histograms side by side.
#pragma once

#include "app/charts/captioned_plot.h"

namespace warptally {

struct HeatMap {
    struct Layer {
        QString name;
        std::function<QColor()> color;    ///< In the theme of the moment.
        std::vector<std::uint8_t> shades; ///< Column by column, from the bottom. Zero is an empty cell.
        QPolygonF trend = {};             ///< From 0 to 1 both ways.
    };
    struct Axis {
        Scale scale;
        TickSteps steps = TickSteps::Decimal;
        QStringList names = {}; ///< Of its whole numbers, in place of them.
    };

    int columns = 0;
    int rows = 0;
    std::vector<Layer> layers;
    Axis x;
    Axis y;
    Captions captions;
    QString key; ///< What the shades stand for.
    std::function<QString(const QPointF& place)> readingAt = {};
    std::optional<QPointF> fullest = {}; ///< It gets a ring, because one cell is easily missed.
};

/// The shade of a count. Any count above 0 can be seen.
std::uint8_t shadeOf(double count, double least, double most, bool logarithmic);

/// Places run from 0 to 1, and upward.
class HeatMapChart : public CaptionedPlot {
    Q_OBJECT

public:
    /// With no `map`, it shows the text.
    void setMap(std::shared_ptr<const HeatMap> map, const QString& otherwise = {});
    const std::shared_ptr<const HeatMap>& map() const { return m_map; }
    /// Outlines a part. An empty one is none.
    void setBox(const QRectF& box, bool isSelection);
    using Plot::pointAt;

    Captions captions() const override;
    std::unique_ptr<CaptionedPlot> copy() const override;

signals:
    /// By a drag. For a click, the two are the same.
    void picked(const QPointF& from, const QPointF& to);

protected:
    void rebuild() override;
    void drawForeground(QPainter* painter, const QRectF& exposed) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    QPointF placeAt(const QPointF& position) const;
    void hover(const std::optional<QPointF>& place);
    void shade(const QSize& most);

    std::shared_ptr<const HeatMap> m_map;
    QString m_otherwise;
    QImage m_cells;
    QRectF m_box;
    bool m_isSelection = false;
    std::optional<QPointF> m_pointer;
    std::optional<QPointF> m_anchor;
};

} // namespace warptally

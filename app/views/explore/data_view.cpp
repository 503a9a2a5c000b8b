#include "app/views/explore/data_view.h"

#include "app/views/explore/preview_painter.h"
#include "app/widgets/controls.h"
#include "app/widgets/theme.h"
#include "engine/core/wording.h"
#include "engine/report/descriptions.h"

#include <QKeyEvent>

namespace warptally {
namespace {

QString columnReading(const Envelope& envelope, const Envelope::Column& column, SampleType type) {
    if (envelope.isEntropy) {
        return QString::asprintf("%.2Lf bits, at most %.2Lf", column.low, column.high);
    }
    const auto spelt = [type](Value value) {
        return qt(isFloat(type) ? readable(value, 4) : describeValue(value, type));
    };
    if (std::isnan(column.low)) {
        return "none is finite";
    }
    return column.low == column.high ? spelt(column.low) : spelt(column.low) + " to " + spelt(column.high);
}

/// Turns a screen of stored pixels so that it fills `widget`, the way up that an orientation of TIFF or Exif says.
QTransform turnFor(unsigned orientation, const QSizeF& widget) {
    const bool transposes = orientation >= 5 && orientation <= 8;
    const bool mirrorsX = orientation == 2 || orientation == 3 || orientation == 6 || orientation == 7;
    const bool mirrorsY = orientation == 3 || orientation == 4 || orientation == 7 || orientation == 8;
    return (transposes ? QTransform(0, 1, 1, 0, 0, 0) : QTransform()) *
           QTransform(mirrorsX ? -1 : 1, 0, 0, mirrorsY ? -1 : 1, mirrorsX ? widget.width() : 0,
                      mirrorsY ? widget.height() : 0);
}

} // namespace

DataView::DataView(Document& document, Inspection& inspection) : m_document(document), m_inspection(inspection) {
    setName(this, "Preview");
    setMinimumSize(100, 60);
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::CrossCursor);
    connect(&document, &Document::changed, this, &DataView::refresh);
    connect(&inspection, &Inspection::changed, this, &DataView::refresh);
    connect(&inspection, &Inspection::placeWanted, this, &DataView::goTo);
    onThemeChange(this, [this] { // A channel may have another colour.
        m_pictures = {};
        renderPictures();
    });
}

void DataView::refresh() {
    const DatasetInfo none;
    const DatasetInfo& info = m_inspection.data() != nullptr ? *m_inspection.data() : none;
    const std::string path = info.path + info.entry;
    if (frameOf(info) != m_view.frame || (info.height != 0) != m_view.isPicture) {
        m_view = {frameOf(info), info.height != 0};
        m_drag.reset();
        m_spot.reset();
    }
    if (path != std::exchange(m_path, path)) {
        m_spot.reset();
    }
    renderPictures();
    moveView();
}

void DataView::renderPictures() {
    const auto thumbnails = m_inspection.thumbnails();
    const Request* const request = m_document.request();
    const std::vector<Interval> before = m_levels;
    const DatasetInfo* const info = m_inspection.data();
    const auto composes = [info](const Thumbnail& each) { return each.channels.size() > 1 && isComposite(*info); };
    if (thumbnails[0] && request && (thumbnails[0] != m_pictures[0].of || m_contrast == Contrast::AsChart)) {
        const Interval chart = request->bins.zoom.value_or(m_document.result()->extent);
        m_levels = composes(*thumbnails[0]) ? channelLevelsFor(m_contrast, *info, *thumbnails[0], chart)
                                            : std::vector{levelsFor(m_contrast, *info, *thumbnails[0], chart)};
    }
    for (std::size_t layer = 0; layer < thumbnails.size(); ++layer) {
        if (const auto& thumbnail = thumbnails.at(layer); thumbnail != m_pictures.at(layer).of || m_levels != before) {
            // A close view may come before the whole one that gives its levels.
            const bool hasLevels =
                thumbnail && m_levels.size() == (composes(*thumbnail) ? thumbnail->channels.size() : 1);
            m_pictures.at(layer) = {hasLevels ? thumbnail : nullptr,
                                    !hasLevels             ? QImage()
                                    : composes(*thumbnail) ? compositeOf(*thumbnail, m_levels, info->channels)
                                                           : imageOf(*thumbnail, m_levels[0])};
        }
    }
    if (const auto& marks = m_inspection.marks(); marks != m_marks.of) {
        m_marks = {marks,
                   marks && m_view.isPicture
                       ? imageOf(*marks, theme().mark, m_view.scale().width() * static_cast<double>(marks->grid.step))
                       : QImage()};
    }
}

void DataView::setContrast(Contrast contrast) {
    if (contrast != std::exchange(m_contrast, contrast)) {
        m_pictures = {};
        refresh();
    }
}

/// Cells are no smaller than a pixel of the screen, or some marks would not show.
std::uint64_t DataView::step() const {
    return std::bit_ceil(static_cast<std::uint64_t>(std::ceil(1 / (m_view.scale().width() * devicePixelRatioF()))));
}

void DataView::moveView() {
    m_turn = turnFor(m_view.isPicture && m_inspection.data() != nullptr ? m_inspection.data()->declared.orientation : 1,
                     size());
    m_view.screen = m_turn.inverted()
                        .mapRect(QRectF(rect()))
                        .adjusted(0, 0, 0, m_view.isPicture ? 0 : -(fontMetrics().height() + 11));
    if (m_view.frame.pixels() != 0 && !m_view.screen.isEmpty()) {
        m_view.settle();
        m_inspection.lookAt(m_view.sight(), step());
    }
    setAccessibleDescription(caption());
    update();
    emit changed();
}

void DataView::zoomBy(double factor) {
    if (m_view.frame.pixels() != 0) {
        m_view.zoomAround(m_pointer.value_or(m_view.screen.center()), factor);
        moveView();
    }
}

void DataView::fit() {
    m_view.zoom = 1;
    m_spot.reset();
    moveView();
}

void DataView::goTo(const Place& place) {
    const double wantedScale = m_view.isPicture ? 8 : 0.25;
    m_spot = place;
    m_view.zoom *= std::max(wantedScale / m_view.scale().width(), 1.0);
    m_view.center = {static_cast<double>(place.x) + 0.5, static_cast<double>(place.y) + 0.5};
    moveView();
}

QString DataView::caption() const {
    if (m_inspection.data() == nullptr || m_view.frame.pixels() == 0) {
        return {};
    }
    const DatasetInfo& info = *m_inspection.data();
    const bool pointed = m_pointer && m_view.toScreen(m_view.frame).contains(*m_pointer);
    if (!pointed && !m_spot) {
        const auto& finest = m_pictures[1].of ? m_pictures[1].of : m_pictures[0].of;
        const bool reduced = finest && (finest->grid.step > 1 || m_view.scale().width() * devicePixelRatioF() < 1);
        if (!m_view.isPicture) {
            const auto all = m_inspection.envelopes()[0];
            return info.hasOffsets() ? "Entropy, in bits a byte"
                   : all             ? "Values in order: " + columnReading(*all, all->span(), info.type)
                                     : "";
        }
        QStringList words{m_turn.isIdentity() ? "" : "turned",
                          finest && finest->anyLeftOut ? "hatched if left out" : "",
                          m_contrast != Contrast::AsStored ? "stretched" : ""};
        words.removeAll("");
        // Beside the list there is room for about one word, and this is the one that matters least.
        return words.isEmpty() && reduced ? "Reduced" : capitalized(words.join(", "));
    }
    Place place = pointed ? m_view.pixelAt(*m_pointer) : m_spot.value_or(Place{});
    place.page = m_inspection.page();
    QString reading;
    for (const auto& envelope : m_inspection.envelopes()) {
        if (const std::uint64_t column = envelope ? (place.x - envelope->grid.area.x) / envelope->grid.step : 0;
            envelope && pointed && column < envelope->columns.size()) {
            reading = ": " + columnReading(*envelope, envelope->columns[column], info.type);
        }
    }
    return qt(describePlace(info, place)) + reading;
}

std::optional<PixelRegion> DataView::region() const {
    return m_document.request() ? subsetOf(m_document.request()->source).roi : std::nullopt;
}

void DataView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setPen(theme().muted);
    const bool isRead = m_view.isPicture ? m_pictures[0].of != nullptr : m_inspection.envelopes()[0] != nullptr;
    if (m_view.frame.pixels() == 0 || !isRead) {
        const char* const unlessSaved = m_view.frame.pixels() == 0 ? "There is no data."
                                        : m_view.isPicture         ? ""
                                                                   : "The preview follows the count.";
        painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap,
                         m_inspection.data() == nullptr ? "A saved result has counts, but no data to show."
                                                        : unlessSaved);
        return;
    }
    const PreviewPainter paint{painter, m_view};
    const auto& marks = m_marks.of;
    painter.setTransform(m_turn);
    if (m_view.isPicture) {
        for (const auto& [thumbnail, picture] : m_pictures) {
            if (thumbnail && thumbnail->anyLeftOut) {
                paint.hatching(thumbnail->grid.area);
            }
            if (thumbnail) {
                paint.cells(thumbnail->grid, picture, true);
            }
        }
        if (marks) {
            paint.cells(marks->grid, m_marks.image, false);
        }
    } else {
        const DatasetInfo& info = *m_inspection.data();
        const PixelRegion sight = m_view.sight();
        painter.drawText(rect(), Qt::AlignBottom, qt(describePosition(info, sight.x)));
        painter.drawText(rect(), Qt::AlignBottom | Qt::AlignRight, qt(describePosition(info, sight.x + sight.width)));
        for (const auto& envelope : m_inspection.envelopes()) {
            if (envelope) {
                paint.envelope(*envelope, m_inspection.envelopes()[0]->span());
            }
        }
        if (marks) {
            paint.ticks(*marks);
        }
        if (info.hasOffsets()) {
            paint.entropyScale(m_inspection.envelopes()[0]->span().high);
        }
    }
    if (const std::optional<PixelRegion> roi = region()) {
        paint.region(*roi);
    }
    if (m_spot && m_spot->page == m_inspection.page()) {
        paint.spot(*m_spot);
    }
    painter.resetTransform();
    if (hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange)) {
        painter.setPen(theme().accent);
        painter.drawRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5));
    }
}

void DataView::resizeEvent(QResizeEvent* /*event*/) {
    moveView();
}

void DataView::drawRegion(const QPointF& from, const QPointF& to) {
    // Along a strip, its ends fall on round offsets.
    const PixelRegion drawn = m_view.between(from, to);
    m_document.setRegion(m_view.isPicture ? drawn : gridOver(drawn, m_view.frame, step()).area);
}

void DataView::moveRegion(PixelRegion region, const QPointF& by) {
    const double unit = m_view.isPicture ? 1 : static_cast<double>(step());
    const auto moved = [unit](std::uint64_t at, double distance, std::uint64_t most) {
        return static_cast<std::uint64_t>(
            std::clamp(static_cast<double>(at) + std::round(distance / unit) * unit, 0.0, static_cast<double>(most)));
    };
    region = region.within(m_view.frame);
    region.x = moved(region.x, by.x() / m_view.scale().width(), m_view.frame.width - region.width);
    region.y = moved(region.y, by.y() / m_view.scale().height(), m_view.frame.height - region.height);
    m_document.setRegion(region);
}

void DataView::mousePressEvent(QMouseEvent* event) {
    if (m_view.frame.pixels() == 0) {
        return;
    }
    const std::optional<PixelRegion> roi = region();
    const bool pans = event->button() != Qt::LeftButton || event->modifiers().testFlag(Qt::ControlModifier);
    const bool moves = roi && m_view.toScreen(*roi).contains(onScreen(event->position())) &&
                       !event->modifiers().testFlag(Qt::ShiftModifier);
    m_drag = {pans    ? Drag::Pan
              : moves ? Drag::Move
                      : Drag::Draw,
              onScreen(event->position()), m_view, roi.value_or(PixelRegion{})};
}

void DataView::mouseMoveEvent(QMouseEvent* event) {
    if (m_view.frame.pixels() == 0) {
        return;
    }
    const QPointF point = onScreen(event->position());
    m_pointer = point;
    const std::optional<PixelRegion> roi = region();
    setCursor(roi && m_view.toScreen(*roi).contains(point) ? Qt::SizeAllCursor : Qt::CrossCursor);
    if (m_drag && (m_drag->moved || (point - m_drag->from).manhattanLength() >= 3)) {
        m_drag->moved = true;
        const Drag drag = *m_drag;
        if (drag.kind == Drag::Pan) {
            m_view.center = drag.view.center + drag.view.toData(drag.from) - drag.view.toData(point);
        } else {
            drag.kind == Drag::Move ? moveRegion(drag.region, point - drag.from) : drawRegion(drag.from, point);
        }
    }
    moveView();
}

void DataView::mouseReleaseEvent(QMouseEvent* /*event*/) {
    if (const std::optional<Drag> drag = std::exchange(m_drag, std::nullopt);
        drag && !drag->moved && drag->kind != Drag::Pan) {
        if (drag->kind == Drag::Draw) {
            m_document.setRegion({});
        }
        emit m_inspection.placeClicked(m_view.pixelAt(drag->from));
        m_spot =
            m_inspection.data() != nullptr && m_inspection.data()->hasOffsets() ? m_view.pixelAt(drag->from) : m_spot;
        update();
    }
}

void DataView::wheelEvent(QWheelEvent* event) {
    m_pointer = onScreen(event->position());
    zoomBy(std::pow(m_view.isPicture ? 1.4 : 2, event->angleDelta().y() / 120.0));
}

void DataView::keyPressEvent(QKeyEvent* event) {
    const std::map<int, QPointF> directions{
        {Qt::Key_Left, {-12, 0}}, {Qt::Key_Right, {12, 0}}, {Qt::Key_Up, {0, -12}}, {Qt::Key_Down, {0, 12}}};
    const int key = event->key();
    const std::optional<PixelRegion> roi = region();
    const QPointF way = directions.contains(key) ? onScreen(directions.at(key)) - onScreen({}) : QPointF();
    if (m_view.frame.pixels() == 0) {
        event->ignore();
    } else if (directions.contains(key) && roi && event->modifiers().testFlag(Qt::ShiftModifier)) {
        moveRegion(*roi, way);
    } else if (directions.contains(key)) {
        m_view.center = m_view.toData(m_view.screen.center() + 3 * way);
        moveView();
    } else if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
        zoomBy(key == Qt::Key_Minus ? 0.5 : 2);
    } else if (key == Qt::Key_Return || key == Qt::Key_Enter || key == Qt::Key_Space) {
        m_document.setRegion(m_view.sight() == m_view.frame ? std::nullopt : std::optional(m_view.sight()));
    } else {
        QWidget::keyPressEvent(event);
    }
}

void DataView::leaveEvent(QEvent* /*event*/) {
    m_pointer.reset();
    moveView();
}

} // namespace warptally

#include "app/views/learn/picture_panel.h"

#include "app/views/learn/prose.h"
#include "app/widgets/controls.h"
#include "app/widgets/theme.h"

#include <QPainter>

namespace warptally {

PicturePanel::PicturePanel() {
    setName(this, "Lesson picture");
    setRole(this, "card");
}

void PicturePanel::showPictureOf(const Lesson& lesson) {
    m_picture = lessonPicture(lesson.path, qt(lesson.picture), 2400);
    setAccessibleDescription(m_picture.isNull() ? qt(lesson.picture) + " cannot be read as a picture." : "");
    update();
}

void PicturePanel::paintEvent(QPaintEvent* event) {
    QFrame::paintEvent(event);
    QPainter painter(this);
    const QRect room = rect().adjusted(12, 12, -12, -12);
    if (m_picture.isNull()) {
        painter.setPen(theme().warning);
        painter.drawText(room, Qt::AlignCenter | Qt::TextWordWrap, accessibleDescription());
        return;
    }
    QRect place({}, m_picture.size().scaled(room.size(), Qt::KeepAspectRatio));
    place.moveCenter(room.center());
    painter.fillRect(place, Qt::white); // Most drawings take the paper for granted.
    painter.drawImage(
        place, m_picture.scaled(place.size() * devicePixelRatioF(), Qt::IgnoreAspectRatio, Qt::SmoothTransformation));
}

} // namespace warptally

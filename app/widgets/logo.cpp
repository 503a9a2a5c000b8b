#include "app/widgets/logo.h"

#include <QPainter>

namespace warptally {

QIcon logoIcon() {
    QPixmap pixmap(256, 256);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(0x1f6fdb));
    painter.drawRoundedRect(pixmap.rect(), 56, 56);
    painter.setBrush(Qt::white);
    for (int left = 44; const int height : {52, 104, 152, 116, 68}) {
        painter.drawRoundedRect(left, 204 - height, 26, height, 8, 8);
        left += 36;
    }
    painter.end();
    return {pixmap};
}

} // namespace warptally

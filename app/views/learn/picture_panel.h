#pragma once

#include "engine/learn/lesson.h"

#include <QFrame>

namespace warptally {

/// A lesson's own picture, as large as there is room for.
class PicturePanel : public QFrame {
    Q_OBJECT

public:
    PicturePanel();

    void showPictureOf(const Lesson& lesson);
    const QImage& picture() const { return m_picture; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QImage m_picture;
};

} // namespace warptally

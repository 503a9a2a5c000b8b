#pragma once

#include "engine/run/request.h"

#include <QFrame>
#include <QImage>

namespace warptally {

/// The picture, or for other data its entropy from start to end.
class PreviewPanel : public QFrame {
    Q_OBJECT

public:
    PreviewPanel();

    void setResult(const Result& result);
    const QImage& image() const { return m_image; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void paintEntropy(QPainter& painter, const QRectF& area) const;

    std::shared_ptr<const Preview> m_preview;
    QImage m_image;
    QString m_caption;
    QString m_length;
};

} // namespace warptally

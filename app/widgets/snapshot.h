#pragma once

#include "engine/io/output_file.h"

#include <QBuffer>
#include <QWidget>

namespace warptally {

/// Empty for a null image.
inline QByteArray pngOf(const QImage& image) {
    QBuffer png;
    image.save(&png, "PNG");
    return png.data();
}

/// The widget as it looks now, as a PNG picture.
inline void writeSnapshot(QWidget& widget, OutputFile& file) {
    const QByteArray png = pngOf(widget.grab().toImage());
    file.write(std::as_bytes(std::span(png)));
}

} // namespace warptally

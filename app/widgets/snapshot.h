#pragma once

#include "engine/report/output_file.h"

#include <QBuffer>
#include <QWidget>

namespace warptally {

/// The widget as it looks now, as a PNG picture.
inline void writeSnapshot(QWidget& widget, OutputFile& file) {
    QBuffer png;
    widget.grab().save(&png, "PNG");
    file.write(std::as_bytes(std::span(png.data())));
}

} // namespace warptally

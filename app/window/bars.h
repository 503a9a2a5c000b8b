// The bars above and below the views.
#pragma once

#include "app/document/comparison.h"
#include "app/document/document.h"
#include "app/widgets/controls.h"

namespace warptally {

/// Open, what is open, the views, and the device.
QWidget* makeHeaderBar(Document& document, Segments* views, QWidget* right, const std::function<void()>& askForFile);

/// Progress and Cancel while counting, and the timing afterwards.
QWidget* makeStatusLine(Document& document, Comparison& comparison, Segments* views);

} // namespace warptally

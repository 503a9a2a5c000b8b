#pragma once

#include "app/document/document.h"
#include "app/widgets/controls.h"

namespace warptally {

/// Open, what is open, the views, and the device.
QWidget* makeHeaderBar(Document& document, Segments* views, const std::function<void()>& askForFile);

} // namespace warptally

#pragma once

#include "app/document/document.h"

#include <QWidget>

namespace warptally {

/// What shows while nothing is open.
QWidget* makeWelcomeView(Document& document, const std::function<void()>& askForFile);

} // namespace warptally

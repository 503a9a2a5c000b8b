#pragma once

#include <QIcon>

namespace warptally {

/// Drawn here, so that it needs no image plugin.
QIcon logoIcon();

} // namespace warptally

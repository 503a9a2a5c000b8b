#pragma once

#include "engine/run/session.h"

namespace warptally {

/// The far end of a link. It answers on standard output until standard input ends, and then removes what it was sent.
void serveEngine(FallbackPolicy policy);

} // namespace warptally

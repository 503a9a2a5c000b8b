// Which of a TIFF's pages are counted together.
#pragma once

#include "engine/core/diagnostic.h"
#include "engine/formats/tiff/axes.h"
#include "engine/formats/tiff/chain.h"

namespace warptally {

/// Changes `axes` to the pages that may be pooled: without what would count the same pixels again or is no part of the
/// specimen, and with the stains of a scene as the channels of one page. Returns notices of what is left out. Throws
/// UsageError where it cannot tell.
std::vector<Diagnostic> keepPoolablePages(TiffAxes& axes, const InputFile& file,
                                          const std::vector<TiffDirectory>& directories, const std::stop_token& stop);

/// Makes each directory a page.
void pageEachDirectory(TiffAxes& axes, std::uint64_t directories);

} // namespace warptally

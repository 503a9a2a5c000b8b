// Saved results, with all that is derived from them.
#include "engine/saved/result.h"
#include "tests/fuzz/input.h"

namespace warptally {

void fuzz(const std::string& path, std::string_view /*content*/) {
    isSavedResult(path);
    loadResult(path);
}

} // namespace warptally

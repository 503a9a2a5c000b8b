#include "app/views/compare/provenance.h"

#include "app/widgets/controls.h"
#include "engine/core/wording.h"

namespace warptally {

QString provenanceOf(const BenchRun& run, bool measuredNow) {
    const Machine& machine = run.machine;
    const unsigned cap = machine.card.empty() ? 0 : run.settings.sharedKilobytes;
    const std::string device = machine.card.empty()
                                   ? machine.processor + ", " + counted(machine.cores, "core")
                                   : machine.card + (cap == 0 ? "" : " capped at " + std::to_string(cap) + " KB");
    return qt(measuredNow ? "Measured now on " + device : "Recorded on " + device + ", " + machine.date);
}

} // namespace warptally

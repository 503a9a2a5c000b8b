#include "kernels/runtime/kernel_set.h"

#include "kernels/passes/passes.cuh"

namespace warptally::kernels::WARPTALLY_BUILD {

#define METHOD(name)                                                                                                   \
    namespace methods::name {                                                                                          \
    KernelMethod method();                                                                                             \
    }
#include "kernels/methods/list.inc"
#undef METHOD

const KernelSet& kernelSet() {
    static const KernelSet set = [] {
        KernelSet made{{}, findExtremes, sumDeviations, generate, startReading, flushCache, findTallest, countMatches};
#define METHOD(name) made.methods.push_back(methods::name::method());
#include "kernels/methods/list.inc"
#undef METHOD
        return made;
    }();
    return set;
}

} // namespace warptally::kernels::WARPTALLY_BUILD

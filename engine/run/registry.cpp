#include "engine/run/registry.h"

#include "engine/core/errors.h"
#include "engine/cpu/cpu_methods.h"
#include "engine/gpu/gpu_methods.h"
#include "engine/run/auto_method.h"

#include <fmt/format.h>

namespace warptally {

const std::vector<std::unique_ptr<Method>>& allMethods() {
    static const std::vector<std::unique_ptr<Method>> methods = [] {
        std::vector<std::unique_ptr<Method>> list = gpuMethods();
        list.insert(list.begin(), cpuMethod());
        list.insert(list.begin(), plainMethod());
        list.insert(list.begin(), referenceMethod());
        list.push_back(autoMethod());
        return list;
    }();
    return methods;
}

const Method& methodNamed(std::string_view id) {
    std::string known;
    for (const std::unique_ptr<Method>& method : allMethods()) {
        if (method->id() == id) {
            return *method;
        }
        known += " " + method->id();
    }
    throw UsageError(fmt::format("--method: there is no method '{}'. Choose from{}.", id, known));
}

} // namespace warptally

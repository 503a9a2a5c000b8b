#include "engine/run/registry.h"

#include "engine/core/choice_named.h"
#include "engine/cpu/cpu_methods.h"
#include "engine/gpu/gpu_methods.h"
#include "engine/run/auto_method.h"

#include <fmt/format.h>

#include <mutex>

namespace warptally {
namespace {

struct Registry {
    Registry() {
        owned.insert(owned.begin(), cpuMethod());
        owned.insert(owned.begin(), plainMethod());
        owned.insert(owned.begin(), referenceMethod());
        owned.push_back(autoMethod());
        std::ranges::transform(owned, std::back_inserter(listed), [](const auto& method) { return method.get(); });
        builtIn = std::ssize(listed);
    }

    std::mutex mutex;
    std::vector<std::unique_ptr<Method>> owned = gpuMethods();
    std::vector<const Method*> listed;
    std::ptrdiff_t builtIn = 0;
};

Registry& registry() {
    static Registry one;
    return one;
}

} // namespace

std::vector<const Method*> allMethods() {
    const std::scoped_lock lock(registry().mutex);
    return registry().listed;
}

void addMethod(std::unique_ptr<Method> method) {
    auto& [mutex, owned, listed, builtIn] = registry();
    const std::scoped_lock lock(mutex);
    const auto same = std::ranges::find(listed, method->id(), &Method::id);
    if (same - listed.begin() < builtIn) {
        throw UsageError(Option::Method, fmt::format("'{}' is a built-in method. Choose another name.", method->id()));
    }
    (same == listed.end() ? listed.emplace_back() : *same) = owned.emplace_back(std::move(method)).get();
}

bool isBuiltInMethod(std::string_view id) {
    const std::vector<const Method*> all = allMethods();
    return std::ranges::find(all, id, &Method::id) - all.begin() < registry().builtIn;
}

const Method& methodNamed(std::string_view id) {
    const Method* const method = choiceNamed(allMethods(), id, Option::Method, &Method::id);
    return *method;
}

} // namespace warptally

// Writes synthetic samples straight into a device's memory.
#include "kernels/device/loops.cuh"
#include "kernels/device/synthetic.h"
#include "kernels/passes/passes.cuh"
#include "kernels/runtime/launch.cuh"

namespace warptally::kernels::WARPTALLY_BUILD {
namespace {

template <class Word>
__global__ void generateSamples(Recipe recipe, std::uint64_t first, unsigned count, Span<std::byte> out) {
    for (const unsigned i : gridStride(count)) {
        out.as<Word>()[i] = static_cast<Word>(syntheticSample(recipe, first + i));
    }
}

} // namespace

void generate(Device& device, const Recipe& recipe, std::uint64_t first, std::uint64_t count, std::byte* target) {
    constexpr unsigned blockThreads = 256;
    const unsigned bytes = recipe.encoding.bytes;
    const auto kernel = withWord(bytes, []<class Word>(Word) { return &generateSamples<Word>; });
    const LaunchPlan plan = planFor(device, kernel, {blockThreads}, divideUp(count, blockThreads));
    for (std::uint64_t done = 0; done < count; done += maxLaunchSamples) {
        const std::uint64_t now = lesser(count - done, maxLaunchSamples);
        launch(device, kernel, plan, recipe, first + done, static_cast<unsigned>(now),
               {target + done * bytes, now * bytes});
    }
}

} // namespace warptally::kernels::WARPTALLY_BUILD

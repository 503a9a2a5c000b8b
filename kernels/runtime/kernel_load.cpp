#include "kernels/runtime/kernel_load.h"

#include <atomic>
#include <chrono>

namespace warptally::kernels {
namespace {

std::atomic<unsigned> loadsUnderWay = 0;
std::atomic<std::chrono::steady_clock::time_point> latestLoadBegan;

} // namespace

KernelLoad::KernelLoad() {
    latestLoadBegan = std::chrono::steady_clock::now();
    ++loadsUnderWay;
}

KernelLoad::~KernelLoad() {
    --loadsUnderWay;
}

std::string KernelLoad::notice() {
    return loadsUnderWay != 0 && std::chrono::steady_clock::now() - latestLoadBegan.load() > std::chrono::seconds(1)
               ? "The driver is compiling the kernels for this GPU. It does so once, which may take a minute."
               : "";
}

} // namespace warptally::kernels

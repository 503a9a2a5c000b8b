#include "kernels/runtime/loaded_ptx.h"

#include "kernels/runtime/card.cuh"
#include "kernels/runtime/errors.h"

#include <cuda.h>

namespace warptally::kernels {
namespace {

/// Through the runtime, so that the program starts on a machine with no driver.
template <class Function>
Function* driverFunction(const char* name) {
    void* function = nullptr;
#if CUDART_VERSION >= 12050
    check(cudaGetDriverEntryPointByVersion(name, &function, 12000, cudaEnableLegacyStream), "starting");
#else
    check(cudaGetDriverEntryPoint(name, &function, cudaEnableLegacyStream), "starting");
#endif
    return function != nullptr ? reinterpret_cast<Function*>(function)
                               : throw DeviceError("The NVIDIA driver is too old.");
}

#define WARPTALLY_DRIVER(name) static auto* const name = driverFunction<decltype(::name)>(#name)

/// The runtime has the same numbers for the same failures.
void checkDriver(CUresult status, const char* doing) {
    check(static_cast<cudaError_t>(status), doing);
}

class CardModule final : public LoadedPtx {
public:
    CardModule(Card& card, const std::string& text) : m_card(card) {
        WARPTALLY_DRIVER(cuModuleLoadDataEx);
        card.select();
        std::string log(2048, '\0');
        std::array names{CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
        std::array<void*, 2> values{log.data(), reinterpret_cast<void*>(log.size() - 1)};
        if (cuModuleLoadDataEx(&m_module, text.c_str(), names.size(), names.data(), values.data()) != CUDA_SUCCESS) {
            throw DeviceError(std::string("The driver refuses its PTX. It may be older than the compiler. ") +
                              log.c_str());
        }
    }

    ~CardModule() override { m_unload(m_module); }

    unsigned prepare(const ptx::Launch& launch) override {
        WARPTALLY_DRIVER(cuModuleGetFunction);
        WARPTALLY_DRIVER(cuFuncSetAttribute);
        WARPTALLY_DRIVER(cuFuncGetAttribute);
        auto& [function, sharedBytes] = m_functions[launch.kernel];
        sharedBytes = std::max(sharedBytes, static_cast<int>(launch.sharedBytes));
        int registers = 0;
        checkDriver(cuModuleGetFunction(&function, m_module, launch.kernel.c_str()), "loading a kernel");
        checkDriver(cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, sharedBytes),
                    "reserving shared memory");
        checkDriver(cuFuncGetAttribute(&registers, CU_FUNC_ATTRIBUTE_NUM_REGS, function), "loading a kernel");
        return static_cast<unsigned>(registers);
    }

    void launch(const ptx::Launch& launch, const std::array<std::byte*, ptx::FixedVariables>& arrays) override {
        std::vector<std::uint64_t> values(launch.arguments.size());
        std::vector<void*> pointers;
        for (const ptx::Argument& argument : launch.arguments) {
            std::uint64_t& value = values[pointers.size()];
            value = argument.array ? reinterpret_cast<std::uint64_t>(arrays.at(*argument.array)) : argument.bits;
            pointers.push_back(&value);
        }
        const auto [gridX, gridY, gridZ] = launch.grid.sides;
        const auto [x, y, z] = launch.block.sides;
        checkDriver(m_launch(m_functions.at(launch.kernel).first, gridX, gridY, gridZ, x, y, z,
                             static_cast<unsigned>(launch.sharedBytes), m_card.select(), pointers.data(), nullptr),
                    "launching a kernel");
    }

private:
    Card& m_card;
    decltype(&cuLaunchKernel) m_launch = driverFunction<decltype(cuLaunchKernel)>("cuLaunchKernel");
    decltype(&cuModuleUnload) m_unload = driverFunction<decltype(cuModuleUnload)>("cuModuleUnload");
    CUmodule m_module = nullptr;
    std::map<std::string, std::pair<CUfunction, int>> m_functions; ///< With the most shared memory that it is given.
};

} // namespace

std::unique_ptr<LoadedPtx> loadPtx(Device& card, const std::string& text) {
    return std::make_unique<CardModule>(static_cast<Card&>(card), text);
}

} // namespace warptally::kernels

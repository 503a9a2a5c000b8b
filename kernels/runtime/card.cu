#include "kernels/runtime/card.cuh"

#include "kernels/runtime/caller.h"
#include "kernels/runtime/cards.h"
#include "kernels/runtime/errors.h"
#include "kernels/runtime/kernel_set.h"

#include <cub/version.cuh>

#include <algorithm>
#include <utility>

namespace warptally::kernels {
namespace {

using Event = std::unique_ptr<CUevent_st, decltype(&cudaEventDestroy)>;

class EventStopwatch final : public Stopwatch {
public:
    explicit EventStopwatch(const Card& card) : m_card(card) {}

    void start() override { record(); }
    void stop() override { record(); }

    double take() override {
        double seconds = 0;
        const std::size_t used = std::exchange(m_used, 0);
        for (std::size_t i = 0; i + 1 < used; i += 2) {
            float milliseconds = 0;
            check(cudaEventSynchronize(m_events[i + 1].get()), "running a kernel");
            check(cudaEventElapsedTime(&milliseconds, m_events[i].get(), m_events[i + 1].get()), "reading a time");
            seconds += milliseconds / 1e3;
        }
        return seconds;
    }

private:
    void record() {
        const cudaStream_t stream = m_card.select();
        if (m_used == m_events.size()) {
            cudaEvent_t event = nullptr;
            check(cudaEventCreate(&event), "making an event");
            m_events.emplace_back(event, &cudaEventDestroy);
        }
        check(cudaEventRecord(m_events[m_used++].get(), stream), "recording an event");
    }

    const Card& m_card;
    std::vector<Event> m_events;
    std::size_t m_used = 0;
};

DeviceProperties propertiesOf(const cudaDeviceProp& card, int index) {
    return {.name = card.name,
            .major = card.major,
            .minor = card.minor,
            .smCount = static_cast<unsigned>(card.multiProcessorCount),
            .threadsPerSm = static_cast<unsigned>(card.maxThreadsPerMultiProcessor),
            .blocksPerSm = static_cast<unsigned>(card.maxBlocksPerMultiProcessor),
            .registersPerSm = static_cast<unsigned>(card.regsPerMultiprocessor),
            .sharedPerSm = card.sharedMemPerMultiprocessor,
            .sharedPerBlock = card.sharedMemPerBlockOptin,
            .sharedReserved = card.reservedSharedMemPerBlock,
            .l2Bytes = static_cast<std::size_t>(card.l2CacheSize),
            .memoryBytes = card.totalGlobalMem,
            .index = index};
}

CardFailure failureOf(cudaError_t status) {
    switch (status) {
    case cudaErrorMemoryAllocation:
        return CardFailure::MemoryFull;
    case cudaErrorNoKernelImageForDevice:
        return CardFailure::NoCode;
    case cudaErrorUnsupportedPtxVersion:
        return CardFailure::PtxTooNew;
    case cudaErrorLaunchTimeout:
        return CardFailure::Watchdog;
    case cudaErrorAssert:
    case cudaErrorECCUncorrectable:
    case cudaErrorHardwareStackError:
    case cudaErrorIllegalAddress:
    case cudaErrorIllegalInstruction:
    case cudaErrorInvalidAddressSpace:
    case cudaErrorInvalidPc:
    case cudaErrorLaunchFailure:
    case cudaErrorMisalignedAddress:
        return CardFailure::ContextLost;
    default:
        return CardFailure::Passing;
    }
}

} // namespace

void check(cudaError_t status, const char* doing) {
    if (status == cudaSuccess) {
        return;
    }
    cudaGetLastError(); // Or the next launch would report this failure as its own.
    const CardFailure failure = failureOf(status);
    cudaDeviceProp card{};
    if (failure == CardFailure::NoCode) {
        cudaGetDeviceProperties(&card, currentCard());
    }
    throw DeviceError(
        cardProblem(failure, std::string(doing) + ": " + cudaGetErrorString(status), 10 * card.major + card.minor));
}

Card::Card(int index, DeviceProperties properties) : Device(std::move(properties)), m_index(index) {
    select();
    check(cudaStreamCreateWithFlags(&m_ownStream, cudaStreamNonBlocking), "starting");
    m_stream = m_ownStream;
}

Card::~Card() {
    cudaStreamDestroy(m_ownStream);
}

cudaStream_t Card::select() const {
    check(cudaSetDevice(m_index), "starting");
    return m_stream;
}

const KernelSet& Card::kernels() const {
    return native::kernelSet();
}

std::size_t Card::freeBytes() {
    select();
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "measuring its memory");
    return free;
}

Buffer Card::allocate(std::size_t bytes) {
    select();
    std::byte* memory = nullptr;
    check(cudaMalloc(&memory, std::max<std::size_t>(bytes, 1)), "allocating memory");
    return {memory, &cudaFree};
}

Buffer Card::allocatePinned(std::size_t bytes) {
    select();
    std::byte* memory = nullptr;
    check(cudaMallocHost(&memory, std::max<std::size_t>(bytes, 1)), "pinning memory");
    return {memory, &cudaFreeHost};
}

void Card::zero(void* target, std::size_t bytes) {
    check(cudaMemsetAsync(target, 0, bytes, select()), "clearing memory");
}

void Card::upload(void* target, const void* source, std::size_t bytes) {
    check(cudaMemcpyAsync(target, source, bytes, cudaMemcpyHostToDevice, select()), "uploading");
}

void Card::uploadAside(void* target, const void* pinned, std::size_t bytes) {
    select();
    check(cudaMemcpyAsync(target, pinned, bytes, cudaMemcpyHostToDevice, cudaStreamPerThread), "uploading");
}

void Card::finishAside() {
    select();
    check(cudaStreamSynchronize(cudaStreamPerThread), "uploading");
}

void Card::download(void* target, const void* source, std::size_t bytes) {
    check(cudaMemcpyAsync(target, source, bytes, cudaMemcpyDeviceToHost, select()), "downloading");
    finish();
}

void Card::finish() {
    check(cudaStreamSynchronize(select()), "running a kernel");
}

std::unique_ptr<Stopwatch> Card::makeStopwatch() {
    return std::make_unique<EventStopwatch>(*this);
}

CardList listCards() {
    CardList list;
    list.versions.runtime = CUDART_VERSION;
    list.versions.cub = std::to_string(CUB_MAJOR_VERSION) + "." + std::to_string(CUB_MINOR_VERSION) + "." +
                        std::to_string(CUB_SUBMINOR_VERSION);
    cudaDriverGetVersion(&list.versions.driver);
    int count = 0;
    cudaError_t status = cudaGetDeviceCount(&count);
    for (int index = 0; index < count && status == cudaSuccess; ++index) {
        cudaDeviceProp card{};
        status = cudaGetDeviceProperties(&card, index);
        if (status == cudaSuccess) {
            list.cards.push_back(propertiesOf(card, index));
        }
    }
    cudaGetLastError();
    if (list.cards.empty()) {
        list.whyNone = driverProblem(list.versions);
    }
    if (list.cards.empty() && list.whyNone.empty()) {
        list.whyNone = std::string("No NVIDIA card can be used: ") + cudaGetErrorString(status) +
                       ". Check it with nvidia-smi, and check CUDA_VISIBLE_DEVICES.";
    }
    return list;
}

std::unique_ptr<Device> openCard(int index) {
    const CardList list = listCards();
    if (list.cards.empty()) {
        throw NoCard(list.whyNone);
    }
    if (index < 0 || static_cast<std::size_t>(index) >= list.cards.size()) {
        throw DeviceError("There is no device " + std::to_string(index) + ": this machine has " +
                          std::to_string(list.cards.size()) + ", and they count from 0.");
    }
    return std::make_unique<Card>(index, list.cards[index]);
}

int currentCard() {
    int index = 0;
    if (cudaGetDevice(&index) != cudaSuccess) {
        cudaGetLastError();
        return 0;
    }
    return index;
}

void useStream(Device& card, CUstream_st* stream) {
    static_cast<Card&>(card).useStream(stream);
}

} // namespace warptally::kernels

#include <cuda_runtime.h>
#include <warptally/warptally.h>

#include <iostream>

namespace wt = warptally::api;

void check(cudaError_t status) {
    if (status != cudaSuccess) {
        throw std::runtime_error(cudaGetErrorString(status));
    }
}

int main() try {
    const std::vector<float> input{0.1F, 0.2F, 0.7F, 1.0F, 3.0F};
    wt::DeviceHistogram histogram(wt::SampleType::F32, wt::Bins::even(2, 0, 1), input.size());

    cudaStream_t stream = nullptr;
    float* samples = nullptr;
    std::uint64_t* counters = nullptr;
    check(cudaStreamCreate(&stream));
    check(cudaMalloc(&samples, input.size() * sizeof *samples));
    check(cudaMalloc(&counters, histogram.size() * sizeof *counters));
    check(cudaMemcpyAsync(samples, input.data(), input.size() * sizeof *samples, cudaMemcpyDefault, stream));

    histogram.count(wt::Samples(samples, input.size()), wt::Counters(counters, histogram.size()), stream);

    // A kernel on this stream could use the counters where they are.
    std::vector<std::uint64_t> counts(histogram.size());
    check(cudaMemcpyAsync(counts.data(), counters, counts.size() * sizeof *counters, cudaMemcpyDefault, stream));
    check(cudaStreamSynchronize(stream));
    std::cout << counts[0] << ' ' << counts[1] << ", and " << counts[histogram.indexOf(wt::Outside::Above)]
              << " above\n";

    check(cudaFree(counters));
    check(cudaFree(samples));
    check(cudaStreamDestroy(stream));
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}

// histogram: --type u8 --bins 256 --range 0:256
// launch: count<<<(n + 255) / 256, 256>>>(in, n, out)

__global__ void count(const unsigned char* data, int n,
                      unsigned* bins) {
    // Clear the block's own bins: one for each thread.
    __shared__ unsigned mine[256];
    mine[threadIdx.x] = 0;
    __syncthreads();

    // Count on the chip.
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        atomicAdd(&mine[data[i]], 1);
    __syncthreads();

    // Merge into the result.
    unsigned sum = mine[threadIdx.x];
    if (sum > 0)
        atomicAdd(&bins[threadIdx.x], sum);
}

// histogram: --type u8 --bins 32 --range 0:256 --tallest
// launch: count<<<(n + 255) / 256, 256>>>(in, n, out)
// launch: tallest<<<1, 32>>>(out, scratch)

__global__ void count(const unsigned char* data, int n,
                      unsigned* bins) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        atomicAdd(&bins[data[i] / 8], 1);
}

// One warp, with a lane for each bin.
__global__ void tallest(const unsigned* bins, int* winner) {
    int bin = threadIdx.x;
    unsigned height = bins[bin];
    for (int step = 16; step > 0; step /= 2) {
        unsigned h = __shfl_down_sync(~0u, height, step);
        int b = __shfl_down_sync(~0u, bin, step);
        if (h > height || (h == height && b < bin)) {
            height = h;
            bin = b;
        }
    }
    if (threadIdx.x == 0)
        *winner = bin;
}

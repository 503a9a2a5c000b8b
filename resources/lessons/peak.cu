// histogram: --type u8 --bins 256 --range 0:256 --tallest
// launch: count<<<(n + 255) / 256, 256>>>(in, n, out)
// launch: tallest<<<1, 32>>>(out, scratch)

__global__ void count(const unsigned char* data, int n,
                      unsigned* bins) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        atomicAdd(&bins[data[i]], 1);
}

__global__ void tallest(const unsigned* bins, int* winner) {
    int bin = threadIdx.x;
    for (int b = bin + 32; b < 256; b += 32)
        if (bins[b] > bins[bin])
            bin = b;
    unsigned height = bins[bin];
    for (int step = 16; step > 0; step /= 2) {
        unsigned h = __shfl_down_sync(~0u, height, step);
        if (h > height)
            height = h;
    }
    if (threadIdx.x == 0)
        *winner = bin;
}

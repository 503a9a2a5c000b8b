// histogram: --type u8 --bins 256 --range 0:256
// launch: count<<<(n + 255) / 256, 256>>>(in, n, out)
// launch: finish<<<1, 1>>>(n, out)

__global__ void count(const unsigned char* data, int n,
                      unsigned* bins) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        atomicAdd(&bins[data[i]], 1);
}

// One thread runs this, after all of count has ended.
__global__ void finish(int n, unsigned* bins) {
    // Your code here.
}

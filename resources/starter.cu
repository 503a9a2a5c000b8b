// histogram: --type u8 --bins 256 --range 0:256
// launch: count<<<(n + 255) / 256, 256>>>(in, n, out)

// One thread for each byte. It is right: now make it fast.
__global__ void count(const unsigned char* data, int n, unsigned* bins) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        atomicAdd(&bins[data[i]], 1);
    }
}

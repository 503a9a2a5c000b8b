// histogram: --type u8 --bins 256 --range 0:256
// launch: count<<<(n + 255) / 256, 256>>>(in, n, out)

__global__ void count(const unsigned char* data, int n,
                      unsigned* bins) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        unsigned char value = data[i];
        unsigned old = bins[value];
        bins[value] = old + 1;
    }
}

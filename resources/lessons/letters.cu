// histogram: --type u8 --bins 7 --range 97:125
// launch: count<<<(n + 255) / 256, 256>>>(in, n, out)

// Counts letters in groups of four: a-d, e-h, and so on.
__global__ void count(const char* text, int n, unsigned* bins) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        int bin = (text[i] - 'a') / 4;
        bins[bin]++;
    }
}

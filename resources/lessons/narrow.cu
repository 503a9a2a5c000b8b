// histogram: --type u8 --bins 4 --range 0:256
// launch: count<<<sms, 32>>>(in, n, out)

__device__ void flush(unsigned word, unsigned* bins) {
    for (int k = 0; k < 4; k++)
        atomicAdd(&bins[k], (word >> (k * 8)) & 255);
}

__global__ void count(const unsigned char* data, int n,
                      unsigned* bins) {
    unsigned word = 0; // Four counters of one byte.
    int first = blockIdx.x * blockDim.x + threadIdx.x;
    int stride = gridDim.x * blockDim.x;
    for (int i = first; i < n; i += stride) {
        word += 1 << (data[i] / 64 * 8);
    }
    flush(word, bins);
}

// histogram: --type u8 --bins 256 --range 0:256
// launch: count<<<min(n / 8192 + 1, 13 * sms), 64>>>(in, n, out)

const int ROUND = 64 * 255; // A byte counts up to 255.

__global__ void count(const unsigned char* data, int n,
                      unsigned* bins) {
    // Thread t owns column t. A word has four counters.
    __shared__ unsigned mine[64][64];
    int t = threadIdx.x;
    unsigned sums[4] = {0, 0, 0, 0};
    for (int start = blockIdx.x * ROUND; start < n;
         start += gridDim.x * ROUND) {
        for (int row = 0; row < 64; row++)
            mine[row][t] = 0;
        int end = min(start + ROUND, n);
        for (int i = start + t; i < end; i += 64) {
            unsigned char v = data[i];
            mine[v / 4][t] += 1 << (v % 4 * 8);
        }
        __syncthreads();
        // Flush: thread t adds up row t.
        for (int c = 0; c < 64; c++) {
            unsigned word = mine[t][(t + c) % 64];
            for (int k = 0; k < 4; k++)
                sums[k] += (word >> (k * 8)) & 255;
        }
        __syncthreads();
    }
    for (int k = 0; k < 4; k++)
        atomicAdd(&bins[4 * t + k], sums[k]);
}

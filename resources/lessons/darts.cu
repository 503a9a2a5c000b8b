// histogram: --bins 2 --range 0:256 --distribution darts
// launch: count<<<min(n / 2048 + 1, 8 * sms), 256>>>(n, out)
typedef unsigned long long u64;

// Threefry (Salmon and others, 2011): add, rotate and xor.
__device__ u64 scramble(u64 counter, u64 seed) {
    const int turns[] = {16, 42, 12, 31, 16, 32, 24, 21};
    const u64 key[] = {seed, 0, seed ^ 0x1BD11BDAA9FC1A22};
    u64 a = counter + seed, b = 0;
    for (int r = 1; r <= 20; r++) {
        int turn = turns[(r - 1) % 8];
        a += b;
        b = (b << turn | b >> (64 - turn)) ^ a;
        if (r % 4 == 0) {
            a += key[r / 4 % 3];
            b += key[(r / 4 + 1) % 3] + r / 4;
        }
    }
    return a;
}

__global__ void count(int n, unsigned* bins) {
    unsigned thrown = 0, inside = 0;
    int first = blockIdx.x * blockDim.x + threadIdx.x;
    int stride = gridDim.x * blockDim.x;
    for (int i = first; i < n; i += stride) {
        u64 bits = scramble(i, 1);
        u64 x = bits >> 32, y = bits & 0xffffffff;
        inside += x * x / 2 + y * y / 2 < 1ull << 63;
        thrown++;
    }
    atomicAdd(&bins[0], inside);
    atomicAdd(&bins[1], thrown - inside);
}

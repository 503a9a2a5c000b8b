// histogram: --type u8 --bins 256 --range 0:256
// launch: count<<<(n + 1023) / 1024, dim3(32, 32)>>>(in, n, out)

// A block takes a tile of 32 rows, each 32 bytes long.
__global__ void count(const unsigned char* data, int n,
                      unsigned* bins) {
    int row = threadIdx.x;
    int column = threadIdx.y;
    int i = blockIdx.x * 1024 + row * 32 + column;
    if (i < n)
        atomicAdd(&bins[data[i]], 1);
}

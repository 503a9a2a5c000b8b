// histogram: --type u8 --bins 64 --range 0:256
// launch: count<<<sms, 64>>>(in, n, out)

// Where a copy keeps a bin.
__device__ int place(int bin, int copy) {
    return copy * 64 + bin;
}

__global__ void count(const unsigned char* data, int n,
                      unsigned* bins) {
    __shared__ unsigned mine[64 * 32];
    for (int w = threadIdx.x; w < 64 * 32; w += 64)
        mine[w] = 0;
    __syncthreads();

    int lane = threadIdx.x % 32;
    int first = blockIdx.x * blockDim.x + threadIdx.x;
    int stride = gridDim.x * blockDim.x;
    for (int i = first; i < n; i += stride)
        atomicAdd(&mine[place(data[i] / 4, lane)], 1);

    __syncthreads();
    unsigned sum = 0;
    for (int c = 0; c < 32; c++)
        sum += mine[place(threadIdx.x, c)];
    atomicAdd(&bins[threadIdx.x], sum);
}

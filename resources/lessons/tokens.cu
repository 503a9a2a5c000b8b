// histogram: --type u16 --bins 20000 --range 0:20000
// launch: count<<<dim3(1, 2), 1024>>>(in, n, out)

const int SLICE = 8192; // Bins in a block: 32 KB.

__global__ void count(const unsigned short* data, int n,
                      unsigned* bins) {
    __shared__ unsigned mine[SLICE];
    for (int b = threadIdx.x; b < SLICE; b += blockDim.x)
        mine[b] = 0;
    __syncthreads();

    int low = blockIdx.y * SLICE;
    int first = blockIdx.x * blockDim.x + threadIdx.x;
    int stride = gridDim.x * blockDim.x;
    for (int i = first; i < n; i += stride) {
        int b = data[i] - low;
        if (b >= 0 && b < SLICE)
            atomicAdd(&mine[b], 1);
    }

    __syncthreads();
    for (int b = threadIdx.x; b < SLICE; b += blockDim.x)
        atomicAdd(&bins[low + b], mine[b]);
}

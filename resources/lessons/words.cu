// histogram: --type u8 --bins 64 --range 0:256
// launch: count<<<8 * sms, 256>>>(in, n, out)

__global__ void count(const unsigned char* data, int n,
                      unsigned* bins) {
    __shared__ unsigned mine[64];
    if (threadIdx.x < 64)
        mine[threadIdx.x] = 0;
    __syncthreads();

    int first = blockIdx.x * blockDim.x + threadIdx.x;
    int stride = gridDim.x * blockDim.x;
    const uchar4* words = (const uchar4*)data;
    for (int i = first; i < n / 4; i += stride) {
        uchar4 word = words[i];
        atomicAdd(&mine[word.x / 4], 1);
        atomicAdd(&mine[word.y / 4], 1);
        atomicAdd(&mine[word.z / 4], 1);
        atomicAdd(&mine[word.w / 4], 1);
    }

    __syncthreads();
    if (threadIdx.x < 64)
        atomicAdd(&bins[threadIdx.x], mine[threadIdx.x]);
}

// histogram: --type u8 --bins 256 --range 0:256
// launch: count<<<8 * sms, 256>>>(in, n, out)

__global__ void count(const unsigned char* data, int n,
                      unsigned* bins) {
    __shared__ unsigned mine[256];
    mine[threadIdx.x] = 0;
    __syncthreads();

    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    int threads = gridDim.x * blockDim.x;
    int length = (n + threads - 1) / threads;
    int end = min((thread + 1) * length, n);
    for (int i = thread * length; i < end; i++)
        atomicAdd(&mine[data[i]], 1);

    __syncthreads();
    unsigned sum = mine[threadIdx.x];
    if (sum > 0)
        atomicAdd(&bins[threadIdx.x], sum);
}

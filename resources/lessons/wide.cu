// histogram: --type u8 --bins 256 --range 0:256
// launch: count<<<min(n / 8192 + 1, 8 * sms), 256>>>(in, n, out)

__global__ void count(const unsigned char* data, int n,
                      unsigned* bins) {
    __shared__ unsigned mine[256];
    mine[threadIdx.x] = 0;
    __syncthreads();

    int first = blockIdx.x * blockDim.x + threadIdx.x;
    int stride = gridDim.x * blockDim.x;
    const uint4* pieces = (const uint4*)data;
    for (int i = first; i < n / 16; i += stride) {
        uint4 piece = pieces[i];
        unsigned words[] = {piece.x, piece.y, piece.z, piece.w};
        for (int k = 0; k < 16; k++) {
            unsigned char value = words[k / 4] >> (k % 4 * 8);
            atomicAdd(&mine[value], 1);
        }
    }
    if (first < n % 16) // The bytes that fill no piece.
        atomicAdd(&mine[data[n - 1 - first]], 1);

    __syncthreads();
    unsigned sum = mine[threadIdx.x];
    if (sum > 0)
        atomicAdd(&bins[threadIdx.x], sum);
}

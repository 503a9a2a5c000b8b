// histogram: --type u8 --bins 256 --range 0:256
// launch: count<<<min(n / 8192 + 1, 6 * sms), 256>>>(in, n, out)

__global__ void count(const unsigned char* data, int n,
                      unsigned* bins) {
    __shared__ unsigned mine[256 * 32];
    for (int w = threadIdx.x; w < 256 * 32; w += 256)
        mine[w] = 0;
    __syncthreads();

    int lane = threadIdx.x % 32;
    int first = blockIdx.x * blockDim.x + threadIdx.x;
    int stride = gridDim.x * blockDim.x;
    const uint4* pieces = (const uint4*)data;
    for (int i = first; i < n / 16; i += stride) {
        uint4 piece = pieces[i];
        unsigned words[] = {piece.x, piece.y, piece.z, piece.w};
        for (int k = 0; k < 16; k++) {
            unsigned char value = words[k / 4] >> (k % 4 * 8);
            atomicAdd(&mine[value * 32 + lane], 1);
        }
    }
    if (first < n % 16)
        atomicAdd(&mine[data[n - 1 - first] * 32 + lane], 1);

    __syncthreads();
    unsigned sum = 0;
    for (int c = 0; c < 32; c++) // Each lane starts in its bank.
        sum += mine[threadIdx.x * 32 + (lane + c) % 32];
    if (sum > 0)
        atomicAdd(&bins[threadIdx.x], sum);
}

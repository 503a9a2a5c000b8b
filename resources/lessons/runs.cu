// histogram: --type u8 --bins 256 --range 0:256
// launch: count<<<8 * sms, 256>>>(in, n, out)

__global__ void count(const unsigned char* data, int n,
                      unsigned* bins) {
    int current = 0;
    unsigned run = 0;
    int first = blockIdx.x * blockDim.x + threadIdx.x;
    int stride = gridDim.x * blockDim.x;
    for (int i = first; i < n; i += stride) {
        int value = data[i];
        if (value != current && run > 0) {
            atomicAdd(&bins[current], run);
            run = 0;
        }
        current = value;
        run++;
    }
    if (run > 0)
        atomicAdd(&bins[current], run);
}

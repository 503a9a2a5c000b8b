// histogram: --type u8 --bins 64 --range 0:256
// launch: count<<<sms, 256>>>(in, n, out)

__global__ void count(const unsigned char* data, int n,
                      unsigned* bins) {
    int current = 0;
    unsigned run = 0;
    int first = blockIdx.x * blockDim.x + threadIdx.x;
    int stride = gridDim.x * blockDim.x;
    for (int i = first; i < n; i += stride) {
        int bin = data[i] / 4;
        if (bin != current) {
            atomicAdd(&bins[current], run);
            current = bin;
            run = 0;
        }
        run++;
    }
}

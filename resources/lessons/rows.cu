// histogram: --type u8 --edges 0,255,256
// launch: count<<<(n + 255) / 256, 256>>>(in, n, out)

// Counts saturated pixels in bin 1, and the rest in bin 0.
// A block goes along the rows of the picture.
__global__ void count(const unsigned char* data, int n,
                      unsigned* bins) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i == 0)
        atomicAdd(&bins[0], n);
    if (i < n && data[i] == 255) {
        atomicSub(&bins[0], 1);
        atomicAdd(&bins[1], 1);
    }
}

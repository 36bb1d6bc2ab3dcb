// Put before every .cu file. Nothing here includes a header or has threads work together, so NVRTC alone compiles
// the kernels, and a loop over the threads runs them on a CPU.

using Index = long long;

__device__ inline Index thread_index() { return Index(blockIdx.x) * blockDim.x + threadIdx.x; }

// Takes the last coordinate off a row-major index.
__device__ inline int peel(Index& index, Index size) {
  Index coordinate = index % size;
  index /= size;
  return int(coordinate);
}

// As in NumPy, and unlike fmax and fmin, a NaN wins.
template <class T> __device__ T larger(T a, T b) { return a > b || a != a ? a : b; }
template <class T> __device__ T smaller(T a, T b) { return a < b || a != a ? a : b; }

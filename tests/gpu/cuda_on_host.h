// As much of CUDA as the kernels use, so that g++ can build them. The threads run one after another.

#include <utility>

#define __global__
#define __device__

struct Dimension { unsigned x; };
static Dimension blockIdx, blockDim, threadIdx;

#define MATHS(T, suffix)                                                        \
  inline T floor(T a) { return __builtin_floor##suffix(a); }                    \
  inline T ceil(T a) { return __builtin_ceil##suffix(a); }                      \
  inline T fmin(T a, T b) { return __builtin_fmin##suffix(a, b); }              \
  inline T fmax(T a, T b) { return __builtin_fmax##suffix(a, b); }
MATHS(float, f)
MATHS(double, )

namespace host {

template <class... Parameters, std::size_t... positions>
void call(void (*kernel)(Parameters...), void** arguments, std::index_sequence<positions...>) {
  kernel(*static_cast<Parameters*>(arguments[positions])...);
}

// Like cuLaunchKernel, it takes a pointer to each argument. Threads run backwards, in case a kernel relies on an order.
template <class... Parameters>
void launch(void (*kernel)(Parameters...), unsigned blocks, unsigned threads, void** arguments) {
  blockDim.x = threads;
  for (blockIdx.x = blocks; blockIdx.x--;)
    for (threadIdx.x = threads; threadIdx.x--;) call(kernel, arguments, std::index_sequence_for<Parameters...>());
}

template <class... Parameters>
const char* describe(void (*)(Parameters...)) { return __PRETTY_FUNCTION__; }

}  // namespace host

#define EXPORT(kernel)                                                          \
  extern "C" const char* parameters() { return host::describe(kernel); }        \
  extern "C" void launch(unsigned blocks, unsigned threads, void** arguments) { \
    host::launch(kernel, blocks, threads, arguments);                           \
  }

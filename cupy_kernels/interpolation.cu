// Resizes the middle axis of [outer, size, inner] to `count`. indices and weights are [taps, count].

template <class T>
__global__ void resample_axis(
    Index threads, const T* x, T* out, const int* indices, const T* weights,
    Index taps, Index size, Index count, Index inner) {
  Index i = thread_index(), outer = i;
  if (i >= threads) return;
  int offset = peel(outer, inner), position = peel(outer, count);
  const T* line = x + outer * size * inner + offset;
  T sum = line[indices[position] * inner] * weights[position];
  for (Index tap = position + count; tap < taps * count; tap += count) sum += line[indices[tap] * inner] * weights[tap];
  out[i] = sum;
}

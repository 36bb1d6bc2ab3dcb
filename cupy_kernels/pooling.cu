// The maximum or the sum of each window of [planes, depth, height, width].

struct Span { int start, stop; };

template <class T>
__global__ void pool(
    Index threads, const T* x, T* out, Index is_max,
    const Span* layers, const Span* rows, const Span* columns,
    Index out_depth, Index out_height, Index out_width,
    Index depth, Index height, Index width) {
  Index i = thread_index(), plane = i;
  if (i >= threads) return;
  Span across = columns[peel(plane, out_width)];
  Span down = rows[peel(plane, out_height)];
  Span deep = layers[peel(plane, out_depth)];
  T largest = T(-3.4028234663852886e38);  // where Paddle starts, and so what an empty window gives
  double sum = 0;                         // a window can be a whole image
  for (int layer = deep.start; layer < deep.stop; ++layer)
    for (int row = down.start; row < down.stop; ++row)
      for (int column = across.start; column < across.stop; ++column) {
        T value = x[((plane * depth + layer) * height + row) * width + column];
        if (is_max) largest = larger(largest, value);
        else sum += value;
      }
  out[i] = is_max ? largest : T(sum);
}

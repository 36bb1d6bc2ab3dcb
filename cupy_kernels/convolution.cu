// A window that slides over three axes. A plane is one channel of one image.

struct Axis {
  int size, positions, length, stride, pad, dilation;

  // Where in the image an element of the window lies at a position, or -1 in the padding.
  __device__ int cell(int position, int element) const {
    int at = position * stride + element * dilation - pad;
    return at >= 0 && at < size ? at : -1;
  }

  // The position at which an element of the window lies on a cell, or -1 if it never does.
  __device__ int position(int cell, int element) const {
    int moved = cell + pad - element * dilation;
    return moved >= 0 && moved % stride == 0 && moved / stride < positions ? moved / stride : -1;
  }
};

struct Window {
  Axis z, y, x;

  __device__ Index cells() const { return Index(z.size) * y.size * x.size; }
  __device__ Index positions() const { return Index(z.positions) * y.positions * x.positions; }
  __device__ Index elements() const { return Index(z.length) * y.length * x.length; }

  // Calls visit(element, value) with what each element sees of a plane at one position.
  template <class T, class Visit>
  __device__ void look(const T* plane, Index position, Visit visit) const {
    int px = peel(position, x.positions), py = peel(position, y.positions), pz = int(position), element = 0;
    for (int ez = 0; ez < z.length; ++ez)
      for (int ey = 0; ey < y.length; ++ey)
        for (int ex = 0; ex < x.length; ++ex) {
          Index cz = z.cell(pz, ez), cy = y.cell(py, ey), cx = x.cell(px, ex);
          visit(element++, cz < 0 || cy < 0 || cx < 0 ? T(0) : plane[(cz * y.size + cy) * x.size + cx]);
        }
  }
};

// im2col. columns is [planes, elements, positions], and a thread fills one position of one plane.
template <class T>
__global__ void patches(Index threads, const T* x, T* columns, const Window* geometry) {
  Index plane = thread_index();
  if (plane >= threads) return;
  const Window window = *geometry;
  Index positions = window.positions(), position = peel(plane, positions);
  T* column = columns + plane * window.elements() * positions + position;
  window.look(x + plane * window.cells(), position, [&](int element, T value) { column[element * positions] = value; });
}

// Each channel has `multiplier` filters of its own. out is [batch, filters, positions].
template <class T>
__global__ void depthwise(
    Index threads, const T* x, const T* weights, T* out, const Window* geometry, Index filters, Index multiplier) {
  Index i = thread_index(), plane = i;
  if (i >= threads) return;
  const Window window = *geometry;
  Index position = peel(plane, window.positions());
  const T* filter = weights + plane % filters * window.elements();
  T sum = 0;
  window.look(x + plane / multiplier * window.cells(), position, [&](int element, T value) {
    sum += filter[element] * value;
  });
  out[i] = sum;
}

// col2im. Each cell gathers what falls on it, so there are no atomics and the order of the sum is fixed.
template <class T>
__global__ void overlap_add(Index threads, const T* columns, T* out, const Window* geometry) {
  Index i = thread_index(), plane = i;
  if (i >= threads) return;
  const Window window = *geometry;
  const Axis &z = window.z, &y = window.y, &x = window.x;
  int cx = peel(plane, x.size), cy = peel(plane, y.size), cz = peel(plane, z.size);
  const T* column = columns + plane * window.elements() * window.positions();
  T sum = 0;
  for (int ez = 0; ez < z.length; ++ez)
    for (int ey = 0; ey < y.length; ++ey)
      for (int ex = 0; ex < x.length; ++ex, column += window.positions()) {
        Index pz = z.position(cz, ez), py = y.position(cy, ey), px = x.position(cx, ex);
        if (pz >= 0 && py >= 0 && px >= 0) sum += column[(pz * y.positions + py) * x.positions + px];
      }
  out[i] = sum;
}

// Regions of interest, reduced to a grid of bins. x is [images, channels, height, width], and a thread fills one
// element of [RoIs, channels, rows, columns].

struct Grid { int channels, height, width, rows, columns; };

template <class T>
struct Bin {
  int column, row;
  Index roi;
  const T* plane;

  __device__ Bin(Index i, const T* x, const int* images, const Grid& grid) {
    column = peel(i, grid.columns);
    row = peel(i, grid.rows);
    int channel = peel(i, grid.channels);
    roi = i;
    plane = x + (Index(images[roi]) * grid.channels + channel) * grid.height * grid.width;
  }
};

// down is [RoIs, rows, height] and across is [RoIs, columns, width]. Most of both is zero.
template <class T>
__global__ void weigh_bins(
    Index threads, const T* x, T* out, const int* images, const T* down, const T* across, const Grid* geometry) {
  Index i = thread_index();
  if (i >= threads) return;
  const Grid grid = *geometry;
  const Bin<T> bin(i, x, images, grid);
  down += (bin.roi * grid.rows + bin.row) * grid.height;
  across += (bin.roi * grid.columns + bin.column) * grid.width;
  T sum = 0;
  for (Index row = 0; row < grid.height; ++row) {
    if (down[row] == 0) continue;
    for (int column = 0; column < grid.width; ++column)
      if (across[column] != 0) sum += down[row] * bin.plane[row * grid.width + column] * across[column];
  }
  out[i] = sum;
}

// The cells of one bin along one axis, for a RoI from `first` to `last` inclusive.
struct Cells {
  int start, stop;

  template <class T>
  __device__ Cells(T first, T last, int bin, int bins, int size) {
    T pitch = larger(last - first + 1, T(1)) / bins;
    start = int(fmin(fmax(floor(bin * pitch) + first, T(0)), T(size)));
    stop = int(fmin(fmax(ceil((bin + 1) * pitch) + first, T(0)), T(size)));
  }
};

template <class T>
__global__ void largest_in_bins(
    Index threads, const T* x, T* out, Index* places, const int* images, const T* rois, const Grid* geometry) {
  Index i = thread_index();
  if (i >= threads) return;
  const Grid grid = *geometry;
  const Bin<T> bin(i, x, images, grid);
  const T* box = rois + 4 * bin.roi;
  const Cells down(box[1], box[3], bin.row, grid.rows, grid.height);
  const Cells across(box[0], box[2], bin.column, grid.columns, grid.width);
  T largest = 0;
  Index place = -1;
  for (Index row = down.start; row < down.stop; ++row)
    for (Index at = row * grid.width + across.start; at < row * grid.width + across.stop; ++at)
      if (place < 0 || (largest == largest && !(bin.plane[at] <= largest))) {  // the first NaN wins
        largest = bin.plane[at];
        place = at;
      }
  out[i] = largest;
  places[i] = place;
}

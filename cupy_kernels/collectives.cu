// Ops that span ranks. `stacked` is every rank's tensor, in rank order.

// x is [rows, ranks, width] and out is [rows, width].
template <class T>
__global__ void split_last_axis(Index threads, const T* x, T* out, Index rank, Index ranks, Index width) {
  Index i = thread_index();
  if (i >= threads) return;
  out[i] = x[(i / width * ranks + rank) * width + i % width];
}

// stacked is [ranks, rows, width] and out is [rows, ranks, width].
template <class T>
__global__ void concat_last_axis(Index threads, const T* stacked, T* out, Index ranks, Index width) {
  Index i = thread_index(), row = i;
  if (i >= threads) return;
  int column = peel(row, width), rank = peel(row, ranks);
  out[i] = stacked[rank * (threads / ranks) + row * width + column];
}

enum Reduction { SUM, MAX, MIN, PROD, AVG, ANY, ALL };  // as Paddle numbers them

template <class T> struct Wide { using type = long long; };
template <> struct Wide<float> { using type = double; };
template <> struct Wide<double> { using type = double; };

template <class T>
__global__ void reduce_ranks(Index threads, const T* stacked, T* out, Index ranks, Index reduction) {
  Index i = thread_index();
  if (i >= threads) return;
  typename Wide<T>::type total = stacked[i];
  for (Index rank = 1; rank < ranks; ++rank) {
    typename Wide<T>::type value = stacked[rank * threads + i];
    switch (reduction) {
      case SUM: case AVG: total += value; break;
      case MAX: case ANY: total = larger(total, value); break;
      case MIN: case ALL: total = smaller(total, value); break;
      case PROD: total *= value; break;
    }
  }
  out[i] = reduction == AVG ? T(double(total) / ranks) : T(total);
}

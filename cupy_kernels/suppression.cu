// Greedy non-maximum suppression of boxes (x1, y1, x2, y2) that come best first. `marks` has a row of bits for each
// box: the boxes that it would suppress.

template <class T>
__device__ T area(const T* box, T extra) {
  T width = box[2] - box[0], height = box[3] - box[1];
  return width < 0 || height < 0 ? T(0) : (width + extra) * (height + extra);
}

template <class T>
__device__ T overlap(const T* a, const T* b, T extra) {
  if (b[0] > a[2] || b[2] < a[0] || b[1] > a[3] || b[3] < a[1]) return 0;
  T width = smaller(a[2], b[2]) - larger(a[0], b[0]), height = smaller(a[3], b[3]) - larger(a[1], b[1]);
  T shared = (width + extra) * (height + extra);
  return shared / (area(a, extra) + area(b, extra) - shared);
}

template <class T>
__global__ void mark_overlaps(
    Index threads, const T* boxes, unsigned long long* marks, Index count, Index words, double threshold, Index extra) {
  Index i = thread_index();
  if (i >= threads) return;
  Index box = i / words, first = i % words * 64;
  unsigned long long word = 0;
  for (Index other = larger(first, box + 1); other < smaller(first + 64, count); ++other)
    if (!(overlap(boxes + 4 * other, boxes + 4 * box, T(extra)) <= T(threshold))) word |= 1ull << (other - first);
  marks[i] = word;
}

// One thread does this, since each choice depends on those before. `removed` and `is_kept` start as zeros.
template <class Word>
__global__ void sweep(
    Index threads, const Word* marks, Word* removed, bool* is_kept, Index count, Index words, Index limit) {
  if (thread_index() >= threads) return;
  for (Index box = 0, kept = 0; box < count && kept != limit; ++box) {
    if ((removed[box / 64] >> (box % 64)) & 1) continue;
    is_kept[box] = true;
    ++kept;
    for (Index word = box / 64; word < words; ++word) removed[word] |= marks[box * words + word];
  }
}

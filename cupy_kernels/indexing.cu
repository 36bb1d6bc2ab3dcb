// Scattering without atomics, which would leave the order to chance. `order` sorts `places` stably, and the thread at
// the start of each run of equal places applies the whole run.

enum Combine { ASSIGN, ADD, MULTIPLY, MAXIMUM, MINIMUM };

template <class T>
__global__ void update_at(
    Index threads, const T* values, T* result, const Index* places, const Index* order, Index combine) {
  Index i = thread_index();
  if (i >= threads) return;
  Index place = places[order[i]];
  if (i > 0 && places[order[i - 1]] == place) return;
  T total = result[place];
  for (; i < threads && places[order[i]] == place; ++i) {
    T value = values[order[i]];
    switch (combine) {
      case ASSIGN: total = value; break;
      case ADD: total += value; break;
      case MULTIPLY: total *= value; break;
      case MAXIMUM: total = larger(total, value); break;
      case MINIMUM: total = smaller(total, value); break;
    }
  }
  result[place] = total;
}

"""The order in which Paddle's CPU kernels leave equal elements.

They call the C++ library's `sort`, `partial_sort` and `nth_element`, which are not stable but are deterministic, and
a model that reads the indices can tell them apart. These functions make the same moves on one row. They take its
keys, and give the positions of the smallest in ascending order.
"""

from collections.abc import Sequence

Keys = Sequence[float]
SHORT_ROW = 16
"""Up to this length `sort` is an insertion sort, which is stable."""


def by_sort(keys: Keys, order: list[int] | None = None) -> list[int]:
    order = list(range(len(keys))) if order is None else order
    pending = [(0, len(order))]
    while pending:
        first, last = pending.pop()
        if last - first > SHORT_ROW:
            cut = _partition(keys, order, first, last)
            pending += [(first, cut), (cut, last)]
    return sorted(order, key=keys.__getitem__)


def by_selection(keys: Keys, count: int, is_sorted: bool) -> list[int]:
    """`nth_element` puts the last one in its place, and `sort` then orders those before it."""
    order = list(range(len(keys)))
    first, last = 0, len(order)
    while last - first > 3:
        cut = _partition(keys, order, first, last)
        first, last = (cut, last) if cut < count else (first, cut)
    order[first:last] = sorted(order[first:last], key=keys.__getitem__)
    return [*by_sort(keys, order[: count - 1]), order[count - 1]] if is_sorted else order[:count]


def by_heap(keys: Keys, count: int) -> list[int]:
    """`partial_sort` keeps the best so far in a heap, with the worst of them on top."""
    heap = list(range(count))
    for parent in reversed(range(count // 2)):
        _sift(keys, heap, parent, count, heap[parent])
    for position in range(count, len(keys)):
        if keys[position] < keys[heap[0]]:
            _sift(keys, heap, 0, count, position)
    for size in reversed(range(1, count)):
        displaced, heap[size] = heap[size], heap[0]
        _sift(keys, heap, 0, size, displaced)
    return heap


def _partition(keys: Keys, order: list[int], first: int, last: int) -> int:
    """Splits a range round the median of three of its elements, and returns where the upper part starts."""
    candidates = first + 1, (first + last) // 2, last - 1
    a, b, c = (keys[order[at]] for at in candidates)
    median = candidates[(1 if b < c else 2 if a < c else 0) if a < b else (0 if a < c else 2 if b < c else 1)]
    order[first], order[median] = order[median], order[first]
    pivot, low, high = keys[order[first]], first + 1, last - 1
    while True:
        while keys[order[low]] < pivot:
            low += 1
        while pivot < keys[order[high]]:
            high -= 1
        if low >= high:
            return low
        order[low], order[high] = order[high], order[low]
        low, high = low + 1, high - 1


def _sift(keys: Keys, heap: list[int], top: int, size: int, item: int) -> None:
    """Moves a hole from `top` down to a leaf, and then lets `item` rise from there."""
    hole = top
    while (child := 2 * hole + 2) <= size:
        if child == size or keys[heap[child]] < keys[heap[child - 1]]:
            child -= 1
        heap[hole], hole = heap[child], child
    while hole > top and keys[heap[parent := (hole - 1) // 2]] < keys[item]:
        heap[hole], hole = heap[parent], parent
    heap[hole] = item

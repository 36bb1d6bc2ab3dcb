"""One op and its replacement, made as small as they can be made, and recognised when they come again."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from migrate.catalog.attributes import HINTS
from migrate.graph import Op, Shape, Value
from migrate.kernels.arguments import dense
from migrate.validate.shapes import related_sizes, smaller_sizes


class Sizing(NamedTuple):
    ops: Sequence[Op]
    """The original op, then those that replace it."""
    shapes: list[Shape]
    """Of the original's inputs that are not constant. Dynamic dimensions are still -1."""
    is_shrunk: bool
    """A pass counts, but a failure may only mean that the ops depend on the declared size."""

    def identity(self) -> Hashable:
        """Equal for ops that would do the same arithmetic."""
        numbers: dict[str, int] = {}
        parts: list[Any] = [self.shapes]
        for op in self.ops:
            parts += op.type, [item for item in op.attrs.items() if item[0] not in HINTS]
            for slots in (op.inputs, op.outputs):
                parts += [
                    (slot, numbers.setdefault(value.name, len(numbers)), value.dtype, value.lod_level)
                    for slot, values in slots.items()
                    for value in values
                ]
        return repr(parts)


def sizings(ops: Sequence[Op], declared: list[Shape], constants: Mapping[Value, Any]) -> Iterator[Sizing]:
    """Smallest first: with sizes shrunk in the attributes too, then only those that none mentions, then as declared."""
    fixed = {size for array in map(dense, constants.values()) if array.size <= 8 for size in array.ravel().tolist()}
    if smaller := smaller_sizes(declared, fixed):
        resized = [_resized(op, smaller) for op in ops]
        yield Sizing(resized, _with_sizes(declared, smaller), True)
        mentioned = {size for op in ops for _, held in _numbers(op) for size in held}
        related = related_sizes(declared, mentioned, fixed)
        yield Sizing([_resized(op, related) for op in ops], _with_sizes(declared, related), True)
        if mentioned & smaller.keys() and (smaller := smaller_sizes(declared, fixed | mentioned)):
            yield Sizing(ops, _with_sizes(declared, smaller), True)
    yield Sizing(ops, declared, False)


def _numbers(op: Op) -> Iterator[tuple[str, list[int]]]:
    """The attributes that could hold a size."""
    for name, held in op.attrs.items():
        if name not in HINTS and "dtype" not in name:
            items = held if type(held) is list else [held]
            if items and type(items[0]) is int:
                yield name, items


def _resized(op: Op, smaller: Mapping[int, int]) -> Op:
    changed = {}
    for name, items in _numbers(op):
        if not smaller.keys().isdisjoint(items):
            sizes = [smaller.get(size, size) for size in items]
            changed[name] = sizes if items is op.attrs[name] else sizes[0]
    return replace(op, attrs=op.attrs | changed) if changed else op


def _with_sizes(shapes: list[Shape], smaller: Mapping[int, int]) -> list[Shape]:
    return [tuple(smaller.get(size, size) for size in shape) for shape in shapes]

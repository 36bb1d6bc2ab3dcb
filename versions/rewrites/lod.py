"""Reads and writes a tensor's LoD with the three ops for it that every release has.

They are `sequence_pool`, `sequence_expand` and `lod_reset`. Whether any other op passes LoD on depends on the release,
so a rewrite ends by giving its result the LoD that it should have.
"""

from functools import cached_property

from migrate.rewriting import Builder, Value, rewrite, tensor
from migrate.rewriting.lod import carrier

_LOD_RESET_DTYPES = ("float32", "float64", "int32", "int64")


def with_lod_of(b: Builder, x: Value, other: Value) -> Value:
    """`x`, with every level of the LoD of a tensor that has as many rows."""
    return _lod_reset(b, x, other, max(other.lod_level, 1))


def with_offsets(b: Builder, x: Value, offsets: Value) -> Value:
    """`x`, with one level of LoD. `offsets` is an int32 vector from 0 to its number of rows, and has no LoD itself."""
    return _lod_reset(b, x, offsets, 1)


def _lod_reset(b: Builder, x: Value, y: Value, lod_level: int) -> Value:
    held = x if x.dtype in _LOD_RESET_DTYPES else b.cast(x, "float32")
    reset = b.lod_reset(held, y, target_lod=[], append=False, like=held.copy(lod_level=lod_level))
    return b.cast(reset, x.dtype)


@rewrite(keeps_gradient=True)
def restore_lod(b: Builder) -> dict[str, list[Value]]:
    """A later op needs the LoD of this op's input, which the target would not hand on."""
    op = b.op
    b.again()
    assert b.repeated
    return {
        slot: [with_lod_of(b, value, carrier(op.op)) for value in values]
        for slot, values in b.repeated.outputs.items()
        if op.is_used(slot) and slot in (op.main_output, "Indices", "indices")
    }


@rewrite(when=lambda op: not (op.has("y") and op.attr("target_lod")))
def lod_reset_with_both(b: Builder, y: Value | None, *, target_lod: list[int]) -> Value:
    """The kernel reads only the operand, so the attribute may hold anything."""
    return b.again(y=y or b.constant(target_lod, "int32"), target_lod=target_lod or [0])


def count_up_to(b: Builder, end: int | Value) -> Value:
    """The int32 vector 0, 1, ... `end` - 1."""
    start, stop, step = (b.full([1], n, "int32") if isinstance(n, int) else n for n in (0, end, 1))
    return b.arange(start, stop, step, dtype="int32", like=tensor("int32", end if isinstance(end, int) else -1))


def offsets_of(b: Builder, lengths: Value) -> Value:
    """Zero, and then the running total of an int32 vector."""
    return b.cumsum(b.concat([b.full([1], 0, "int32"), lengths], 0), 0, flatten=False)


class Sequences:
    """The innermost sequences of a tensor. Each fact is an int32 vector, emitted when it is first asked for.

    Paddle cannot tell the lengths of a batch that has fewer rows than sequences, and raises on one.
    """

    def __init__(self, b: Builder, x: Value) -> None:
        self.b, self.carrier = b, x

    @classmethod
    def of_lengths(cls, b: Builder, lengths: Value) -> "Sequences":
        """Sequences that no tensor has yet."""
        lengths = b.cast(b.reshape(lengths, [-1]), "int32")
        offsets = offsets_of(b, lengths)
        rows = b.slice(offsets, [-1], [2**31 - 1], axes=[0], like=tensor("int32", 1))
        sequences = cls(b, with_offsets(b, b.full([rows, 1], 1, "float32"), offsets))
        sequences.lengths, sequences.offsets = lengths, offsets
        return sequences

    def given_to(self, x: Value) -> Value:
        """`x`, divided into these sequences."""
        return with_lod_of(self.b, x, self.carrier)

    @cached_property
    def outer(self) -> "Sequences":
        """For a tensor with two levels of LoD: the outer sequences, whose rows are the inner ones."""
        return Sequences(self.b, self._pooled_ones)

    @cached_property
    def rows(self) -> Value:
        return self.b.slice(self.b.shape(self.carrier), [0], [1], axes=[0])

    @cached_property
    def count(self) -> int | Value:
        return self.b.dim(self.lengths, 0)

    @cached_property
    def lengths(self) -> Value:
        return self.b.cast(self.b.reshape(self._pooled_ones, [-1]), "int32")

    @cached_property
    def longest(self) -> Value:
        return self.b.max(self.lengths, axis=[0], keepdim=True)

    @cached_property
    def offsets(self) -> Value:
        """The row at which each starts, and then the number of rows."""
        return offsets_of(self.b, self.lengths)

    @cached_property
    def starts(self) -> Value:
        return self.b.slice(self.offsets, [0], [-1], axes=[0])

    @cached_property
    def ids(self) -> Value:
        """For each row, the sequence that it belongs to."""
        b = self.b
        numbers = b.reshape(count_up_to(b, self.count), [-1, 1])
        return b.reshape(b.sequence_expand(numbers, self.carrier, ref_level=-1, like=tensor("int32", -1, 1)), [-1])

    @cached_property
    def positions(self) -> Value:
        """For each row, its place in its sequence."""
        return self.b.subtract(count_up_to(self.b, self.rows), self.per_row(self.offsets))

    def per_row(self, x: Value) -> Value:
        """For each row, its sequence's entry of `x`."""
        return self.b.gather(x, self.ids, 0)

    def sums(self, x: Value) -> Value:
        """For each sequence, the sum of its rows of a float matrix."""
        x = self.given_to(x)
        like = tensor(x.dtype, -1, x.shape[1]).copy(lod_level=x.lod_level - 1)
        return self.b.sequence_pool(x, is_test=True, pooltype="SUM", pad_value=0.0, like=like)[0]

    @cached_property
    def _pooled_ones(self) -> Value:
        return self.sums(self.b.full([self.rows, 1], 1, "float32"))

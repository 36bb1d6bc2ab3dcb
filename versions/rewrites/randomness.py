"""Ops that draw random numbers. They keep their distribution, and with a fixed seed have to keep their numbers."""

from migrate.rewriting import Builder, Value, rewrite, stand_in
from migrate.rewriting.sizes import Size, shape_of


def _concede_stream(b: Builder) -> None:
    if b.op.attr("seed"):
        b.concede("random-stream", f"its seed is fixed, and {b.target.title} draws other numbers from the same seed")


@rewrite(when=lambda op: op.attr("seed"), keeps_gradient=True)
def other_generator(b: Builder) -> Value:
    _concede_stream(b)
    return b.again()


@stand_in("gaussian_random_batch_size_like")
def gaussian_of_batch_size(
    b: Builder, input: Value, *, shape: list[int], input_dim_idx: int, output_dim_idx: int, mean: float, std: float
) -> Value:
    """`gaussian_random` takes its shape at run time."""
    _concede_stream(b)
    sizes: list[Size] = list(shape)
    sizes[output_dim_idx] = b.dim(input, input_dim_idx)
    return b.gaussian(sizes, mean=mean, std=std, seed=b.op.attr("seed"), dtype=b.op.dtype())


@stand_in("sampling_id", when=lambda op: (op.attr("min"), op.attr("max")) == (0, 1))
def sampling_as_multinomial(b: Builder, x: Value) -> Value:
    """`multinomial` draws a class from each row of probabilities."""
    _concede_stream(b)
    drawn = b.multinomial(x, 1, replacement=True, like=x.copy(dtype="int64", dims=(x.shape[0], 1)))
    return b.reshape(drawn, [-1])


@stand_in("bernoulli")
def bernoulli_from_uniform(b: Builder, x: Value) -> Value:
    """A uniform number falls below p with probability p."""
    drawn = b.uniform(shape_of(b, x), 0.0, 1.0, dtype=x.dtype, seed=0, like=x)
    return b.cast(b.less_than(drawn, x), x.dtype)

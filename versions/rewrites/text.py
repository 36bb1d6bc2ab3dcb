"""Text matching ops that were removed. They treat each sequence as an image [channel, row, column] of its own size."""

from migrate.rewriting import Builder, Value, stand_in

from .lod import Sequences, count_up_to
from .sequences import windows

_LOWEST_FLOAT = -3.4e38


def _column(b: Builder, x: Value) -> Value:
    return b.reshape(x, [-1, 1])


def _is_within(b: Builder, index: Value, size: Value) -> Value:
    return b.cast(b.logical_and(b.greater_equal(index, 0), b.less_than(index, size)), "int32")


@stand_in("var_conv_2d")
def var_conv_by_gather(
    b: Builder,
    x: Value,
    row: Value,
    column: Value,
    w: Value,
    *,
    input_channel: int,
    output_channel: int,
    kernel_h: int,
    kernel_w: int,
    stride_h: int,
    stride_w: int,
) -> Value:
    """The patch around each output pixel is gathered, and multiplied by the filter."""
    heights, widths = Sequences(b, row).lengths, Sequences(b, column).lengths
    new_heights, new_widths = (
        b.floor_divide(b.add(sizes, stride - 1), stride) for sizes, stride in ((heights, stride_h), (widths, stride_w))
    )
    pixels = Sequences.of_lengths(b, b.multiply(new_heights, new_widths))
    start, height, width, new_width = (
        _column(b, pixels.per_row(sizes)) for sizes in (Sequences(b, x).starts, heights, widths, new_widths)
    )
    taps = [
        (channel, down - kernel_h // 2, across - kernel_w // 2)
        for channel in range(input_channel)
        for down in range(kernel_h)
        for across in range(kernel_w)
    ]
    channels, downs, acrosses = (b.constant(part, "int32", [1, len(taps)]) for part in zip(*taps))
    place = _column(b, pixels.positions)
    ys = b.add(b.multiply(b.floor_divide(place, new_width), stride_h), downs)
    xs = b.add(b.multiply(b.remainder(place, new_width), stride_w), acrosses)
    inside = b.add(b.multiply(b.add(b.multiply(height, channels), ys), width), xs)
    # Row 0 is the padding.
    index = b.multiply(b.add(inside, b.add(start, 1)), b.multiply(_is_within(b, ys, height), _is_within(b, xs, width)))
    source = b.concat([b.full([1, 1], 0, x.dtype), x], 0)
    patches = b.reshape(b.gather(source, b.reshape(index, [-1]), 0), [-1, len(taps)])

    images = Sequences.of_lengths(b, b.multiply(pixels.lengths, output_channel))
    area = images.per_row(pixels.lengths)
    pixel = b.add(images.per_row(pixels.starts), b.remainder(images.positions, area))
    pairs = b.stack([pixel, b.floor_divide(images.positions, area)], axis=1)
    return images.given_to(_column(b, b.gather_nd(b.matmul(patches, w, transpose_y=True), pairs)))


@stand_in("sequence_topk_avg_pooling")
def topk_average_by_gather(
    b: Builder, x: Value, row: Value, column: Value, *, topks: list[int], channel_num: int
) -> Value:
    """The rows of every channel are padded to one width, and the largest numbers of each averaged."""
    rows, columns, most = Sequences(b, row), Sequences(b, column), max(topks)
    start, height, width = (
        _column(b, rows.per_row(sizes)) for sizes in (Sequences(b, x).starts, rows.lengths, columns.lengths)
    )
    channels = b.constant(range(channel_num), "int32", [1, channel_num])
    starts = b.add(b.multiply(b.add(b.multiply(height, channels), _column(b, rows.positions)), width), start)
    widths = _column(b, b.tile(width, [1, channel_num]))
    padding = b.full([1], _LOWEST_FLOAT, x.dtype)
    lines = windows(b, b.reshape(x, [-1]), starts, widths, b.maximum(columns.longest, most), padding)
    largest, _ = b.topk(lines, most, axis=-1)
    is_real = b.cast(b.greater_than(widths, count_up_to(b, most)), x.dtype)
    shares = b.constant([(rank < k) / k for rank in range(most) for k in topks], x.dtype, [most, len(topks)])
    return rows.given_to(b.reshape(b.matmul(b.multiply(largest, is_real), shares), [-1, channel_num * len(topks)]))

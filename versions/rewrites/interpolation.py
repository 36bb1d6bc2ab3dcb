"""Resizing. A scale decides two things, the size of the result and the step between samples, and both have changed."""

import functools
from typing import Any

from migrate.rewriting import Builder, Number, OpView, Value, rewrite, stand_in, tensor, translation
from migrate.rewriting.sizes import Size, as_tensor, entries, larger, minus, positions

from .images import as_float32, is_channels_last, resized, spatial_axes

_FIRST_VERSIONS = "nearest_interp linear_interp bilinear_interp trilinear_interp bicubic_interp"
# The weight of each neighbour, as a polynomial in the distance from the pixel below, highest power first.
_LINEAR = {0: (-1.0, 1.0), 1: (1.0, 0.0)}
_CUBIC = {
    -1: (-0.75, 1.5, -0.75, 0.0),
    0: (1.25, -2.25, 0.0, 1.0),
    1: (-1.25, 1.5, 0.75, 0.0),
    2: (0.75, -0.75, 0.0, 0.0),
}


class Resize:
    """An interpolation of either version, in either dialect."""

    def __init__(self, op: OpView) -> None:
        self.x, self.layout = op.input("X"), op.attr("data_layout")
        self.axes = spatial_axes(self.x, self.layout)
        self.options = {name: op.attr(name) for name in ("interp_method", "align_corners", "align_mode")}
        self.method, self.align_corners, align_mode = self.options.values()
        self.is_centered = (
            not self.align_corners and self.method != "nearest" and (align_mode == 0 or self.method == "bicubic")
        )
        self.size_names = ("out_d", "out_h", "out_w")[-len(self.axes) :]
        self.fixed_sizes = [op.attr(name) for name in ("out_d", "out_h", "out_w")][-len(self.axes) :]
        self.size_list, self.size_tensor = op.inputs("SizeTensor"), next(iter(op.inputs("OutSize")), None)
        self.scale_tensor = next(iter(op.inputs("Scale")), None)
        scale = op.attr("scale")
        self.scales = scale if isinstance(scale, list) else [scale] * len(self.axes) if scale > 0 else []
        if self.size_list:
            self.size_tensor, self.scale_tensor, self.scales = None, None, []
        if self.scale_tensor:
            self.scales = []
        self.is_scaled = bool(self.scales or self.scale_tensor)
        self.is_sized_by_scale = self.is_scaled and not self.size_tensor

    @property
    def has_whole_scales(self) -> bool:
        return bool(self.scales) and self.is_sized_by_scale and all(scale == int(scale) for scale in self.scales)

    @property
    def is_repetition(self) -> bool:
        return self.method == "nearest" and self.has_whole_scales and not self.align_corners

    @property
    def steps_by_scale(self) -> bool:
        """Whether the step between samples may be other than the ratio of the sizes."""
        return self.is_scaled and not self.align_corners and not self.has_whole_scales

    def factors(self, b: Builder) -> list[Number]:
        if self.scale_tensor is None:
            return self.scales
        if self.scale_tensor.shape in ((), (1,)):
            return [b.reshape(self.scale_tensor, [1])] * len(self.axes)
        return b.split_with_num(self.scale_tensor, 0, num=len(self.axes))

    def sizes(self, b: Builder, precision: str) -> list[Size]:
        """Those of the result, where a size times a scale is worked out in this precision."""
        if not self.is_sized_by_scale:
            return entries(b, self.size_list or self.size_tensor or self.fixed_sizes)
        return [_scaled(b, b.dim(self.x, axis), scale, precision) for axis, scale in zip(self.axes, self.factors(b))]

    def size_arguments(self, b: Builder, sizes: list[Size], slot: str) -> dict[str, Any]:
        if all(isinstance(size, int) for size in sizes):
            return dict(zip(self.size_names, sizes))
        return {slot: _joined(b, sizes)}

    def emit(self, b: Builder, x: Value, **arguments: Any) -> Value:
        name = f"{self.method}_interp"
        return b.pir(name, x, data_format=self.layout, like=b.op.output(), **self.options, **arguments)


def _scaled(b: Builder, size: Size, scale: Number, precision: str) -> Size:
    if isinstance(size, int) and not isinstance(scale, Value):
        return int(as_float32(size * scale) if precision == "float32" else size * scale)
    factor = b.cast(scale, precision) if isinstance(scale, Value) else scale
    return b.cast(b.multiply(b.cast(as_tensor(b, size), precision), factor), "int32")


def _joined(b: Builder, sizes: list[Size]) -> Value:
    fixed = [size for size in sizes if isinstance(size, int)]
    return b.constant(fixed, "int32") if fixed == sizes else b.concat([as_tensor(b, size) for size in sizes], 0)


def _steps_by_scale(op: OpView) -> bool:
    return Resize(op).steps_by_scale


@rewrite(when=_steps_by_scale)
def resize_to_size(b: Builder) -> Value:
    resize = Resize(b.op)
    sizes = resize.sizes(b, "float32")
    return resize.emit(b, first_layers(b, resize, sizes), **resize.size_arguments(b, sizes, "out_size"))


@rewrite(when=_steps_by_scale)
def resize_by_scale(b: Builder) -> Value:
    resize = Resize(b.op)
    sizes = _joined(b, resize.sizes(b, "float32"))
    return resize.emit(b, resize.x, out_size=sizes, scale_tensor=resize.scale_tensor, scale=resize.scales)


def _size_depends_on_precision(op: OpView) -> bool:
    resize = Resize(op)
    sizes = [resize.x.shape[axis] for axis in resize.axes]
    return resize.is_sized_by_scale and (
        resize.scale_tensor is not None
        or any(
            (scale * 256) % 1 if size < 0 else int(size * scale) != int(as_float32(size * as_float32(scale)))
            for size, scale in zip(sizes, resize.scales)
        )
    )


def _has_float64_scale(op: OpView) -> bool:
    resize = Resize(op)
    return resize.is_sized_by_scale and any(
        as_float32(scale) != scale if size < 0 else int(size * scale) != int(size * as_float32(scale))
        for size, scale in zip((resize.x.shape[axis] for axis in resize.axes), resize.scales)
    )


@rewrite(when=_size_depends_on_precision)
def size_in_float32(b: Builder) -> Value:
    return b.again(OutSize=_joined(b, Resize(b.op).sizes(b, "float32")))


@translation(" ".join(f"pd_op.{name}" for name in _FIRST_VERSIONS.split()), when=_has_float64_scale)
@rewrite(when=_size_depends_on_precision)
def size_in_float64(b: Builder) -> Value:
    """A scale that is narrowed to float32 could give another size, so the size is spelled out."""
    return b.again(OutSize=_joined(b, Resize(b.op).sizes(b, "float64")))


def _collapsed_axes(resize: Resize, sizes: list[Size]) -> list[int]:
    """Those on which a line or a volume shrinks to one sample, whose place moved in 3.3."""
    if not resize.is_centered or len(resize.axes) == 2:
        return []
    return [axis for axis, size in zip(resize.axes, sizes) if size == 1 and resize.x.shape[axis] != 1]


def first_layers(b: Builder, resize: Resize, sizes: list[Size]) -> Value:
    axes = _collapsed_axes(resize, sizes)
    ones = [1] * len(axes)
    return b.slice(resize.x, [0] * len(axes), ones, axes=axes, like=resized(resize.x, axes, ones)) if axes else resize.x


def _collapses_an_axis(op: OpView) -> bool:
    resize = Resize(op)
    return bool(_collapsed_axes(resize, [op.output().shape[axis] for axis in resize.axes]))


@rewrite(when=_collapses_an_axis)
def sample_first_layer(b: Builder) -> Value:
    resize = Resize(b.op)
    sizes = resize.sizes(b, "float32")
    return b.again(X=first_layers(b, resize, sizes), OutSize=_joined(b, sizes))


@rewrite(when=_collapses_an_axis)
def sample_middle_layer(b: Builder) -> Value:
    return sample_by_gathering(b, Resize(b.op))


def _has_int64_sizes(op: OpView) -> bool:
    return any(value.dtype == "int64" for value in op.inputs("SizeTensor") + op.inputs("OutSize"))


@rewrite(when=_has_int64_sizes)
def sizes_as_int32(b: Builder, out_size: Value | None, size_tensor: list[Value]) -> Value:
    return b.again(
        OutSize=out_size and b.cast(out_size, "int32"),
        SizeTensor=[b.cast(size, "int32") for size in size_tensor] or None,
    )


@stand_in(_FIRST_VERSIONS)
def second_version_of_resize(b: Builder) -> Value:
    """The second version does the same, with a scale for each axis."""
    resize = Resize(b.op)
    sizes = {"out_size": resize.size_tensor, "size_tensor": resize.size_list or None}
    sizes |= dict(zip(resize.size_names, resize.fixed_sizes))
    return resize.emit(b, resize.x, scale_tensor=resize.scale_tensor, scale=resize.scales, **sizes)


@stand_in("nearest_interp_v2 linear_interp_v2 bilinear_interp_v2 trilinear_interp_v2 bicubic_interp_v2")
def first_version_of_resize(b: Builder) -> Value:
    """The first version steps by the ratio of the sizes. Samples that fall elsewhere are gathered axis by axis."""
    resize = Resize(b.op)
    declared = [(resize.x.shape[axis], b.op.output().shape[axis]) for axis in resize.axes]
    is_ratio = resize.scales and all(
        n > 0 and as_float32(n / m) == as_float32(1 / s) for (n, m), s in zip(declared, resize.scales)
    )
    if (resize.steps_by_scale and not is_ratio) or resize.method == "linear" or _collapses_an_axis(b.op):
        return sample_by_gathering(b, resize)
    if resize.has_whole_scales and len(set(resize.scales)) == 1:
        size = {"scale": resize.scales[0]}
    else:
        size = resize.size_arguments(b, resize.sizes(b, "float64"), "OutSize")
    layout = "NHWC" if is_channels_last(resize.layout) else "NCHW"
    return b.desc(f"{resize.method}_interp", X=resize.x, data_layout=layout, **resize.options, **size)


def sample_by_gathering(b: Builder, resize: Resize) -> Value:
    x, factors = resize.x, resize.factors(b)
    for position, (axis, count) in enumerate(zip(resize.axes, resize.sizes(b, "float64"))):
        size = b.dim(x, axis)
        if count == 1 and (resize.align_corners or len(resize.axes) == 2):
            step: Number = 0.0
        elif resize.align_corners:
            step = _ratio(b, minus(b, size, 1), larger(b, minus(b, count, 1), 1))
        else:
            step = _ratio(b, 1, factors[position]) if factors else _ratio(b, size, count)
        at = b.cast(positions(b, count), "float32")
        at = b.subtract(b.multiply(b.add(at, 0.5), step), 0.5) if resize.is_centered else b.multiply(at, step)
        x = _sample_axis(b, resize, x, axis, at)
    return x


def _ratio(b: Builder, *numbers: Number) -> Number:
    top, bottom = (b.cast(number, "float32") if isinstance(number, Value) else number for number in numbers)
    return b.divide(top, bottom) if isinstance(top, Value) or isinstance(bottom, Value) else top / bottom


def _sample_axis(b: Builder, resize: Resize, x: Value, axis: int, at: Value) -> Value:
    last = minus(b, b.dim(x, axis), 1)

    def layers(whole: Value) -> Value:
        return b.index_select(x, b.minimum(b.maximum(b.cast(whole, "int32"), 0), last), axis)

    if resize.method == "nearest":
        return layers(b.add(at, 0.5) if resize.align_corners else at)
    below = b.floor(at)
    t = b.reshape(b.cast(b.subtract(at, below), x.dtype), [-1, *[1] * (x.rank - 1 - axis)])
    weights = _CUBIC if resize.method == "bicubic" else _LINEAR
    terms = [
        b.multiply(layers(b.add(below, offset)), _polynomial(b, t, factors)) for offset, factors in weights.items()
    ]
    return functools.reduce(b.add, terms)


def _polynomial(b: Builder, t: Value, factors: tuple[float, ...]) -> Value:
    total = b.scale(t, factors[0], factors[1])
    for factor in factors[2:]:
        total = b.add(b.multiply(total, t), factor)
    return total


@rewrite(when=lambda op: op.input("X").dtype == "float32")
def resize_without_onednn(b: Builder, x: Value) -> Value:
    """Repeating each pixel needs no interpolation, and oneDNN has none for float64."""
    resize = Resize(b.op)
    # Where the step is rounded down, a sample may fall just short of its pixel.
    if not resize.is_repetition or any(as_float32(1 / scale) < 1 / scale for scale in resize.scales):
        return b.cast(b.again(X=b.cast(x, "float64"), like=tensor("float64", *b.op.output().shape)), "float32")
    # With the channels last, whole pixels are copied at a time, which is faster than the two transposes cost.
    is_first = 1 not in resize.axes
    x = b.transpose(x, perm=[0, *range(2, x.rank), 1]) if is_first else x
    for axis, scale in reversed(list(enumerate(map(int, resize.scales), start=1))):
        like = resized(x, [axis], [max(x.shape[axis] * scale, -1)])
        x = b.repeat_interleave(x, repeats=scale, axis=axis, like=like)
    return b.transpose(x, perm=[0, x.rank - 1, *range(1, x.rank - 1)]) if is_first else x


def _samples_off_centre(op: OpView) -> bool:
    resize = Resize(op)
    return (
        resize.x.dtype == "float32" and not resize.is_repetition and (resize.steps_by_scale or not resize.is_centered)
    )


@rewrite(when=_samples_off_centre)
def resize_as_asked(b: Builder, x: Value) -> Value:
    return resize_without_onednn(b, x)

"""Layers of neural networks."""

from migrate.rewriting import Builder, Ints, Value, tensor, translation


@translation("pd_op.deformable_conv", when=lambda op: not op.has("mask"))
def deformable_conv_v1(b: Builder, x: Value, offset: Value, filter: Value) -> Value:
    """A ProgramDesc has another op for a deformable convolution without a mask."""
    attributes = {name: b.op.attr(name) for name in b.op.signature.attrs}
    return b.desc("deformable_conv_v1", Input=x, Offset=offset, Filter=filter, **attributes)


@translation("pd_op.batch_norm")
def update_statistics_in_place(
    b: Builder, x: Value, mean: Value, variance: Value, scale: Value | None, bias: Value | None, *, data_format: str
) -> tuple[Value | None, ...]:
    """A ProgramDesc's batch norm must write its running statistics back to the variables that it read."""
    options = {name: b.op.attr(name) for name in b.op.signature.attrs if name != "data_format"}
    inputs = {"X": x, "Mean": mean, "Variance": variance, "Scale": scale, "Bias": bias}
    like = {"Y": x, "SavedMean": mean, "SavedVariance": variance}
    y, *_ = b.desc("batch_norm", data_layout=data_format, like=like, **inputs, **options)
    b.ops[-1].outputs |= {"MeanOut": [mean], "VarianceOut": [variance]}
    return y, mean if b.op.is_used("mean_out") else None, variance if b.op.is_used("variance_out") else None


@translation("unpool")
def unpool_of_maxima(b: Builder) -> Value:
    """There has only ever been one `unpooling_type`, and PIR does not name it."""
    return b.again(unpooling_type=None)


@translation("pd_op.unpool")
def name_unpooling_type(b: Builder, x: Value, indices: Value, *, output_size: Ints, padding: list[int]) -> Value:
    """A ProgramDesc names the one `unpooling_type` that there is."""
    window = {name: b.op.attr(name) for name in ("ksize", "strides", "data_format")}
    sizes = {"output_size": output_size, "paddings": padding}
    return b.desc("unpool", X=x, Indices=indices, unpooling_type="max", **sizes, **window)


@translation("batch_norm", ignoring="MomentumTensor")
def batch_norm_in_place(
    b: Builder, x: Value, mean: Value, variance: Value, scale: Value | None, bias: Value | None, *, data_layout: str
) -> Value:
    """PIR's `batch_norm_` updates the running statistics as this op does, and is the form that the predictor fuses."""
    names = ("is_test", "momentum", "epsilon", "use_global_stats", "trainable_statistics")
    options = {name: b.op.attr(name) for name in names}
    like = (b.op.output("Y"), mean, variance, mean, variance, tensor("uint8", -1))
    y, *_ = b.batch_norm_(x, mean, variance, scale, bias, data_format=data_layout, like=like, **options)
    return y


@translation("hierarchical_sigmoid", when=lambda op: op.outputs("W_Out") and op.output("W_Out").persistable)
def weights_stay_as_they_are(b: Builder, w: Value) -> dict[str, Value]:
    """The op names its weights as a result without writing them, and PIR would store that empty result."""
    return {"Out": b.again(), "W_Out": w}

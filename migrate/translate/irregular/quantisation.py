"""A ProgramDesc quantiser names weights as its outputs, even where it does not write them."""

from migrate.rewriting import Builder, OpView, Value, translation
from migrate.versions.rewrites.quantisation import QUANTISERS, quantise_by_arithmetic, unwritten

translation("fake_channel_wise_quantize_abs_max", when=lambda op: op.attr("is_test"))(quantise_by_arithmetic)


def _names_weights_in_vain(op: OpView) -> bool:
    is_frozen = "is_test" in op.signature.attrs and op.attr("is_test")
    return bool(unwritten(op)) and (is_frozen or not any(map(op.is_used, unwritten(op))))


@translation(f"{QUANTISERS} moving_average_abs_max_scale quantize_linear dequantize_linear", _names_weights_in_vain)
def leave_scales_alone(b: Builder) -> dict[str, Value]:
    """The stored scales stay as they are, so they are not results of the op."""
    b.again()
    return unwritten(b.op)

"""The older matrix products have PIR twins, but no pass of the predictor knows those."""

from migrate.rewriting import OpView, translation
from migrate.versions.rewrites.products import matmul_then_scale, mul_as_matmul

_READERS_OF_LOD = ("sequence_", "lod_", "lstm", "gru", "fusion_", "crf_", "linear_chain_", "ctc_", "row_conv")


def _holds_no_sequences(op: OpView) -> bool:
    """Only the twins pass LoD on, and old programs do not always declare it."""
    return not op.input("X").lod_level and not any(name.startswith(_READERS_OF_LOD) for name in op.context.op_types)


translation("mul", when=_holds_no_sequences)(mul_as_matmul)
translation("matmul", when=_holds_no_sequences)(matmul_then_scale)

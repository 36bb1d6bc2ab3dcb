"""Which attributes of an op can change its result, so that none is ever dropped unnoticed."""

from collections.abc import Container
from functools import cache
from typing import Any

from migrate.catalog.releases import RELEASES
from migrate.catalog.signatures import Signature, nearest_signature
from migrate.graph import Op
from migrate.release import Release

HINTS = frozenset(
    """op_callstack op_device op_namescope op_role op_role_var with_quant_attr struct_name place force_cpu place_type
    use_model_parallel use_cudnn use_mkldnn use_onednn use_quantizer use_addto exhaustive_search workspace_size_MB
    fuse_with_relu
    mkldnn_data_type onednn_data_type x_data_format y_data_format force_fp32_output skip_eager_deletion_vars
    Scale_in Scale_in_eltwise Scale_out Scale_weights Scale_x Scale_y scale_out scale_x scale_y in_dtype infer_flags
    is_sparse is_distributed remote_prefetch grad_inplace trainer_id height_sections epmap table_names slot
    @ALL_KERNELS_MUST_COMPUTE_RUNTIME_SHAPE@ ALL_KERNELS_MUST_COMPUTE_RUNTIME_SHAPE""".split()  # noqa: SIM905
)
"""They choose a device or a kernel, or serve only training and debugging."""

_LAYOUT_HINT_OPS = frozenset({"softmax", "transpose", "transpose2"})
_READS_IS_TEST = ("dropout", "batch_norm", "inplace_abn", "quantize", "moving_average", "rnn", "rrelu", "cudnn_lstm")


def is_hint(op_type: str, name: str) -> bool:
    if name == "is_test":
        return not any(word in op_type for word in _READS_IS_TEST)
    return name in HINTS or (name == "data_format" and op_type in _LAYOUT_HINT_OPS)


@cache
def defaults(op_type: str, release: Release) -> dict[str, Any]:
    """What an absent attribute means to this release."""
    known = nearest_signature(op_type, release) or Signature()
    return known.extras | known.defaults


def is_default(op_type: str, name: str, value: Any, release: Release) -> bool:
    """Whether the value is the one that the attribute has when absent, in the nearest release that knows it."""
    for other in sorted(RELEASES, key=lambda other: other != release):
        if name in (known := defaults(op_type, other)):
            return bool(known[name] == value)
    return False


@cache
def meaningful(op_type: str, release: Release) -> frozenset[str]:
    """The attributes that this release's kernel may read. Python front ends attach many others."""
    known = nearest_signature(op_type, release) or Signature()
    return frozenset(name for name in known.attrs if not is_hint(op_type, name))


def unread(op: Op, release: Release, read: Container[str]) -> list[str]:
    """The filled inputs and non-default attributes that matter to the op but are not among `read`."""
    matter = meaningful(op.type, release)
    slots = [slot for slot, values in op.inputs.items() if values and slot not in read]
    return slots + [
        name
        for name, value in op.attrs.items()
        if name in matter and name not in read and not is_default(op.type, name, value, release)
    ]

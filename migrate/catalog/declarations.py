"""Results whose types Paddle declares wrongly. Its executors never look, but rewrites and PIR rely on them."""

from migrate.graph import DTYPE_NAMES, PIR, Model, Op, Value, is_integer
from migrate.release import Release

_UNKNOWN_ROWS = {
    "Out": "multiclass_nms multiclass_nms2 matrix_nms locality_aware_nms retinanet_detection_output",
    "Index": "multiclass_nms2 matrix_nms",
    "FpnRois": "collect_fpn_proposals",
    "fpn_rois": "pd_op.collect_fpn_proposals",
}
"""By slot: the ops that declare a guess at the number of rows."""
_TRUE_DTYPES = {
    "multiclass_nms2": {"Index": "int32"},
    "multiclass_nms3": {"Index": "int32", "NmsRoisNum": "int32"},
    "generate_proposals": {"RpnRoisLod": "int64", "RpnRoisNum": "int32"},
    "generate_proposals_v2": {"RpnRoisNum": "int32"},
    "matrix_nms": {"Index": "int32", "RoisNum": "int32"},
    "roi_perspective_transform": {"Mask": "int32"},
    "roi_pool": {"Argmax": "int64"},
    "collect_fpn_proposals": {"RoisNum": "int32"},
    "distribute_fpn_proposals": {"MultiLevelRoIsNum": "int32"},
    "pd_op.generate_proposals": {"rpn_rois_num": "int32"},
    "pd_op.collect_fpn_proposals": {"rois_num": "int32"},
    "accuracy": {"Correct": "int32", "Total": "int32"},
    "auc": {"AUC": "float64"},
    **{name: {"Indices": "int64"} for name in ("argsort", "kthvalue", "mode", "top_k", "top_k_v2")},
    **{f"pd_op.matrix_rank{form}": {"out": "int64"} for form in ("", "_tol", "_atol_rtol")},
    "crf_decoding": {"ViterbiPath": "int64"},
    "edit_distance": {"Out": "float32", "SequenceNum": "int64"},
    "chunk_eval": dict.fromkeys(["Precision", "Recall", "F1-Score"], "float32")
    | dict.fromkeys(["NumInferChunks", "NumLabelChunks", "NumCorrectChunks"], "int64"),
    "sampling_id": {"Out": "int64"},
    **{f"max_pool{rank}d_with_index": {"Mask": "int32"} for rank in (2, 3)},
    **{f"reduce_{name}": {"Out": "bool"} for name in ("all", "any")},
    **{f"pd_op.{name}": {"out": "bool"} for name in ("all", "any", "equal_all")},
}
_MAY_GIVE_SCALARS = ("accuracy", "argsort", "auc", "kthvalue", "mode", "top_k_v2", "reduce_all", "reduce_any")
_OPS = {*_TRUE_DTYPES, *" ".join(_UNKNOWN_ROWS.values()).split()}
_DTYPE_ATTRIBUTES = {"cast": "out_dtype", "linspace": "dtype", "logspace": "dtype"}
_FLOATS_FROM_INTEGERS = frozenset({"exp", "expm1", "log", "log10", "log1p", "log2"})


def correct_declarations(model: Model) -> None:
    """Corrects those results in place, and the values further on that inherited the mistake."""
    ops = list(model.walk())
    first = next((position for position, op in enumerate(ops) if op.type in _OPS or _other_dtype(op, model)), len(ops))
    guessed_rows: dict[Value, int] = {}
    false_dtypes: dict[Value, str] = {}
    for op in ops[first:]:
        _inherit(op, guessed_rows, false_dtypes)
        if dtype := _other_dtype(op, model):
            false_dtypes[op.results[0]], op.results[0].dtype = op.results[0].dtype, dtype
        for slot, values in op.outputs.items() if op.type in _OPS else ():
            for value in values:
                if op.type in _UNKNOWN_ROWS.get(slot, "").split() and value.rank and value.shape[0] > 0:
                    guessed_rows[value], value.dims = value.shape[0], (-1, *value.shape[1:])
                if dtype := _TRUE_DTYPES.get(op.type, {}).get(slot):
                    if dtype != value.dtype:
                        false_dtypes[value] = value.dtype
                    value.dtype = dtype
                    if not value.dims and op.dialect != PIR and op.type not in _MAY_GIVE_SCALARS:
                        value.dims = (-1,)
        if op.dialect == PIR and not false_dtypes.keys().isdisjoint(op.results):
            op.stored = None  # a json is written with the true dtype
            for value in op.results:
                value.stored = None


def _other_dtype(op: Op, model: Model) -> str | None:
    """The dtype that follows from the op's own arguments, if its one result is declared with another."""
    if op.type in _DTYPE_ATTRIBUTES:
        dtype = DTYPE_NAMES.get(op.attrs.get(_DTYPE_ATTRIBUTES[op.type], -1))
    elif op.type in _FLOATS_FROM_INTEGERS and model.release and model.release >= Release(2, 6):
        dtype = "float32" if any(is_integer(value.dtype) for value in op.results) else None
    else:
        return None
    return dtype if any(value.dtype != dtype for value in op.results) else None


def _inherit(op: Op, guessed_rows: dict[Value, int], false_dtypes: dict[Value, str]) -> None:
    source = next(iter(op.inputs.get("X") or op.inputs.get("Input") or op.operands), None)
    guesses = [guessed_rows[value] for value in op.operands if value in guessed_rows]
    guesses = [] if op.type.removeprefix("pd_op.") in ("shape", "shape64") else guesses
    for value in op.results:
        if value.kind != "tensor":
            continue
        if value.rank and value.shape[0] > 0 and any(value.shape[0] % rows == 0 for rows in guesses):
            guessed_rows[value], value.dims = value.shape[0], (-1, *value.shape[1:])
        elif guesses and value.shape[:1] == (-1,):
            guessed_rows[value] = guesses[0]
        if (
            source in false_dtypes
            and value.dtype == false_dtypes[source]
            and not op.type.endswith(("cast", "where", ".if"))
        ):
            false_dtypes[value], value.dtype = value.dtype, source.dtype
        if source and source.dims == (-1,) and not value.dims and op.type == "scale":
            value.dims = source.dims

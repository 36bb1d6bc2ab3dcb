"""Ops whose results Paddle declares with the wrong types. PIR picks the next op's kernel by them."""

from migrate.rewriting import Builder, OpView, translation

_RESULT_DTYPES = {
    "crf_decoding": {"ViterbiPath": "int64"},
    "edit_distance": {"Out": "float32", "SequenceNum": "int64"},
    "chunk_eval": dict.fromkeys(["Precision", "Recall", "F1-Score"], "float32")
    | dict.fromkeys(["NumInferChunks", "NumLabelChunks", "NumCorrectChunks"], "int64"),
}


def _true_dtypes(op: OpView) -> dict[str, str]:
    return _RESULT_DTYPES.get(op.type) or dict.fromkeys(op.op.outputs, op.op.operands[0].dtype)


def _is_misdeclared(op: OpView) -> bool:
    return any(value.dtype != dtype for slot, dtype in _true_dtypes(op).items() for value in op.outputs(slot))


@translation("chunk_eval crf_decoding ctc_align edit_distance hash", when=_is_misdeclared)
def declare_result_dtypes(b: Builder) -> None:
    """The file declares a result with another dtype than the op gives it."""
    for slot, dtype in _true_dtypes(b.op).items():
        for value in b.op.outputs(slot):
            b.redeclare(value, dtype=dtype)
    b.again()


@translation("viterbi_decode pd_op.viterbi_decode", when=lambda op: op.output("Path").rank != 2)
def declare_viterbi_results(b: Builder) -> None:
    """Paddle declares the path as a scalar, and the scores as integers."""
    potentials = b.op.input("Input")
    b.redeclare(b.op.output("Scores"), dtype=potentials.dtype)
    b.redeclare(b.op.output("Path"), dtype="int64", dims=[potentials.shape[0], -1])
    b.again()

"""Ops whose results a ProgramDesc often declares wrongly. PIR picks kernels by what is declared."""

from migrate.rewriting import Builder, OpView, Value, is_integer, translation

_TRUE_DTYPES = {"accuracy": {"Correct": "int32", "Total": "int32"}, "auc": {"AUC": "float64"}}


def _misdeclared(op: OpView) -> dict[Value, str]:
    slots = _TRUE_DTYPES[op.type].items()
    return {value: dtype for slot, dtype in slots for value in op.outputs(slot) if value.dtype != dtype}


@translation(" ".join(_TRUE_DTYPES), when=_misdeclared)
def declare_true_dtypes(b: Builder) -> Value:
    """Its results are declared with the dtypes that they really have."""
    for value, dtype in _misdeclared(b.op).items():
        b.redeclare(value, dtype=dtype)
    return b.again()


@translation("exp expm1 log log10 log1p log2", when=lambda op: is_integer(op.output().dtype))
def declare_as_float(b: Builder) -> Value:
    """It gives float32 for integers, and is declared so."""
    b.redeclare(b.op.output(), dtype="float32")
    return b.again()


@translation("hierarchical_sigmoid", when=lambda op: op.outputs("W_Out") and op.output("W_Out").persistable)
def weights_stay_as_they_are(b: Builder, w: Value) -> dict[str, Value]:
    """The op names its weights as a result without writing them, and PIR would store that empty result."""
    return {"Out": b.again(), "W_Out": w}

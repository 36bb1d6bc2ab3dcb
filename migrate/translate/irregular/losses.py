"""Ops whose results a ProgramDesc often declares with the wrong dtype. PIR picks kernels by what is declared."""

from migrate.rewriting import Builder, OpView, Value, translation

_TRUE_DTYPES = {"accuracy": {"Correct": "int32", "Total": "int32"}, "auc": {"AUC": "float64"}}


def _misdeclared(op: OpView) -> dict[Value, str]:
    return {op.output(slot): dtype for slot, dtype in _TRUE_DTYPES[op.type].items() if op.output(slot).dtype != dtype}


@translation(" ".join(_TRUE_DTYPES), when=_misdeclared)
def declare_metric_dtypes(b: Builder) -> Value:
    """Its results are declared with the dtypes that they really have."""
    for value, dtype in _misdeclared(b.op).items():
        b.redeclare(value, dtype=dtype)
    return b.again()

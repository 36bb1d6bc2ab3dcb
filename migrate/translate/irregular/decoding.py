"""Ops whose results Paddle declares with the wrong types. PIR picks the next op's kernel by them."""

from migrate.rewriting import Builder, OpView, Value, translation


def _misdeclared(op: OpView) -> list[Value]:
    return [value for value in op.op.results if value.dtype != op.op.operands[0].dtype]


@translation("ctc_align hash", when=_misdeclared)
def declare_as_input(b: Builder) -> None:
    """Its results have the dtype of its input, whatever the file declares."""
    for value in _misdeclared(b.op):
        b.redeclare(value, dtype=b.op.op.operands[0].dtype)
    b.again()


@translation("viterbi_decode pd_op.viterbi_decode", when=lambda op: op.output("Path").rank != 2)
def declare_viterbi_results(b: Builder) -> None:
    """Paddle declares the path as a scalar, and the scores as integers."""
    potentials = b.op.input("Input")
    b.redeclare(b.op.output("Scores"), dtype=potentials.dtype)
    b.redeclare(b.op.output("Path"), dtype="int64", dims=[potentials.shape[0], -1])
    b.again()

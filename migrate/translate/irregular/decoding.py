"""Paddle declares the results of `viterbi_decode` with wrong types, by which PIR would pick the next op's kernel."""

from migrate.rewriting import Builder, translation


@translation("viterbi_decode pd_op.viterbi_decode", when=lambda op: op.output("Path").rank != 2)
def declare_viterbi_results(b: Builder) -> None:
    """Paddle declares the path as a scalar, and the scores as integers."""
    potentials = b.op.input("Input")
    b.redeclare(b.op.output("Scores"), dtype=potentials.dtype)
    b.redeclare(b.op.output("Path"), dtype="int64", dims=[potentials.shape[0], -1])
    b.again()

"""PIR has a separate `matrix_rank` for a tolerance that is a tensor."""

from migrate.rewriting import Builder, Value, translation


@translation("matrix_rank", when=lambda op: op.has("TolTensor"), ignoring="tol")
def rank_with_tolerance_operand(
    b: Builder, x: Value, tol_tensor: Value, *, use_default_tol: bool, hermitian: bool
) -> Value:
    """In PIR a tolerance that is a tensor takes an op of its own."""
    return b.matrix_rank_tol(x, tol_tensor, use_default_tol, hermitian, like=b.op.output())


@translation("pd_op.matrix_rank_tol")
def rank_with_tolerance_slot(
    b: Builder, x: Value, atol_tensor: Value, *, use_default_tol: bool, hermitian: bool
) -> Value:
    """A ProgramDesc's `matrix_rank` also takes its tolerance as a tensor."""
    options = {"use_default_tol": use_default_tol, "hermitian": hermitian}
    return b.desc("matrix_rank", X=x, TolTensor=atol_tensor, **options, like=b.op.output())

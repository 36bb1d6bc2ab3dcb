"""The first step of everything: a model, and the release whose meaning it has."""

from migrate.catalog.declarations import correct_declarations
from migrate.checkpoints.writer import Writer, tell_writer
from migrate.errors import ReadError
from migrate.formats import ModelFiles, read_model
from migrate.graph import PIR, Model, Value
from migrate.release import FIRST_WITH_SCALARS
from migrate.rewriting.lod import declare_lod

_MAY_GIVE_SCALARS = (
    "feed",
    "arg_max",
    "arg_min",
    "einsum",
    "p_norm",
    "squeeze",
    "squeeze2",
    "unstack",
    "unbind",
    "reshape",
    "reshape2",
)


def read(files: ModelFiles, stated_writer: str | None = None) -> tuple[Model, Writer]:
    """Where several releases may have written it, the model has the meaning that the earliest gave it."""
    model = read_model(files)
    try:
        writer = tell_writer(model, stated_writer)
    except ReadError as error:
        raise ReadError(f"{files.program}: {error}") from None
    model.release = writer.earliest
    correct_declarations(model)
    if model.dialect == PIR:
        declare_lod(model)
    if writer.latest < FIRST_WITH_SCALARS:
        _mark_unknown_shapes(model)
    return model, writer


def _mark_unknown_shapes(model: Model) -> None:
    """Before 2.5, no dims mean that nothing inferred them, except after the few ops that did give 0-D results."""
    scalars: set[Value] = set()
    for op in model.walk():
        for value in op.results:
            if value.dims == (0,) and scalars.intersection(op.operands):  # how 1.8 declares what follows from one
                value.dims = ()
            if value.dims == () and not value.persistable and value not in scalars:
                if op.type in _MAY_GIVE_SCALARS or (op.operands and scalars.issuperset(op.operands)):
                    scalars.add(value)
                else:
                    value.dims = (-1,)

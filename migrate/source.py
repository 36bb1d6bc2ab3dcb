"""The first step of everything: a model, and the release whose meaning it has."""

from migrate.checkpoints.writer import Writer, tell_writer
from migrate.errors import ReadError
from migrate.formats import ModelFiles, read_model
from migrate.graph import Model


def read(files: ModelFiles, stated_writer: str | None = None) -> tuple[Model, Writer]:
    """Where several releases may have written it, the model has the meaning that the earliest gave it."""
    model = read_model(files)
    try:
        writer = tell_writer(model, stated_writer)
    except ReadError as error:
        raise ReadError(f"{files.program}: {error}") from None
    model.release = writer.earliest
    return model, writer

"""Each reader as a function of bytes. Anything but our own error, raised from one of them, is a bug."""

import tempfile
from contextlib import suppress
from pathlib import Path

from migrate.checkpoints.user_file import read_rules
from migrate.checkpoints.writer import tell_writer
from migrate.errors import MigrateError
from migrate.formats import encode_program
from migrate.formats.desc_reader import read_desc
from migrate.formats.pir_reader import read_pir
from migrate.formats.weights import index_combined
from migrate.graph import Value

PARAMETERS = {
    "a": Value("a", "float32", (2, 3)),
    "b": Value("b", "int64", (-1,)),
    "c": Value("c", "float32", (4, 2), "selected_rows"),
}
_scratch = tempfile.TemporaryDirectory()


def _as_file(content):
    path = Path(_scratch.name, "input")
    path.write_bytes(content)
    return path


def _use(model):
    """What every command asks of a model that has been read."""
    tell_writer(model)
    for value in (*model.inputs.values(), *model.parameters.values(), *(value for _, value in model.outputs)):
        assert isinstance(value.name, str)
        value.describe()
    encode_program(model)


def weights(content):
    with suppress(MigrateError):
        for record in index_combined(_as_file(content), PARAMETERS).values():
            assert 0 <= record.start < record.data_start <= record.end <= len(content)


def pir(content):
    with suppress(MigrateError):
        _use(read_pir(content))


def desc(content):
    with suppress(MigrateError):
        _use(read_desc(content))


def rules(content):
    with suppress(MigrateError):
        read_rules(_as_file(content))


READERS = {reader.__name__: reader for reader in (weights, pir, desc, rules)}

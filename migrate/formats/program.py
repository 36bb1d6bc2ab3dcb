"""Reads and writes a program in whichever format it has."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from migrate.errors import ReadError
from migrate.formats.desc_reader import read_desc
from migrate.formats.desc_writer import write_desc
from migrate.formats.diagnosis import diagnose
from migrate.formats.layout import ModelFiles
from migrate.formats.limits import LARGEST_PROGRAM
from migrate.formats.pir_reader import read_pir
from migrate.formats.pir_writer import dump_json, write_pir
from migrate.formats.weights import index_combined, separate_files
from migrate.graph import PIR, Model, Record

# A ProgramDesc opens with a newline byte and a length, which may be that of a brace; the byte after it differs.
_JSON_OPENINGS = (b"{", b'{"', b"{ ", b"{\t", b"{\r", b"{\n", b"{}")


def decode_program(content: bytes) -> Model:
    """The format is told by content: json opens with a brace, whatever its encoding."""
    is_json = content[:256].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")[:2].replace(b"\0", b"") in _JSON_OPENINGS
    return read_pir(content) if is_json else read_desc(content)


def encode_program(model: Model) -> bytes:
    return write_pir(model) if model.dialect == PIR else write_desc(model)


def as_paddle_saved_it(files: ModelFiles, model: Model) -> bytes:
    """The program's own bytes, less what an editor did to a json, since Paddle reads only UTF-8."""
    content = files.program.read_bytes()
    if model.dialect != PIR or content.startswith(b'{"base_code":{"magic"'):
        return content
    return dump_json(json.loads(content), sort_keys=True)


def read_model(files: ModelFiles) -> Model:
    """The program, with its weights indexed and checked against it."""
    with _reading(files.program, is_program=True):
        if (size := files.program.stat().st_size) > LARGEST_PROGRAM:
            raise ReadError(f"it has {size >> 20} MiB, and the limit for a program is {LARGEST_PROGRAM >> 20} MiB")
        model = decode_program(files.program.read_bytes())
    model.weights = _index_weights(model, files)
    return model


def _index_weights(model: Model, files: ModelFiles) -> dict[str, Record]:
    parameters, folder = model.parameters, files.program.parent
    if files.params:
        with _reading(files.params, advice=f"Use the weights that were saved with {files.program.name}"):
            return index_combined(files.params, parameters)
    if not parameters or (files.sibling(".pdparams") and not model.outputs):
        return {}  # a training program's checkpoint is a pickle, which goes along unread
    with _reading(files.program, is_program=True):
        paths = separate_files(folder, parameters)
        if not any(path.is_file() for path in paths.values()):
            wanted = "__params__" if files.program.name == "__model__" else f"{files.stem}.pdiparams"
            raise ReadError(f"its weights are missing. Put {wanted} beside it, or name the file with --params")
    records: dict[str, Record] = {}
    for name, path in paths.items():
        with _reading(path, advice=f"Use the weights that were saved with {files.program.name}"):
            records |= index_combined(path, {name: parameters[name]})
    return records


@contextmanager
def _reading(path: Path, is_program: bool = False, advice: str = "") -> Iterator[None]:
    """Gives an error the file's name and, where the file is of another kind altogether, that as its cause."""
    try:
        yield
    except ReadError as error:
        cause = diagnose(path, is_program) or ". ".join(filter(None, (str(error), advice)))
        raise ReadError(f"{path}: {cause}") from None
    except OSError as error:
        raise ReadError(f"{path}: {error.strerror}") from None

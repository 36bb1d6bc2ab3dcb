"""Reads and writes a program in whichever format it has."""

from migrate.errors import ReadError
from migrate.formats.desc_reader import read_desc
from migrate.formats.desc_writer import write_desc
from migrate.formats.layout import ModelFiles
from migrate.formats.pir_reader import read_pir
from migrate.formats.pir_writer import write_pir
from migrate.formats.weights import index_combined, index_separate
from migrate.graph import PIR, Model, Record


def decode_program(content: bytes) -> Model:
    """The format is told by content: json opens with a brace, whatever its encoding."""
    if not content:
        raise ReadError("it is empty")
    is_json = content[:256].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")[:2].replace(b"\0", b"") in _JSON_OPENINGS
    return read_pir(content) if is_json else read_desc(content)


# A ProgramDesc opens with a newline byte and a length, which may be that of a brace; the byte after it differs.
_JSON_OPENINGS = (b"{", b'{"', b"{ ", b"{\t", b"{\r", b"{\n", b"{}")


def encode_program(model: Model) -> bytes:
    return write_pir(model) if model.dialect == PIR else write_desc(model)


def read_model(files: ModelFiles) -> Model:
    """The program, with its weights indexed and checked against it."""
    try:
        try:
            model = decode_program(files.program.read_bytes())
        except ReadError as error:
            raise ReadError(f"{files.program}: {error}") from None
        model.weights = _index_weights(model, files)
    except OSError as error:
        raise ReadError(f"{error.filename}: {error.strerror}") from None
    return model


def _index_weights(model: Model, files: ModelFiles) -> dict[str, Record]:
    parameters, folder = model.parameters, files.program.parent
    if files.params:
        return index_combined(files.params, parameters)
    if not parameters or files.sibling(".pdparams"):
        return {}
    if not any((folder / name).is_file() for name in parameters):
        raise ReadError(
            f"{files.program}: its {len(parameters)} weights are missing. "
            f"Put {files.stem}.pdiparams beside it, or name the file with --params"
        )
    return index_separate(folder, parameters)

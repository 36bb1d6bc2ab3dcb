"""Bad files get our own error, which names the file and the cause."""

import json
import pickle
import struct
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from migrate.errors import MigrateError, ReadError, UsageError
from migrate.formats import encode_program, limits
from migrate.formats.messages import Program
from tests.fuzz.readers import READERS
from tests.fuzz.seeds import seeds
from tests.support.graphs import convert, op, program, record_bytes, save, tensor, unary, with_weights

ARRAYS = {"a": np.ones((2, 3), "float32"), "b": np.zeros((2, 3), "float32")}
PROGRAM = encode_program(with_weights(**ARRAYS))
WEIGHTS = b"".join(map(record_bytes, ARRAYS.values()))
LFS = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"


def edited(change):
    message = Program.FromString(PROGRAM)
    change(message)
    return message.SerializePartialToString()


def nested(depth):
    def change(message):
        for index in range(1, depth + 1):
            message.blocks[-1].ops.add(type="while").attrs.add(name="sub_block", kind=8, block=index)
            message.blocks.add(index=index, parent=index - 1)

    return edited(change)


def pir(ops, version=4):
    block = {"#": "block_0", "args": [], "ops": ops}
    header = {"magic": "pir", "version": version}
    return json.dumps({"base_code": header, "program": {"regions": [{"blocks": [block]}]}}).encode()


BAD_PROGRAMS = {
    "empty": b"",
    "LFS": LFS,
    "web page": b"<!DOCTYPE html><title>404</title>",
    "archive": b"PK\x03\x04" + bytes(40),
    "cut short": PROGRAM[:-9],
    "saved as text": PROGRAM.decode(errors="replace").encode(),
    "ONNX": b"\x08\x08\x12\x07pytorch\x1a\x032.1",
    "Paddle-Lite": b"\x02\x00v2.12" + bytes(40),
    "Paddle.js": b'{"chunkNum": 1, "ops": [], "vars": []}',
    "pdparams": pickle.dumps(ARRAYS),
    "pickled program": pickle.dumps({"program_desc_str": PROGRAM}, 2),
    "early 2018": edited(lambda message: [var.ClearField("type") for var in message.blocks[0].variables]),
    "holds weights": WEIGHTS,
    "nothing declares": edited(lambda message: message.blocks[0].ops[1].inputs[0].variables.append("ghost")),
    "by itself": edited(lambda message: message.blocks[0].ops[1].attrs.add(name="sub_block", kind=8, block=0)),
    "only 1 blocks": edited(lambda message: message.blocks[0].ops[1].attrs.add(name="sub_block", kind=8, block=5)),
    "nested deeper": nested(limits.DEEPEST_NESTING + 1),
    "lacks its value": edited(lambda message: message.blocks[0].ops[0].ClearField("outputs")),
    "Paddle 9.0.0": edited(lambda message: setattr(message.version, "number", 9_000_000)),
    "PIR version 99": pir([], 99),
    "not a whole number": pir([], "4"),
    "not a Paddle program": b'{"name": "left-pad"}',
    "json that is damaged": pir([])[:-5],
    "nothing defines": pir([{"#": "1.relu", "A": [], "I": [{"%": 7}], "O": []}]),
    "structure": pir([{"#": "1.relu"}]),
}
BAD_WEIGHTS = {
    "empty": b"",
    "LFS": LFS,
    "pickle": pickle.dumps(ARRAYS),
    "cut short, 4 bytes before the end of b": WEIGHTS[:-4],
    "no tensor where b": record_bytes(ARRAYS["a"]),
    "bytes are left": WEIGHTS + WEIGHTS,
    r"a is float32\[2, 3\] in the program, but float32\[3, 2\]": record_bytes(ARRAYS["a"].T) * 2,
    r"a is float32\[2, 3\] in the program, but int32\[2, 3\]": record_bytes(ARRAYS["a"].astype("int32")) * 2,
    "no tensor where a": struct.pack("<IQ", 0, 2**60),
}


@pytest.mark.parametrize(
    ("name", "cause", "content"),
    [pytest.param("model.pdmodel", *bad, id=f"program {bad[0]}") for bad in BAD_PROGRAMS.items()]
    + [pytest.param("model.pdiparams", *bad, id=f"weights {bad[0]}") for bad in BAD_WEIGHTS.items()],
)
def test_the_message_names_the_file_and_the_cause(name, cause, content, tmp_path):
    path = save(with_weights(**ARRAYS), tmp_path, **ARRAYS)
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ReadError, match=f"{name}: .*{cause}"):
        convert(path, tmp_path)
    assert not (tmp_path / "new").exists()


def test_missing_weights(tmp_path):
    with pytest.raises(ReadError, match=r"Put model\.pdiparams beside it"):
        convert(with_weights(**ARRAYS), tmp_path)


def test_a_checkpoint_is_no_model(tmp_path):
    (tmp_path / "best.pdparams").write_bytes(pickle.dumps(ARRAYS))
    with pytest.raises(ReadError, match=r"best\.pdparams: .*paddle\.jit\.save"):
        convert(tmp_path / "best.pdparams", tmp_path)


def test_limits_are_checked_before_the_work(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MOST_OPS", 2)
    with pytest.raises(ReadError, match="3 ops, and the limit is 2"):
        convert(unary("2.6", "relu"), tmp_path)
    with (tmp_path / "huge.pdmodel").open("wb") as file:
        file.write(b"\n")
        file.truncate(limits.LARGEST_PROGRAM + 1)
    with pytest.raises(ReadError, match="the limit for a program"):
        convert(tmp_path / "huge.pdmodel", tmp_path)


@pytest.mark.parametrize("name", ["../outside", "a/../../outside", "..\\outside", "C:outside", "{tmp}/outside"])
def test_a_variable_name_cannot_leave_the_folder(name, tmp_path):
    arrays = {name.format(tmp=tmp_path): ARRAYS["a"]}
    (tmp_path / "outside").write_bytes(record_bytes(ARRAYS["a"]))
    with pytest.raises(ReadError, match="outside its folder"):
        convert(with_weights(**arrays), tmp_path)
    (tmp_path / "outside").unlink()
    with pytest.raises(UsageError, match="cannot have a file"):
        convert(save(with_weights(**arrays), tmp_path / "old", **arrays), tmp_path, separate_weights=True)
    assert not (tmp_path / "outside").exists()


@pytest.mark.parametrize("type", ["relu", "fill_constant"])
def test_a_declared_shape_of_any_size_allocates_nothing(type, tmp_path):
    x, y = tensor("x", 2**30, 2**30), tensor("y", 2**30, 2**30)
    attrs = {"shape": list(y.shape), "dtype": 5, "value": 1.0} if type == "fill_constant" else {}
    model = program("2.6", [op(type, {} if attrs else {"X": x}, {"Out": y}, **attrs)], [x], [y])
    assert not convert(model, tmp_path).blocked


@pytest.mark.parametrize("reader", READERS)
@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.data())
def test_damaged_bytes_give_only_our_own_errors(tmp_path_factory, reader, data):
    content = bytearray(data.draw(st.sampled_from(seeds(reader))))
    for _ in range(data.draw(st.integers(1, 3))):
        at = data.draw(st.integers(0, len(content) - 1))
        content[at : at + data.draw(st.integers(1, 2))] = data.draw(st.binary(min_size=1, max_size=1))
    READERS[reader](bytes(content))
    if reader in ("pir", "desc"):
        path = tmp_path_factory.mktemp("damaged") / "model.pdmodel"
        path.write_bytes(content)
        try:
            outcome = convert(path, path.parent, "2.6" if reader == "pir" else "3.3")
        except MigrateError:
            return
        assert bool(outcome.blocked) != bool(outcome.written)


@pytest.mark.parametrize("finding", sorted(Path(__file__).parent.glob("fuzz/findings/*")), ids=lambda p: p.name)
def test_what_fuzzing_found_stays_fixed(finding):
    READERS[finding.name.split("-")[0]](finding.read_bytes())

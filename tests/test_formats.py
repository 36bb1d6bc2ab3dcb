"""Reading then writing loses nothing, and ordinary files just work."""

import json
import os

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from migrate import pipeline
from migrate.errors import ReadError
from migrate.formats import decode_program, encode_program, locate
from migrate.formats.messages import Program
from migrate.graph import Op
from migrate.validate.interpreter import run_model
from tests.support.graphs import convert, only, program, record_bytes, save, tensor, unary, with_weights, written

QUICK = settings(max_examples=60, derandomize=True, deadline=None, database=None)
SCALARS = {
    "bool": st.booleans(),
    "i32": st.integers(-(2**31), 2**31 - 1),
    "i64": st.integers(-(2**63), 2**63 - 1),
    "f32": st.floats(width=32),
    "f64": st.floats(),
    "str": st.text(),
}
ATTRIBUTE = st.one_of(
    *(st.tuples(st.just(kind), values) for kind, values in SCALARS.items()),
    *(st.tuples(st.just(f"{kind}[]"), st.lists(values, min_size=1, max_size=4)) for kind, values in SCALARS.items()),
)
NAMES = st.text(st.characters(codec="utf-8"), min_size=1, max_size=6).filter(lambda name: name not in ("x", "y", "X"))


def structure(model):
    numbers = {}

    def wiring(slots):
        return {s: [(numbers.setdefault(v, len(numbers)), v.describe()) for v in held] for s, held in slots.items()}

    return [(op.type, repr(op.attrs), op.kinds, wiring(op.inputs), wiring(op.outputs)) for op in model.walk()]


def test_a_recorded_program_is_written_as_it_was_read(case):
    content = case.files[case.about["program"]]
    model = decode_program(content)
    if model.dialect == "desc":
        assert encode_program(model) == content
    else:
        assert structure(decode_program(encode_program(model))) == structure(model)


@QUICK
@given(
    st.dictionaries(NAMES, ATTRIBUTE, max_size=5), st.sampled_from([("mine", "X", "Out"), ("custom_op.mine", "0", "0")])
)
def test_any_attribute_survives_either_format(attributes, names):
    x, y = tensor("x", -1, 3), tensor("y", dtype="int64")
    kinds, attrs = ({name: pair[side] for name, pair in attributes.items()} for side in (0, 1))
    model = program("3.3", [Op(names[0], {names[1]: [x]}, {names[2]: [y]}, attrs, kinds)], [x], [y])
    content = encode_program(model)
    assert structure(decode_program(content)) == structure(model)
    assert encode_program(decode_program(content)) == content


@QUICK
@given(st.sets(NAMES.filter(lambda name: name not in ("feed", "fetch")), min_size=1, max_size=5), st.integers(1, 5))
def test_weights_keep_their_names_and_bytes_and_a_second_upgrade_changes_nothing(tmp_path_factory, names, size):
    folder = tmp_path_factory.mktemp("weights")
    arrays = {name: np.full(size, number, "float32") for number, name in enumerate(names)}
    first = convert(save(with_weights(**arrays), folder / "old", **arrays), folder, validate=False)
    assert (folder / "new/model.pdiparams").read_bytes() == (folder / "old/model.pdiparams").read_bytes()
    for name, record in written(folder).weights.items():
        assert record.file.read_bytes()[record.data_start : record.end] == arrays[name].tobytes()
    assert convert(first.written[-1], folder / "again").content == first.content


def test_unknown_fields_and_text_that_is_not_utf8_survive(tmp_path):
    message = Program.FromString(encode_program(unary("2.6", "c_split", nranks=2, use_calc_stream=True)))
    unknown = b"\xc0\x0c\x07"
    for part in (message, message.blocks[0].ops[0], message.blocks[0].variables[0]):
        part.MergeFromString(unknown)
    message.blocks[0].ops[1].attrs.add(name="op_callstack", kind=5, strs=["模型.py".encode("gbk")])
    (tmp_path / "model.pdmodel").write_bytes(message.SerializeToString())
    content = convert(tmp_path / "model.pdmodel", tmp_path, format="pdmodel").content
    assert content.count(unknown) == 3
    assert "模型.py".encode("gbk") in content


def test_nan_is_written_as_paddle_reads_it(tmp_path):
    content = convert(unary("2.6", "scale", bias=float("nan")), tmp_path, validate=False).content
    assert b'"VD":"NAN"' in content
    assert np.isnan(only(decode_program(content.replace(b"NAN", b"NaN")), "pd_op.scale").attrs["bias"])


@pytest.mark.parametrize("to", ["3.3", "2.6"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_a_json_that_went_through_an_editor(encoding, to, tmp_path):
    clean = convert(unary("2.6", "leaky_relu", alpha=0.3), tmp_path).written[-1]
    edited = json.dumps(json.loads(clean.read_bytes()), indent=2, sort_keys=True)
    (tmp_path / "model.json").write_text(edited, encoding, newline="\r\n")
    results = [convert(path, tmp_path / str(n), to).content for n, path in enumerate((clean, tmp_path / "model.json"))]
    assert results[0] == results[1]


def test_the_format_is_told_by_content(tmp_path):
    save(unary("2.6", "relu"), tmp_path).rename(tmp_path / "model.json")
    assert pipeline.read(locate(tmp_path / "model.json"))[0].dialect == "desc"


ARRAYS = {"w/权重": np.ones(2, "float32"), "b": np.full(2, 2, "float32")}


@pytest.mark.parametrize("name", ["", "MODEL", "MODEL.PDMODEL", "MODEL.PDIPARAMS"])
def test_any_path_of_a_model_finds_it(name, tmp_path):
    folder = tmp_path / "我的 models"
    save(with_weights(**ARRAYS), folder, **ARRAYS)
    for file in list(folder.iterdir()):
        file.rename(file.with_name(file.name.upper()))
    files = locate(folder / name)
    assert (files.program.name.upper(), files.params.name.upper()) == ("MODEL.PDMODEL", "MODEL.PDIPARAMS")


def test_links_and_read_only_folders(tmp_path):
    store = save(with_weights(**ARRAYS), tmp_path / "store", **ARRAYS).parent
    (tmp_path / "links").mkdir()
    for file in store.iterdir():
        (tmp_path / "links" / file.name).symlink_to(file)
        file.chmod(0o444)
    (tmp_path / "links").chmod(0o555)
    outcome = convert(tmp_path / "links", tmp_path)
    assert all(not path.is_symlink() and path.stat().st_mode & 0o200 for path in outcome.written)
    (tmp_path / "links").chmod(0o755)


def test_weights_are_split_and_combined_again(tmp_path):
    path = save(with_weights("1.8", **ARRAYS), tmp_path / "old", **ARRAYS)
    split = pipeline.run(
        locate(path), tmp_path / "split", pipeline.Options(None, format="fluid", separate_weights=True)
    )
    assert (tmp_path / "split/w/权重").read_bytes() == record_bytes(ARRAYS["w/权重"])
    assert split.content == path.read_bytes()
    pipeline.run(locate(tmp_path / "split"), tmp_path / "new", pipeline.Options(None, format="pdmodel"))
    assert (tmp_path / "new/model.pdiparams").read_bytes() == path.with_suffix(".pdiparams").read_bytes()
    assert run_model(written(tmp_path), {"x": np.zeros(2, "float32")})[0][0].tolist() == [3, 3]


def test_companions_go_along_and_other_files_do_not(tmp_path):
    path = save(unary("2.6", "relu"), tmp_path / "old")
    for name in ("inference.yml", "infer_cfg.yml", "ppocr_keys_v1.txt", "en_dict.txt", "passwords.txt", "photo.jpg"):
        path.with_name(name).write_text(name)
    convert(path, tmp_path)
    expected = ["en_dict.txt", "infer_cfg.yml", "inference.yml", "model.json", "ppocr_keys_v1.txt"]
    assert sorted(os.listdir(tmp_path / "new")) == expected


def test_two_programs_in_one_folder_are_not_guessed_between(tmp_path):
    path = save(unary("2.6", "relu"), tmp_path)
    path.with_name("other.pdmodel").write_bytes(path.read_bytes())
    with pytest.raises(ReadError, match=r"model\.pdmodel or other\.pdmodel"):
        locate(tmp_path)


def test_strip_debug_drops_only_the_call_stacks(tmp_path):
    model = unary("2.6", "relu", op_callstack=["/home/somebody/net.py"], op_role=0)
    assert b"somebody" in convert(model, tmp_path / "kept", "2.6").content
    assert b"somebody" not in convert(model, tmp_path, "2.6", strip_debug=True).content
    assert only(written(tmp_path), "relu").attrs == {"op_role": 0}

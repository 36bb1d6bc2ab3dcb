"""Every recorded case: on our kernels as it was saved, then converted, on our kernels and on the real target."""

from migrate import pipeline
from migrate.formats import locate
from migrate.translate.interface import INTERFACE_OPS
from migrate.validate.interpreter import run_model
from tests.support.real_paddle import run_on_target
from tests.support.recorded import assert_same
from tests.support.usage import ALLOWED, setting_out, target_named, widens_scalars


def test_kernels_give_the_recorded_outputs(case, tmp_path):
    model, _ = pipeline.read(case.unpack(tmp_path))
    for feeds, expected in case.runs():
        assert_same(run_model(model, feeds)[0], expected)


def test_converted_model_gives_the_recorded_outputs(case, target, tmp_path):
    chosen = target_named(target)
    options = pipeline.Options(chosen, allow=ALLOWED, device="cpu")
    outcome = pipeline.run(setting_out(case, target, tmp_path / "old"), tmp_path / "new", options)
    blockers = {blocked.id: f"{op and op.type}: {blocked.reason}" for op, blocked in outcome.blocked}
    if case.expects("refused", target):
        assert blockers
        assert "mismatch" not in blockers, "a rule should have refused it before validation had to"
        assert not (tmp_path / "new").exists()
        return
    assert not blockers
    unchecked = {op.type: found.note for op, found in outcome.evidence.items() if found.status == "unchecked"}
    assert case.expects("unchecked", target) or not unchecked.keys() - INTERFACE_OPS, unchecked

    files = locate(tmp_path / "new")
    model, _ = pipeline.read(files)
    again = pipeline.run(files, tmp_path / "again", pipeline.Options(chosen, dry_run=True))
    assert not again.is_changed, again.steps or again.blocked
    scalar_as_one = widens_scalars(target)
    for feeds, expected in case.runs():
        assert list(model.inputs) == list(feeds)
        assert_same(run_model(model, feeds)[0], expected, scalar_as_one)
    if not case.expects("runtime_fault", target):
        for feeds, expected in case.runs():
            assert_same(run_on_target(chosen, files, _as_declared(feeds, model)), expected, scalar_as_one)


def _as_declared(feeds, model):
    return {
        name: held.reshape(1) if model.inputs[name].shape and getattr(held, "ndim", 1) == 0 else held
        for name, held in feeds.items()
    }

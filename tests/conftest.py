from tests.support.recorded import cases
from tests.support.usage import targets_of


def pytest_addoption(parser):
    parser.addoption("--family", action="append", help="only the recorded cases of this family; repeatable")


def pytest_generate_tests(metafunc):
    """A test that takes `case` runs once for each recorded case."""
    if "case" in metafunc.fixturenames:
        chosen = [case for family in metafunc.config.getoption("family") or ["*"] for case in cases(family)]
        if "target" in metafunc.fixturenames:
            pairs = [(case, target) for case in chosen for target in targets_of(case)]
            metafunc.parametrize(("case", "target"), pairs, ids=[f"{case}-to-{target}" for case, target in pairs])
        else:
            metafunc.parametrize("case", chosen, ids=str)

import pytest

from migrate.errors import UsageError
from migrate.validate import devices


@pytest.fixture(params=["simulated", pytest.param("real", marks=pytest.mark.gpu)])
def xp(request):
    """A test that takes this runs on the simulation, and under `-m gpu` on a device."""
    if request.param == "simulated":
        return pytest.importorskip("tests.gpu.simulated", exc_type=ModuleNotFoundError).SIMULATED
    try:
        return devices.find_devices("gpu")[-1].xp
    except UsageError as error:
        pytest.skip(str(error))

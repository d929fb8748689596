import pytest
from hypothesis import HealthCheck, settings

from chainproof.solver import kernel
from chainproof.solver.runtime import pool

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


@pytest.fixture(params=["compiled", "plain"])
def kernel_path(request, monkeypatch):
    """Runs a test on both paths, in this process and in those that it starts."""
    monkeypatch.setenv(kernel.PURE, "1" if request.param == "plain" else "0")
    if request.param == "compiled" and not kernel.is_compiled():
        pytest.skip("the kernel is not built")
    pool._dismiss_all()  # An idle worker keeps the environment that it began with.
    yield request.param
    pool._dismiss_all()

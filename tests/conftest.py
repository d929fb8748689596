import pytest
from hypothesis import HealthCheck, settings

from chainproof.solver import kernel
from chainproof.solver.runtime import pool

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


def pytest_configure(config):
    config.addinivalue_line("markers", "compiled: needs the C++, and runs under the sanitizers too")


@pytest.fixture(autouse=True)
def _on_the_compiled_path_if_marked(request, monkeypatch):
    if request.node.get_closest_marker("compiled"):
        monkeypatch.setenv(kernel.PURE, "0")
        if not kernel.is_compiled():
            pytest.skip("the kernel is not built")


@pytest.fixture(params=[pytest.param("compiled", marks=pytest.mark.compiled), "plain"])
def kernel_path(request, monkeypatch):
    """Runs a test on both paths, in this process and in those that it starts."""
    monkeypatch.setenv(kernel.PURE, "1" if request.param == "plain" else "0")
    pool._dismiss_all()  # An idle worker keeps the environment that it began with.
    yield request.param
    pool._dismiss_all()


@pytest.fixture(
    params=[
        pytest.param(False, marks=pytest.mark.compiled, id="compiled"),
        pytest.param(True, id="pure"),
    ]
)
def pure(request):
    """Runs a check with the compiled twins, and without."""
    return request.param

"""What the build asks for, and when it stops. `.ci/run` makes whole builds with each compiler."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.support import ROOT

pytest.importorskip("pybind11")
pytest.importorskip("setuptools")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it names Linux's compilers")
needs_gcc = pytest.mark.skipif(not shutil.which("g++"), reason="GCC is missing")

NO_COMPILER = {"CC": "false", "CXX": "false"}
GCC = {"CC": "gcc", "CXX": "g++"}


@pytest.fixture
def project(tmp_path):
    """The build's own files, with sources that compile at once."""
    shutil.copy(ROOT / "setup.py", tmp_path)
    (tmp_path / "pyproject.toml").write_text(
        '[project]\nname = "chainproof"\nversion = "0"\n[tool.setuptools]\npackages = []\n'
    )
    for folder in "solver/kernel", "puzzles/checker":
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "compiled.cpp").write_text(
            "#if !defined(__OPTIMIZE__) || !defined(NDEBUG)\n#error slow\n#endif\n"
        )
    return tmp_path


def call(project, hook, environment, before=""):
    """Calls a hook of the back end as an installer does, and prints its answer last."""
    code = f"{before}\nimport json, setuptools.build_meta as b\nprint(json.dumps(b.{hook}))"
    return subprocess.run(
        [sys.executable, "-c", code],
        cwd=project,
        env=os.environ | {"CXXFLAGS": "", "LDFLAGS": ""} | environment,
        capture_output=True,
        text=True,
    )


def asks_for_zig(project, environment, kind="wheel"):
    finished = call(project, f"get_requires_for_build_{kind}()", environment)
    return any("ziglang" in name for name in json.loads(finished.stdout.splitlines()[-1]))


@needs_gcc
def test_a_working_compiler_is_used(project):
    assert not asks_for_zig(project, GCC)


@pytest.mark.parametrize("kind", ["wheel", "editable"])
def test_without_one_zig_is_asked_for(project, kind):
    assert asks_for_zig(project, NO_COMPILER, kind)


@pytest.mark.parametrize(
    "environment",
    [
        pytest.param(GCC | {"PATH": "/nowhere"}, id="none on the path"),
        pytest.param(GCC | {"CXX": "false"}, id="only C"),
        pytest.param(GCC | {"CXX": "gcc"}, id="no C++ library"),
    ],
)
def test_so_it_is_where_a_part_is_missing(project, environment):
    assert asks_for_zig(project, environment)


@needs_gcc
def test_flags_from_outside_do_not_drop_the_optimisation(project):
    finished = call(project, "build_wheel('dist')", GCC | {"CXXFLAGS": "-Wall"})
    assert finished.returncode == 0, finished.stderr


@needs_gcc
def test_a_module_that_does_not_compile_fails_the_build(project):
    (project / "puzzles/checker/compiled.cpp").write_text("#error broken\n")
    finished = call(project, "build_wheel('dist')", GCC)
    assert finished.returncode != 0
    assert "#error broken" in finished.stderr


def test_without_pythons_headers_it_names_the_command_that_brings_them(project):
    (project / "dnf").touch(mode=0o755)
    hide = "import setuptools, sysconfig; sysconfig.get_path = lambda *names, **_: '/nowhere'"
    finished = call(project, "get_requires_for_build_wheel()", {"PATH": str(project)}, hide)
    assert finished.returncode != 0
    assert "sudo dnf install python{}.{}-devel\n".format(*sys.version_info) in finished.stderr

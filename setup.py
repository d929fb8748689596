"""Builds the two C++ modules, or fails. The rest is in pyproject.toml.

Where no C++ compiler works, it asks the installer for Zig, which is one that comes as a wheel.
"""

import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from compileall import compile_dir
from pathlib import Path
from tempfile import TemporaryDirectory

from pybind11.setup_helpers import Pybind11Extension
from setuptools import Distribution, errors, setup
from setuptools.command.build_ext import build_ext
from setuptools.command.editable_wheel import editable_wheel

# They follow CXXFLAGS, which would otherwise take the place of Python's own optimisation.
OPTIMISE = ["-O2", "-ftree-vectorize", "-DNDEBUG"]
# GCC spends a fifth of its time on inlining pybind11, which gains nothing. Clang ignores these.
INLINE_LESS = [
    "--param=max-inline-insns-single=30",
    "--param=inline-unit-growth=0",
    "-Wno-unused-command-line-argument",
]
# It needs C++17 to compile, and the C++ library to link.
PROBE = '#include <optional>\nextern "C" void* PyInit_probe() { return new std::optional<int>; }\n'
HEADER_PACKAGES = {
    "apt-get": "install python{}.{}-dev",
    "dnf": "install python{}.{}-devel",
    "zypper": "install python{}{}-devel",
    "apk": "add python3-dev",
}


def require_headers() -> None:
    header = Path(sysconfig.get_path("include"), "Python.h")
    if header.exists():
        return
    remedy = "Use a Python that has its headers, such as one from python.org or conda-forge."
    if manager := next(filter(shutil.which, HEADER_PACKAGES), None):
        arguments = HEADER_PACKAGES[manager].format(*sys.version_info)
        remedy = f"Run this, then install again:\n\n    sudo {manager} {arguments}\n"
    sys.exit(f"chainproof compiles C++ for Python, but {header} is missing. {remedy}")


def compiler_works() -> bool:
    """Whether setuptools can build a small module, in the way that it would build ours."""
    with TemporaryDirectory() as folder:
        source = Path(folder, "probe.cpp")
        source.write_text(PROBE)
        all_defined = ["-Wl,-z,defs"] if sys.platform == "linux" else []
        probe = Pybind11Extension("probe", [str(source)], cxx_std=17, extra_link_args=all_defined)
        command = build_ext(Distribution({"ext_modules": [probe]}))
        command.build_lib = command.build_temp = folder
        command.ensure_finalized()
        try:
            command.run()
        except (errors.CCompilerError, errors.ExecError, errors.PlatformError) as error:
            print(f"No C++17 compiler works ({error}), so ziglang is used.", file=sys.stderr)
            return False
    return True


class BuildWithZig(build_ext):
    """Python's own flags are those of another compiler, so none of them is passed on."""

    command_name = "build_ext"  # Or its options are looked up under the name of the class.

    def build_extension(self, module: Pybind11Extension) -> None:
        output = Path(self.get_ext_fullpath(module.name))
        output.parent.mkdir(parents=True, exist_ok=True)
        command = [sys.executable, "-m", "ziglang", "c++", *module.sources, "-o", str(output)]
        # Zig would use every instruction of this processor, and the wheel may go to another.
        command += ["-mcpu=baseline", *shlex.split(os.environ.get("CXXFLAGS", "")), *OPTIMISE]
        command += ["-std=c++17", "-shared", "-fPIC", "-fvisibility=hidden", "-g0", "-s"]
        command += [f"-I{folder}" for folder in module.include_dirs + self.include_dirs]
        if sys.platform == "darwin":
            command += ["-undefined", "dynamic_lookup"]
        elif sys.platform == "win32":
            command += [f"-L{sys.base_prefix}/libs", "-lpython{}{}".format(*sys.version_info)]
        subprocess.run(command, check=True)
        output.with_name("compiled.lib").unlink(missing_ok=True)  # For Windows, it adds this.


class EditableWithBytecode(editable_wheel):
    """No installer sees the tree of links, and where Python may not write bytecode, compiling it
    at each start takes as long as all the rest."""

    def run(self) -> None:
        super().run()
        for tree in Path("build").glob("__editable__.*"):
            compile_dir(tree, quiet=1, workers=0)


def module_of(folder: str) -> Pybind11Extension:
    return Pybind11Extension(
        f"chainproof.{folder.replace('/', '.')}._compiled",
        [f"{folder}/compiled.cpp"],
        depends=[header.as_posix() for header in sorted(Path(folder).glob("*.hpp"))],
        cxx_std=17,
        # MSVC keeps its /O2 in any case.
        extra_compile_args=[] if sys.platform == "win32" else OPTIMISE + INLINE_LESS,
    )


require_headers()
needs_zig = not compiler_works()
setup(
    # The back end hands this list to the installer, as more requirements of the build.
    setup_requires=["ziglang>=0.14"] if needs_zig else [],
    cmdclass={
        "build_ext": BuildWithZig if needs_zig else build_ext,
        "editable_wheel": EditableWithBytecode,
    },
    options={"build_ext": {"parallel": 2}},
    ext_modules=[module_of("solver/kernel"), module_of("puzzles/checker")],
)

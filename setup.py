"""Builds each NAME.cpp as the module _NAME beside it. The rest is in pyproject.toml."""

from pathlib import Path

from pybind11.setup_helpers import Pybind11Extension
from setuptools import setup
from setuptools.command.build_ext import build_ext


class BuildWhatCanBe(build_ext):
    def build_extensions(self):
        self.parallel = True
        super().build_extensions()
        # An editable install would fail on linking to a module that was not built.
        self.extensions = [
            module
            for module in self.extensions
            if Path(self.get_ext_fullpath(module.name)).exists()
        ]


setup(
    cmdclass={"build_ext": BuildWhatCanBe},
    ext_modules=[
        Pybind11Extension(
            f"chainproof.{'.'.join(folder.parts)}._{source.stem}",
            [source.as_posix()],
            depends=[header.as_posix() for header in sorted(folder.glob("*.hpp"))],
            cxx_std=17,
            optional=True,  # Without a compiler, the plain Python path takes over.
        )
        for folder in (Path("puzzles/checker"), Path("solver/kernel"))
        for source in sorted(folder.glob("*.cpp"))
    ],
)

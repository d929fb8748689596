"""Builds each NAME.cpp as the module _NAME beside it. The rest is in pyproject.toml."""

from compileall import compile_dir
from pathlib import Path

from pybind11.setup_helpers import Pybind11Extension
from setuptools import setup
from setuptools.command.build_ext import build_ext
from setuptools.command.editable_wheel import editable_wheel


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


class EditableWithBytecode(editable_wheel):
    """No installer sees the tree of links, and where Python may not write bytecode, compiling it
    at each start takes as long as all the rest."""

    def run(self):
        super().run()
        for tree in Path("build").glob("__editable__.*"):
            compile_dir(tree, quiet=1)


setup(
    cmdclass={"build_ext": BuildWhatCanBe, "editable_wheel": EditableWithBytecode},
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

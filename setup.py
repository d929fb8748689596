"""Builds each NAME.cpp as the module _NAME beside it. The rest is in pyproject.toml."""

from pathlib import Path

from pybind11.setup_helpers import Pybind11Extension
from setuptools import setup

setup(
    ext_modules=[
        Pybind11Extension(
            f"chainproof.{'.'.join(source.parent.parts)}._{source.stem}",
            [source.as_posix()],
            cxx_std=17,
            optional=True,  # Without a compiler, the plain Python path takes over.
        )
        for folder in ("puzzles/checker", "solver/kernel")
        for source in sorted(Path(folder).glob("*.cpp"))
    ]
)

"""The layout that the design promises."""

import ast
import sys
import tomllib

from tests.support import ROOT

FOLDERS = {"solver/app": "chainproof"} | {
    name: f"chainproof.{name}" for name in ("solver", "encodings", "puzzles")
}


def test_the_encodings_folder_cannot_shadow_pythons_own():
    assert not (ROOT / "encodings" / "__init__.py").exists()


def test_every_folder_of_source_is_packaged():
    found = set()
    for folder, package in FOLDERS.items():
        for path in (ROOT / folder).rglob("*.py"):
            parts = path.parent.relative_to(ROOT / folder).parts
            if parts[:1] != ("app",):
                found.add(".".join([package, *parts]))
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    assert found == set(settings["tool"]["setuptools"]["packages"])


def test_the_trusted_core_imports_the_standard_library_alone():
    imported = set()
    for path in [*ROOT.glob("puzzles/*.py"), *ROOT.glob("puzzles/checker/*.py")]:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                imported.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module)
    outside = {name for name in imported if not name.startswith("chainproof.puzzles")}
    assert {name.split(".")[0] for name in outside} <= sys.stdlib_module_names

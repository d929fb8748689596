"""The layout that the design promises."""

import ast
import pkgutil
import re
import sys
import tomllib
from importlib import import_module
from re import _parser

import chainproof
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


def test_a_group_that_is_repeated_possessively_is_atomic():
    """Before 3.11.5, as in Debian 12, `(?:ab?c)*+` matches all of "aca". `(?>ab?c)*+` is right."""

    def repeated(node):
        if isinstance(node, tuple) and node[:1] == (_parser.POSSESSIVE_REPEAT,):
            yield node[1][2]
        for part in node if isinstance(node, tuple | list | _parser.SubPattern) else ():
            yield from repeated(part)

    patterns = [
        value
        for module in pkgutil.walk_packages(chainproof.__path__, "chainproof.")
        if re.match(r"chainproof\.(puzzles|solver\.(grading|jobs))", module.name)
        for each in vars(import_module(module.name)).values()
        if isinstance(value := getattr(each, "__self__", each), re.Pattern)
    ]
    assert len(patterns) > 50
    safe = {"ATOMIC_GROUP", "LITERAL", "NOT_LITERAL", "IN", "ANY"}
    for pattern in patterns:
        for body in repeated(_parser.parse(pattern.pattern, pattern.flags)):
            assert len(body) == 1 and body[0][0].name in safe, pattern.pattern

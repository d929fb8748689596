"""The models that SAT and SMT solvers print, whichever solver it is."""

import re

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, Place

# SMT-LIB's define-fun and get-value, and the (= name value) of Yices.
_ASSIGNMENT = re.compile(
    r"\(\s*+(?:define-fun\s++|=\s++)?\|?(?P<name>(?:use|at|row)[0-9_]++)\|?\s++"
    r"(?:\(\s*+\)\s*+(?:Bool|\(\s*+_\s++BitVec\s++[0-9]++\s*+\))\s*+)?"
    r"(?:(?P<truth>true|false)|[#0]b(?P<bits>[01]++)|#x(?P<hex>[0-9a-fA-F]++)"
    r"|\(\s*+_\s++bv(?P<decimal>[0-9]{1,100}+)\b)"
)
_LITERALS = re.compile(r"(?m)^[ \t]*+(?:v[ \t]++)?((?>-?[0-9]{1,18}+(?:[ \t]++|$))++)$")
_ANSWER = re.compile(r"(?mi)^[ \t]*+(?:s[ \t]++)?(unsat|unknown|indet|timeout)\w*+[ \t]*+$")


def require_satisfiable(text: str, file: str) -> None:
    if answer := _ANSWER.search(text):
        place = Place(file, text.count("\n", 0, answer.start()) + 1)
        raise LevelError(Cause("solver-has-no-model", answer=answer[0].strip()), place)


def smt_values(text: str) -> dict[str, int]:
    """The constants that describe the chain, with Booleans as 0 and 1."""
    values = {}
    for found in _ASSIGNMENT.finditer(text):
        if found["truth"]:
            value = int(found["truth"] == "true")
        elif found["decimal"]:
            value = int(found["decimal"])
        else:
            value = int(found["bits"], 2) if found["bits"] else int(found["hex"], 16)
        values[found["name"]] = value
    return values


def true_variables(text: str) -> set[int]:
    """From the `v` lines of the SAT competition's output, or MiniSat's bare literals."""
    literals = (int(word) for line in _LITERALS.findall(text) for word in line.split())
    return {literal for literal in literals if literal > 0}

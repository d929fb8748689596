"""The kinds of evidence that rest on a property which every move keeps."""

from chainproof.puzzles.checker import automaton, normal_forms, weights
from chainproof.puzzles.checker.base import Checker

KINDS: dict[str, Checker] = {
    "automaton": automaton.check,
    "normal-forms": normal_forms.check,
    "weights": weights.check,
}

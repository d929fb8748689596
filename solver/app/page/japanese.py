"""Causes in Japanese. One that has no Japanese sentence stays in English."""

from collections.abc import Iterable
from string import Formatter
from typing import Any

from chainproof.puzzles.causes import Cause
from .japanese_sentences import JAPANESE, TERMS

_MOST_ITEMS = 6
_LONGEST_ITEM = 40


def in_japanese(cause: Cause) -> str:
    """Any refutation may name its `limits` and give a `hint`, and any stop what was proved."""
    if cause.code not in JAPANESE:
        return str(cause)
    values = {name: _translated(value) for name, value in cause.values.items()}
    text = _Japanese().vformat(JAPANESE[cause.code], (), values)
    if limits := values.get("limits"):
        text = f"{_listed(limits)} の回数制限のもとでは、{text}"
    if hint := values.get("hint"):
        text = f"{text.removesuffix('。')}。なお、{hint}"
    if "lower_bound" in values:
        proved = in_japanese(Cause("no-shorter-chain", steps=values["lower_bound"]))
        text = "。".join([*values["also"], text, proved])
    return text


def _translated(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_translated, value))
    return in_japanese(value) if isinstance(value, Cause) else value


class _Japanese(Formatter):
    """The formats of the English sentences, and `{x:term}` for a value that is an English word."""

    def format_field(self, value: Any, spec: str) -> str:
        if "=" in spec:
            return dict(choice.split("=") for choice in spec.split("|"))[str(value)]
        if spec in ("and", "or"):
            return _listed(value, " と " if spec == "and" else " か ")
        if spec == "all":
            return "、".join(map(str, value))
        if spec == "aside":
            return f"（{value}）" if value else ""
        if spec == "term":
            return TERMS.get(value, str(value))
        if spec == "MiB":
            return f"{value / 2**20:,.0f} MiB"
        if spec == "sum":
            return " ".join(_term(**term) for term in value).removeprefix("+ ")
        return format(value, spec)


def _listed(items: Iterable[str], word: str = " と ") -> str:
    shown = [item if len(item) <= _LONGEST_ITEM else item[:_LONGEST_ITEM] + "…" for item in items]
    if len(shown) > _MOST_ITEMS:
        return f"{'、'.join(shown[: _MOST_ITEMS - 1])} ほか {len(shown) - _MOST_ITEMS + 1:,} 個"
    return word.join(shown) or "なし"


def _term(weight: int, string: str, place: str) -> str:
    at_an_end = f"（{string} で{'始まれ' if place == 'start' else '終われ'}ば 1）"
    factor = f"{abs(weight)}×" if abs(weight) > 1 else ""
    return f"{'+' if weight > 0 else '−'} {factor}{f'#{string}' if place == 'any' else at_an_end}"

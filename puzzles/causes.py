"""Why a verdict or an error is what it is: a stable code, and values. Its sentence is made here."""

from collections.abc import Iterable
from functools import partial
from string import Formatter
from typing import Any, Self

from .sentences import SENTENCES

_MOST_ITEMS = 6
_LONGEST_ITEM = 40


class Cause(str):
    """It reads as its sentence. Programs look at `code` and `values`, and never at the words."""

    code: str
    values: dict[str, Any]

    def __new__(cls, code: str, /, **values: Any) -> Self:
        cause = super().__new__(cls, _sentence(code, values))
        cause.code, cause.values = code, values
        return cause

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Cause, self.code, **self.values), ()

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(data["code"], **{key: _nested(v) for key, v in data.items() if key != "code"})

    def to_json(self) -> dict[str, Any]:
        return {"code": self.code} | {key: _plain(value) for key, value in self.values.items()}


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_plain, value))
    return value.to_json() if isinstance(value, Cause) else value


def _nested(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_nested, value))
    return Cause.from_json(value) if isinstance(value, dict) and "code" in value else value


def _sentence(code: str, values: dict[str, Any]) -> str:
    """Any refutation may name its `limits` and give a `hint`, and any stop what was proved."""
    text = _Words().vformat(SENTENCES[code], (), values)
    if limits := values.get("limits"):
        text = f"within the limit{'s' if len(limits) > 1 else ''} of {_listed(limits)}, {text}"
    if hint := values.get("hint"):
        text = f"{text.removesuffix('.')}. Note: {hint}"
    if "lower_bound" in values:
        proved = Cause("no-shorter-chain", steps=values["lower_bound"])
        text = "; ".join([*values["also"], text, proved])
    return text


class _Words(Formatter):
    """The formats that `sentences` describes."""

    def format_field(self, value: Any, spec: str) -> str:
        if "=" in spec:
            return dict(choice.split("=") for choice in spec.split("|"))[str(value)]
        if spec in ("and", "or"):
            return _listed(value, spec)
        if spec == "all":
            return ", ".join(map(str, value))
        if spec == "aside":
            return f" ({value})" if value else ""
        if spec == "MiB":
            return f"{value / 2**20:,.0f} MiB"
        if spec == "sum":
            return " ".join(_term(**term) for term in value).removeprefix("+ ")
        return counted(value, spec) if spec.isalpha() else format(value, spec)


def _listed(items: Iterable[str], word: str = "and") -> str:
    """As in "a, b and c". A long list is cut, and says so."""
    shown = [item if len(item) <= _LONGEST_ITEM else item[:_LONGEST_ITEM] + "…" for item in items]
    if len(shown) > _MOST_ITEMS:
        shown[_MOST_ITEMS - 1 :] = [f"{len(shown) - _MOST_ITEMS + 1:,} more"]
    return f" {word} ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]])) or "nothing"


def _term(weight: int, string: str, place: str) -> str:
    at_an_end = f"(1 if it {'starts with' if place == 'start' else 'ends in'} {string})"
    factor = f"{abs(weight)}×" if abs(weight) > 1 else ""
    return f"{'+' if weight > 0 else '−'} {factor}{f'#{string}' if place == 'any' else at_an_end}"

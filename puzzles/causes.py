"""Why a verdict or an error is what it is: a stable code, and values. Its sentence is made here."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from string import Formatter
from typing import Any, Self

from .sentences import PHRASES, SENTENCES

_MOST_ITEMS = 6
_LONGEST_ITEM = 40


class Cause(str):
    """It reads as its sentence. Programs look at `code` and `values`, and never at the words."""

    code: str
    values: dict[str, Any]

    def __new__(cls, code: str, /, **values: Any) -> Self:
        cause = super().__new__(cls, _ENGLISH.sentence(code, values))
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


@dataclass(frozen=True)
class Language(Formatter):
    """Writes sentences, with the formats that `sentences` describes."""

    sentences: Mapping[str, str]
    phrases: Mapping[str, str]  # What joins and frames them.

    def sentence(self, code: str, values: Mapping[str, Any]) -> str:
        """Any refutation may name its `limits` and give a `hint`, and any stop what was proved."""
        text, phrases = self.vformat(self.sentences[code], (), values), self.phrases
        if limits := values.get("limits"):
            text = self.format(phrases["limits"], text=text, limits=limits, many=len(limits) > 1)
        if hint := values.get("hint"):
            text = text.removesuffix(phrases["full stop"]) + phrases["hint"].format(hint)
        if "lower_bound" in values:
            proved = self.sentence("no-shorter-chain", {"steps": values["lower_bound"]})
            text = phrases["semicolon"].join([*values["also"], text, proved])
        return text

    def format_field(self, value: Any, spec: str) -> str:
        if "=" in spec:
            return dict(choice.split("=") for choice in spec.split("|"))[str(value)]
        if spec in ("and", "or"):
            return self._listed(value, self.phrases[spec])
        if spec == "all":
            return self.phrases["comma"].join(map(str, value))
        if spec == "aside":
            return self.phrases["aside"].format(value) if value else ""
        if spec == "term":
            return self.phrases.get(f"term {value}", str(value))
        if spec == "MiB":
            return f"{value / 2**20:,.0f} MiB"
        if spec == "sum":
            return " ".join(self._summand(**each) for each in value).removeprefix("+ ")
        return counted(value, spec) if spec.isalpha() else format(value, spec)

    def _listed(self, items: Iterable[str], joint: str) -> str:
        """As in "a, b and c". A long list is cut, and says so."""
        shown = [x if len(x) <= _LONGEST_ITEM else x[:_LONGEST_ITEM] + "…" for x in items]
        if len(shown) > _MOST_ITEMS:
            shown[_MOST_ITEMS - 1 :] = [self.phrases["more"].format(len(shown) - _MOST_ITEMS + 1)]
        parts = self.phrases["comma"].join(shown[:-1]), *shown[-1:]
        return joint.join(filter(None, parts)) or self.phrases["nothing"]

    def _summand(self, weight: int, string: str, place: str) -> str:
        counts = f"#{string}" if place == "any" else self.phrases[place].format(string)
        factor = f"{abs(weight)}×" if abs(weight) > 1 else ""
        return f"{'+' if weight > 0 else '−'} {factor}{counts}"


_ENGLISH = Language(SENTENCES, PHRASES)

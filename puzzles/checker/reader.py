"""Reads a certificate's file, its level and its proof, strictly.

Level files are read leniently elsewhere. Here a level has one reading, and whatever a person or
that reader could take in another way is rejected.
"""

import hashlib
import json
import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any, BinaryIO

from chainproof.puzzles.level import MAX_LETTERS, MAX_RULES, Kind, Level, Match, Rule
from .base import (
    MOST_DIGITS,
    Meter,
    Rejected,
    as_choice,
    as_list,
    as_object,
    as_string,
    field,
    require,
)
from .long_chains import BYTES_PER_READ, read_object

# A letter that needs no quotes is no sign of the notation, no full-width form, and no arrow's part.
_LETTER = r'(?![-=‐-―−ー]>|<[-=‐-―−ー]{1,2}>)[^\s"`*,;、､\[\]ε！-～→⇒⟶⟹➡➔➜➝➞⇨⭢↦￫⇔↔⟷⟺⇄⇆⬌]'
_SIDE = rf'"(?>[^"\\]++|\\.)*+"|ε|(?![\ufe0e\ufe0f])(?>{_LETTER})*+'
_RULE = re.compile(rf" ?({_SIDE}) ?(→|->|⇔|<=>) ?({_SIDE}) ?(?:\[([0-9]++)\])?")
_BYTES_PER_JSON_VALUE = 90


def read_certificate(path: Path, meter: Meter) -> Any:
    """The JSON in the file. Raises OSError if there is no file to read."""

    def finish(head: bytes) -> Any:
        content = _read(file, meter, head)
        values = content.count(b",") + content.count(b"[") + 3 * content.count(b"{")
        meter.reserve(4 * len(content) + _BYTES_PER_JSON_VALUE * values)
        return json.loads(content, object_pairs_hook=_without_repeats)

    with path.open("rb") as file:
        try:
            return read_object(file, file.read(BYTES_PER_READ), finish, meter)
        except (ValueError, RecursionError) as error:
            if "sys.set_int_max_str_digits" in str(error):
                raise Rejected(f"a number has more than {MOST_DIGITS} digits") from error
            raise Rejected(f"it is cut short, or is not JSON: {error}") from error


def read_level(data: Any) -> Level:
    given = as_object(data, "the level")
    ends = [f"{end}_pattern" if f"{end}_pattern" in given else end for end in ("start", "goal")]
    keys = ("name", "rules", *ends, "match")
    plain = set(given) == set(keys)
    require(plain, f"its level must have the keys {', '.join(keys)}, and no others")
    rules = as_list(data["rules"], '"rules"')
    require(len(rules) <= MAX_RULES, "its level has too many rules")
    parts: dict[str, Any] = {
        "rules": tuple(_read_rule(as_string(rule, "a rule")) for rule in rules),
        **{end: _letters(as_string(data[end], f'"{end}"')) for end in ends},
        "match": Match(as_choice(data["match"], '"match"', *Match)),
        "name": as_string(data["name"], '"name"'),
    }
    try:
        return Level(**parts)
    except ValueError as error:
        raise Rejected(f"its level cannot be read: {error}") from error


def _read_rule(text: str) -> Rule:
    fault = Rejected(
        f"its level cannot be read: {text!r:.80} is not a rule as chainproof writes it"
    )
    if not (found := _RULE.fullmatch(text)) or not text.isprintable():
        raise fault
    left, arrow, right, digits = found.groups()
    kind = Kind.REWRITE if arrow in ("→", "->") else Kind.SWAP if left or right else Kind.REVERSE
    require(len(digits or "") <= MOST_DIGITS, f"a rule's limit has more than {MOST_DIGITS} digits")
    limit = int(digits) if digits else None
    try:
        return Rule(kind, _read_side(left), _read_side(right), limit)
    except ValueError:
        raise fault from None


def _read_side(text: str) -> str:
    return _letters(json.loads(text) if text.startswith('"') else "" if text == "ε" else text)


def _letters(string: str) -> str:
    whole = not re.search(r"[\ud800-\udfff]", string) and unicodedata.is_normalized("NFC", string)
    require(whole, "its level holds a string that is not in NFC")
    require(len(string) <= MAX_LETTERS, "its level holds a string that is too long")
    return string


def read_proof(proof: Any, folder: Path | None, meter: Meter) -> bytes:
    """The proof that `{"text"}` holds, or that `{"file", "sha256"}` names in `folder`."""
    if "text" in as_object(proof, "the proof"):
        return as_string(proof["text"], "the proof's text").encode("ascii", "replace")
    name = as_string(field(proof, "file"), "the proof's file name")
    if folder is None:
        raise Rejected("its proof is in a file, and there is no folder to look in")
    plain = name.isprintable() and not set(name) & set("/\\:")
    require(plain, f"the proof file {name!r:.80} is not in the certificate's folder")
    try:
        path = folder / name
        require(path.is_file() and not path.is_symlink(), f"the proof file {name!r} is missing")
        with path.open("rb") as file:
            content = _read(file, meter)
    except OSError as error:
        raise Rejected(f"the proof file {name!r:.80} cannot be read: {error.strerror}") from error
    intact = hashlib.sha256(content).hexdigest() == field(proof, "sha256")
    require(intact, f"the proof file {name!r} is cut short or edited: its checksum does not match")
    return content


def _read(file: BinaryIO, meter: Meter, head: bytes = b"") -> bytes:
    pieces = [head]
    while piece := file.read(BYTES_PER_READ):
        meter.reserve(len(pieces) * BYTES_PER_READ + len(piece))  # Joining copies them.
        pieces.append(piece)
    return b"".join(pieces)


def _without_repeats(pairs: list[tuple[str, Any]]) -> Mapping[str, Any]:
    """Readers differ on which of two equal keys counts, so a person could see another claim."""
    data = dict(pairs)
    require(len(data) == len(pairs), "an object has the same key twice")
    return data

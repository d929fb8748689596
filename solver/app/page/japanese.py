"""Causes in Japanese. One that has no Japanese sentence stays in English."""

from typing import Any

from chainproof.puzzles.causes import Cause, Language
from .japanese_sentences import JAPANESE, TERMS

_PHRASES = {
    "limits": "{limits:and} の回数制限のもとでは、{text}",
    "hint": "。なお、{}",
    "aside": "（{}）",
    "start": "（{} で始まれば 1）",
    "end": "（{} で終われば 1）",
    "more": "ほか {:,} 個",
    "nothing": "なし",
    "and": " と ",
    "or": " か ",
    "comma": "、",
    "semicolon": "。",
    "full stop": "。",
}
_LANGUAGE = Language(JAPANESE, _PHRASES | {f"term {word}": TERMS[word] for word in TERMS})


def in_japanese(cause: Cause) -> str:
    if cause.code not in JAPANESE:
        return str(cause)
    return _LANGUAGE.sentence(cause.code, {k: _translated(v) for k, v in cause.values.items()})


def _translated(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_translated, value))
    return in_japanese(value) if isinstance(value, Cause) else value

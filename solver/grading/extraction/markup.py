"""Strips LaTeX, HTML and Markdown from a reply. A sign that is a letter of the level is kept."""

import html
import re
from collections.abc import Set

from chainproof.puzzles.level import Level
from chainproof.puzzles.tokens import compose, fold_all

_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]{0,200}+\}){0,200}+\}){0,200}+\}"
_LATEX = (
    (r"\\boxed\s*", "\nFinal answer: "),
    (rf"\\x(?:long)?(?:[rR]ightarrow|mapsto)\s*(?:\[[^\]]{{0,80}}\])?\s*{_GROUP}", " → "),
    (rf"\\(?:overset|underset|stackrel|textcolor|color|tag|label|hspace)\s*{_GROUP}", ""),
    (rf"(?<=\}})_\{{\\text{_GROUP}\}}", ""),
    (r"\\(?:begin|end)\{[a-z*]+\}(?:\{[lcr| ]+\})?", "\n"),
    (r"\\\\(?:\[\w{1,6}\])?", "\n"),
    (r"\\(?:[lL]ong)?[lL]eftrightarrow(?![a-zA-Z])|\\iff(?![a-zA-Z])", "⇔"),
    (
        r"\\(?:(?:[lL]ong)?[rR]ightarrow|(?:long)?mapsto|to(?![a-zA-Z])|implies|rarr|leadsto)"
        rf"(?:[_^](?:{_GROUP}|[0-9]))*",
        " → ",
    ),
    (r"\\[lcv]?dots[a-z]?", "…"),
    (r"\\(?:(?:var)?epsilon|lambda|emptyset|varnothing)", "ε"),
    (r"\\times", "×"),
    (r"\\(?:q?quad|[ ;:()\[\]])|(?<!\\)&", " "),
    (r"\\(?:[a-zA-Z]+|[,!])", ""),
)
_LOOKS_LIKE_LATEX = re.compile(r"\\(?:[a-zA-Z]{2}|[(\[])")
_TAGS = "b|i|u|em|strong|code|tt|span|mark|kbd|pre|font|ul|ol|table|tbody|td|th"


def plain_text(reply: str, level: Level) -> str:
    letters = set(level.letters())
    text = _folded(reply.replace("\r\n", "\n").replace("\r", "\n"), letters)
    text = _without_html(text, letters)
    if "\\" not in letters:
        text = _without_latex(text, letters)
    return _joined(_without_markdown(text, letters), level)


def _folded(text: str, letters: Set[str]) -> str:
    if all(fold_all(letter) == letter for letter in letters):
        text = fold_all(text)
    else:
        text = compose("".join(sign if sign in letters else fold_all(sign) for sign in text))
    text = re.sub(r"\x1b\[[0-9;]*m", "", text)
    return text if "\ufe0f" in letters else text.replace("\ufe0f", "")


def _without_html(text: str, letters: Set[str]) -> str:
    text = re.sub(r"<(?:final_?)?answer>", "\nFinal answer: ", text, flags=re.IGNORECASE)
    text = re.sub(r"</(?:final_?)?answer>|<br ?/?>", "\n", text, flags=re.IGNORECASE)
    if "<" not in letters:
        text = re.sub(r"</?(?:p|li|div|tr|h[1-6])>", "\n", text)
        text = re.sub(rf"</?(?:{_TAGS})(?: [a-z]+=[^<>\n]{{0,200}})?>", "", text)
    return text if "&" in letters else re.sub(r"&#?\w{2,8};", lambda e: html.unescape(e[0]), text)


def _without_latex(text: str, letters: Set[str]) -> str:
    is_latex = bool(_LOOKS_LIKE_LATEX.search(text))
    if is_latex:
        for pattern, plain in _LATEX:
            if "&" in letters:
                pattern = pattern.removesuffix(r"|(?<!\\)&")
            text = re.sub(pattern, plain, text)
    for sign in "${}":
        # Where the reply escapes a sign to mean the letter, the bare sign is markup.
        if f"\\{sign}" in text or (sign not in letters and (is_latex or sign == "$")):
            text = re.sub(rf"(?<!\\){re.escape(sign)}", "", text)
    return text


def _without_markdown(text: str, letters: Set[str]) -> str:
    text = re.sub(r"(?m)^[ \t]*+(?:```|~~~)\w*+[ \t]*+$", "", text)
    if "~" not in letters:
        text = re.sub(r"~~[^~\n]++~~", "", text).replace("~", " ")
    # A string in marks of its own is surely a string, even if it is "a".
    run = f"[{re.escape(''.join(sorted(letters - set(' `'))) or 'a')}]++"
    for left, right in ("``", "''", "“”", "‘’", "「」", "『』"):
        if left not in letters and right not in letters:
            marked = rf'(?<![0-9A-Za-z`"]){left}({run}|){right}(?![0-9A-Za-z`"])'
            text = re.sub(marked, r'"\1"', text)
    if "*" in letters:
        text = re.sub(r"\*\*([^*\n]{0,30}[A-Za-z\u3040-\u9fff]{2}:?)\*\*", r"\1", text)
    else:
        text = re.sub(r"(?m)^([ \t]*)\* ", r"\1- ", text)
        text = re.sub(r"(?<=[→⇒>])\^?\*(?= )", " … →", text).replace("*", "")
    if not letters & set("{}"):
        text = re.sub(r"\{(\w*+ ?(?:→|->) ?\w*+)\}", r"(\1)", text)
    if "`" not in letters:
        text = text.replace("`", "")
    if "_" not in letters:
        text = re.sub(r"(?<![sSwWxX])_|_(?![0-9])", "", text)
    return text if "\\" in letters else re.sub(r"\\([_$#&%{}*.>|])", r"\1", text)


def _joined(text: str, level: Level) -> str:
    """Where the start is spelled "a b c" or "赤、黄、赤", so are the other strings."""
    if not 2 <= len(level.start) <= 1000:
        return text
    letter = f"[{re.escape(''.join(level.letters()))}]"
    for gap in (" ", "、", ", ", ",", "-"):
        if gap.join(level.start) in text and not re.search(letter, gap):
            spelled = rf"(?<![0-9A-Za-z]){letter}(?:{gap}{letter}(?![0-9A-Za-z]))+"
            return re.sub(spelled, lambda found: found[0].replace(gap, ""), text)  # noqa: B023
    return text

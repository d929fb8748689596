"""Strips LaTeX, HTML, Markdown and notes from a reply. A letter of the level is kept."""

import html
import re

from chainproof.puzzles.tokens import ANY_ARROW, compose, fold_all
from .lexicon import ELLIPSIS, EMPTY, NOTE, Lexicon

_GROUP = r"\{(?>[^{}]|\{(?>[^{}]|\{[^{}]{0,200}+\}){0,200}+\}){0,200}+\}"
_ARROW = r"\\(?:(?:[lL]ong)?[rR]ightarrow|(?:long)?mapsto|to(?![a-zA-Z])|implies|rarr|leadsto)"
_LATEX = (
    # A box labels moves anywhere, but words only at the head of a line.
    (r"(?m)^[\s$\\\[(]{0,9}boxed|\\boxed(?=.{0,99}?(?:[→>\d]|\\to|arrow)|\{\w+\})", "\nAnswer: "),
    (rf"\\x(?:long)?(?:[rR]ightarrow|mapsto)\s*(?:\[[^\]]{{0,80}}\])?\s*{_GROUP}", " → "),
    (rf"\\(?:overset|underset|stackrel|textcolor|color|tag|label|hspace)\s*{_GROUP}", ""),
    (rf"(?<=\}})_\{{\\text{_GROUP}\}}", ""),
    (r"\\(?:begin|end)\{[a-z*]+\}(?:\{[lcr| ]+\})?", "\n"),
    (r"\\\\(?:\[\w{1,6}\])?", "\n"),
    (r"\\(?:[lL]ong)?[lL]eftrightarrow(?![a-zA-Z])|\\iff(?![a-zA-Z])", "⇔"),
    (rf"{_ARROW}(?:[_^](?:{_GROUP}|[0-9]))*", " → "),
    (r"\\[lcv]?dots[a-z]?", "…"),
    (r"\\(?:(?:var)?epsilon|lambda|emptyset|varnothing)", "ε"),
    (r"\\times", "×"),
    (r"\\(?:q?quad|[ ;:()\[\]])|(?<!\\)&", " "),
    (r"\\(?:[a-zA-Z]+|[,!])", ""),
)
# Words that stand for dots. They only decide which fault a chain with a hole has.
_OMITTED = re.compile(
    r"(?=[(ea中途省以])(?:\(?(?:\betc\b\.?|\band so (?:on|forth)|中略|(?:途中)?省略"
    r"|以下(?:同様|略))\)?|(?<=[→>] )\((?:repeat|omit|continu)[^()]{0,40}\))"
)
_TAGS = "b|i|u|em|strong|code|tt|span|mark|kbd|pre|font|ul|ol|table|tbody|td|th"


def plain_text(lexicon: Lexicon, reply: str) -> str:
    letters, text = lexicon.letters, re.sub(r"\x1b\[[0-9;]*m", "", re.sub(r"\r\n?", "\n", reply))
    if all(fold_all(letter) == letter for letter in letters):
        text = fold_all(text)
    else:
        text = compose("".join(sign if sign in letters else fold_all(sign) for sign in text))
    text = _without_html(text if "\ufe0f" in letters else text.replace("\ufe0f", ""), letters)
    text = _without_markdown(text if "\\" in letters else _without_latex(text, letters), letters)
    text = _OMITTED.sub(" … ", text)
    # Where the start is spelled "a b c" or "赤、黄、赤", so are the other strings.
    letter = f"[{re.escape(''.join(sorted(letters)))}]"
    for gap in (" ", "、", ", ", ",", "-") if 2 <= len(lexicon.start) <= 1000 else ():
        if gap.join(lexicon.start) in text and letters.isdisjoint(gap):
            spelled = rf"(?<![0-9A-Za-z]){letter}(?:{gap}{letter}(?![0-9A-Za-z]))+"
            return re.sub(spelled, lambda found: found[0].replace(gap, ""), text)  # noqa: B023
    return text


def _without_html(text: str, letters: set[str]) -> str:
    text = re.sub(r"<(?<![\"「]<)(?:final_?)?answer>", "\nAnswer: ", text, flags=re.IGNORECASE)
    text = re.sub(r"</(?:final_?)?answer>|<br ?/?>", "\n", text, flags=re.IGNORECASE)
    if "<" not in letters:
        text = re.sub(r"</?(?:p|li|div|tr|h[1-6])>", "\n", text)
        text = re.sub(rf"</?(?:{_TAGS})(?: [a-z]+=[^<>\n]{{0,200}})?>", "", text)
    return text if "&" in letters else re.sub(r"&#?\w{2,8};", lambda e: html.unescape(e[0]), text)


def _without_latex(text: str, letters: set[str]) -> str:
    is_latex = re.search(r"\\(?:[a-zA-Z]{2}|[(\[])", text)
    for pattern, plain in _LATEX if is_latex else ():
        text = re.sub(pattern.removesuffix(r"|(?<!\\)&" * ("&" in letters)), plain, text)
    for sign in "${}":
        # Where the reply escapes a sign to mean the letter, the bare sign is markup.
        if f"\\{sign}" in text or (sign not in letters and (is_latex or sign == "$")):
            text = re.sub(rf"\{sign}(?<!\\.)", "", text)
    return text


def _without_markdown(text: str, letters: set[str]) -> str:
    text = re.sub(r"(?m)^[ \t]*+(?:```|~~~)\w*+[ \t]*+$", "", text)
    if "~" not in letters:
        text = re.sub(r"~~[^~\n]++~~", "", text).replace("~", " ")
    # A string in marks of its own is surely a string, even if it is "a".
    run = f"[{re.escape(''.join(sorted(letters - set(' `'))) or 'a')}]++"
    for left, right in ("``", "''", "“”", "‘’", "「」", "『』"):
        if left in text and left not in letters and right not in letters:
            marked = rf'(?<![0-9A-Za-z`"]){left}({run}|){right}(?![0-9A-Za-z`"])'
            text = re.sub(marked, r'"\1"', text)
    if "*" in letters:
        text = re.sub(r"\*\*([^*\n]{0,30}[A-Za-z\u3040-\u9fff]{2}:?)\*\*", r"\1", text)
    elif "*" in text:
        text = re.sub(r"(?m)^([ \t]*)\* ", r"\1- ", text)
        text = re.sub(r"(?<=[→⇒>])\^?\*(?= )", " … →", text).replace("*", "")
    if not letters & set("{}"):
        text = re.sub(r"\{(\w*+ ?(?:→|->) ?\w*+)\}", r"(\1)", text)
    text = text if "`" in letters else text.replace("`", "")
    text = text if "_" in letters else re.sub(r"_(?:(?<![sSwWxX]_)|(?![0-9]))", "", text)
    return text if "\\" in letters else re.sub(r"\\([_$#&%{}*.>|])", r"\1", text)


def without_notes(lexicon: Lexicon, line: str) -> str:
    """Brackets may hold a note on a move, a highlighted part, or the chain itself."""
    if not re.search(r"[(\[【〈]", line):
        return line
    groups = []
    for left, right in "()", "[]", "【】", "〈〉":
        inner = rf"[^\{left}\{right}]"
        # Brackets that are letters make a note only if they stand apart and hold words.
        apart = rf"(?<!\S)(?=.[^\s\{left}\{right}]*?\w)" if {left, right} & lexicon.letters else ""
        groups.append(rf"{apart}\{left}(?>{inner}++|\{left}{inner}*+\{right})*+\{right}")
    return re.sub("|".join(groups), lambda group: _unbracketed(lexicon, group), line)


def _unbracketed(lexicon: Lexicon, group: re.Match[str]) -> str:
    if lexicon.spells(group[0]):
        return group[0]
    inside, letters = group[0][1:-1].strip(), lexicon.letters
    before = group.string[max(0, group.start() - 200) : group.start()]
    after = group.string[group.end() : group.end() + 20]
    count = int(inside) if re.fullmatch("[0-9]{1,8}", inside) else -1
    limited = (rule.right for rule in lexicon.level.rules if rule.limit == count)
    if inside and lexicon.spells(inside) and not any(map(before.endswith, limited)):
        if {before[-1:], after[:1]} & letters:
            return inside
        if not {before.rstrip()[-1:], after.lstrip()[:1]} & letters:
            return f" {inside} "
    if re.fullmatch(EMPTY, inside) and before.rstrip()[-1:] not in {*letters, '"', "ε"}:
        return " ε "
    if re.fullmatch(ELLIPSIS, inside):
        return " … "
    if _holds_chain(lexicon, inside) or re.match(r"(?i)(?:result|giving|gives|結果)\W", inside):
        return f" {without_notes(lexicon, inside)} "
    return NOTE


def _holds_chain(lexicon: Lexicon, inside: str) -> bool:
    first, *rest = (piece.strip(" \"'") for piece in re.split(f"{ANY_ARROW.pattern}|,", inside))
    if not rest or not lexicon.level.is_start(first):
        return False
    second = re.split(r"[\s\[]", rest[0])[0].replace("ε", "")
    is_rule = (first, second) in lexicon.sides and "," not in inside[: len(first) + 2]
    return not is_rule or rest[-1] == lexicon.goal != second

"""What brackets in a reply hold: a note on a move, a highlighted part, or the chain itself."""

import re

from chainproof.puzzles.level import Level
from chainproof.puzzles.tokens import ANY_ARROW
from . import cues

# Private-use characters stand in for notes, so that nothing in a note is taken for a string.
NOTE, OMISSION_NOTE = "\ue000", "\ue001"


class Notes:
    def __init__(self, level: Level) -> None:
        self.level = level
        self.letters = set(level.letters())
        self.sides = {(rule.left, rule.right) for rule in level.rules}
        self.limits = {(rule.right, rule.limit) for rule in level.rules if rule.limit is not None}
        groups = []
        for left, right in ("()", "[]", "【】", "〈〉"):
            inner = f"[^{re.escape(left + right)}]"
            group = rf"\{left}(?:{inner}++|\{left}{inner}*+\{right})*+\{right}"
            is_letter = left in self.letters or right in self.letters
            # Brackets that are letters make a note only if they stand apart and hold words.
            groups.append(
                rf"(?<!\S)(?=\{left}[^\s{re.escape(left + right)}]*?\w){group}"
                if is_letter
                else group
            )
        self.group = re.compile("|".join(groups))

    def replace(self, line: str) -> str:
        return self.group.sub(self._replacement, line)

    def _replacement(self, group: re.Match[str]) -> str:
        if set(group[0]) <= self.letters:
            return group[0]
        inside = group[0][1:-1].strip()
        before = group.string[max(0, group.start() - 200) : group.start()]
        after = group.string[group.end() : group.end() + 20]
        if inside and set(inside) <= self.letters and not self._is_limit(inside, before):
            if before[-1:] in self.letters or after[:1] in self.letters:
                return inside
            if not {before.rstrip()[-1:], after.lstrip()[:1]} & self.letters:
                return f" {inside} "
        if re.fullmatch(cues.EMPTY, inside) and before.rstrip()[-1:] not in {
            *self.letters,
            '"',
            "ε",
        }:
            return " ε "
        if re.fullmatch(rf"{cues.ELLIPSIS}|中?略|(?:途中)?省略|omitted", inside):
            return " … "
        if self._holds_chain(inside) or re.match(r"(?i)(?:result|giving|gives|結果)\W", inside):
            return f" {self.replace(inside)} "
        return OMISSION_NOTE if cues.OMISSION.search(inside) else NOTE

    def _is_limit(self, inside: str, before: str) -> bool:
        if not (inside.isascii() and inside.isdigit() and len(inside) < 9):
            return False
        return any(before.endswith(right) and limit == int(inside) for right, limit in self.limits)

    def _holds_chain(self, inside: str) -> bool:
        pieces = [piece.strip(" \"'") for piece in re.split(f"{ANY_ARROW.pattern}|,", inside)]
        if len(pieces) < 2 or pieces[0] != self.level.start:
            return False
        second = re.split(r"[\s\[]", pieces[1])[0].replace("ε", "")
        is_rule = (pieces[0], second) in self.sides and "," not in inside[: len(pieces[0]) + 2]
        return not is_rule or pieces[-1] == self.level.goal != second

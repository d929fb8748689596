"""Draws a chain as rows of coloured blocks, in SVG. The page uses the same colours."""

from collections.abc import Iterable
from html import escape

from rich.cells import cell_len

from chainproof.puzzles.causes import counted
from chainproof.puzzles.level import Kind, Level, Move, Rule
from chainproof.solver.core.result import Result, Verdict

# Okabe and Ito's palette for colour-blind readers, with grey for black. Each fill has its ink.
PALETTE = (
    ("#e69f00", "#000000"),
    ("#56b4e9", "#000000"),
    ("#009e73", "#000000"),
    ("#f0e442", "#000000"),
    ("#0072b2", "#ffffff"),
    ("#d55e00", "#000000"),
    ("#cc79a7", "#000000"),
    ("#4d4d4d", "#ffffff"),
)
_BLOCK, _PITCH, _ROW = 26, 29, 38
_SMALL = 0.7  # Rules are drawn at this scale.
_MARGIN, _HEADER, _NUMBERS = 20, 58, 34
_LETTERS_PER_LINE = 60
_MOST_TITLE_LETTERS = 110
_INK, _FAINT = "#1c2430", "#5d6878"


def assign_looks(letters: Iterable[str]) -> dict[str, int]:
    """A number for each letter. It wraps round the palette, and every second round is of discs.

    `a` to `h` always look the same; other letters take the free numbers in order.
    """
    ordered = sorted(set(letters))
    looks = {letter: ord(letter) - ord("a") for letter in ordered if "a" <= letter <= "h"}
    taken = set(looks.values())
    free = (number for number in range(len(ordered) + len(PALETTE)) if number not in taken)
    return looks | {letter: next(free) for letter in ordered if letter not in looks}


def draw_chain(level: Level, result: Result) -> str:
    """A picture of the result's chain. Without a chain, it shows the start and the goal."""
    looks = assign_looks(level.letters())
    chain = result.chain or [*level.ends.values()]
    moves = result.moves or []
    rules_left = _NUMBERS + min(max(*map(len, chain), 1), _LETTERS_PER_LINE) * _PITCH + 24
    title, subtitle = _clipped(f"{level.name}: {_headline(result)}"), _clipped(result.reason)
    parts = [
        _text(0, 10, title, f'font-size="17" font-weight="700" fill="{_INK}"'),
        _text(0, 32, subtitle, f'font-size="13" fill="{_FAINT}"'),
    ]
    width = max(rules_left, 10.5 * cell_len(title), 7.5 * cell_len(subtitle))
    top = _HEADER
    for step, string in enumerate(chain):
        label = str(step) if result.chain or not step else "…"
        parts.append(_text(_NUMBERS - 12, top + _BLOCK / 2, label, _NUMBER_STYLE))
        written = range(0)
        if 0 < step <= len(moves):
            rule = level.rules[moves[step - 1].rule]
            written = _written(rule, moves[step - 1], string)
            picture, reach = _rule(rule, looks)
            shift = f"translate({rules_left} {top + _BLOCK * (1 - _SMALL) / 2:g}) scale({_SMALL})"
            parts.append(f'<g transform="{shift}">{picture}</g>')
            width = max(width, rules_left + reach * _SMALL)
        parts.append(_string(string, written, top, looks))
        top += _ROW * max(1, -(-len(string) // _LETTERS_PER_LINE))
    return _document(title, parts, round(width) + 2 * _MARGIN, top + 2 * _MARGIN - 8)


_NUMBER_STYLE = f'font-size="13" text-anchor="end" fill="{_FAINT}"'
_SIGN_STYLE = f'font-size="20" text-anchor="middle" fill="{_FAINT}"'


def _headline(result: Result) -> str:
    if result.steps is None:
        return result.verdict.value
    proof = "proved shortest" if result.verdict is Verdict.SHORTEST else "not proved shortest"
    return f"{counted(result.steps, 'move')}, {proof}"


def _written(rule: Rule, move: Move, after: str) -> range:
    if move.position is None:
        return range(len(after))
    return range(move.position, move.position + len(rule.right))


def _string(string: str, written: range, top: int, looks: dict[str, int]) -> str:
    """A row of blocks, with a bar under those that the move wrote."""
    parts = [] if string else [_sign(_NUMBERS, top, "ε")]
    for index, letter in enumerate(string):
        line, column = divmod(index, _LETTERS_PER_LINE)
        x, y = _NUMBERS + column * _PITCH, top + line * _ROW
        parts.append(_block(x, y, letter, looks[letter]))
        if index in written:
            bar = f'x="{x - 1.5}" y="{y + _BLOCK + 2}" width="{_PITCH}" height="3"'
            parts.append(f'<rect {bar} fill="{_INK}"/>')
    return "".join(parts)


def _rule(rule: Rule, looks: dict[str, int]) -> tuple[str, int]:
    """The rule in blocks, and its width."""
    cells: list[tuple[str, int | None]] = []
    empty = [("ε", None)] if rule.kind is Kind.REWRITE else []
    cells += [(letter, looks[letter]) for letter in rule.left] or empty
    cells += [("→" if rule.kind is Kind.REWRITE else "⇔", None)]
    cells += [(letter, looks[letter]) for letter in rule.right] or empty
    parts = [
        _sign(i * _PITCH, 0, text) if look is None else _block(i * _PITCH, 0, text, look)
        for i, (text, look) in enumerate(cells)
    ]
    limit = "" if rule.limit is None else f"[{rule.limit}]"
    reach = len(cells) * _PITCH + 4
    if limit:
        parts.append(_text(reach, _BLOCK / 2, limit, f'font-size="18" fill="{_FAINT}"'))
    return "".join(parts), reach + 11 * len(limit)


def _block(x: int, y: int, letter: str, look: int) -> str:
    lap, colour = divmod(look, len(PALETTE))
    fill, ink = PALETTE[colour]
    box = f'x="{x}" y="{y}" width="{_BLOCK}" height="{_BLOCK}" rx="{13 if lap % 2 else 5}"'
    shown = "␣" if letter == " " else letter if letter.isprintable() else f"{ord(letter):02X}"
    size = 16 if len(shown) == 1 else 8
    style = f'font-size="{size}" font-weight="700" text-anchor="middle" fill="{ink}"'
    return f'<rect {box} fill="{fill}"/>' + _text(x + _BLOCK / 2, y + _BLOCK / 2, shown, style)


def _sign(x: int, y: int, sign: str) -> str:
    return _text(x + _BLOCK / 2, y + _BLOCK / 2, sign, _SIGN_STYLE)


def _text(x: float, y: float, text: str, style: str) -> str:
    return f'<text x="{x:.10g}" y="{y:.10g}" dy=".35em" {style}>{escape(text)}</text>'


def _clipped(text: str) -> str:
    """`text` cut to one line, without the characters that XML forbids."""
    line = "".join(c if c.isprintable() else "\ufffd" for c in text[:_MOST_TITLE_LETTERS])
    return line + ("…" if len(text) > _MOST_TITLE_LETTERS else "")


def _document(title: str, parts: list[str], width: int, height: int) -> str:
    size = f'width="{width}" height="{height}"'
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" version="1.1" {size}'
        f' viewBox="0 0 {width} {height}" role="img" font-family="system-ui, sans-serif">',
        f"<title>{escape(title)}</title>",
        f'<rect {size} rx="10" fill="#ffffff"/>',
        f'<g transform="translate({_MARGIN} {_MARGIN})">',
        *parts,
        "</g></svg>",
    ]
    return "\n".join(lines) + "\n"

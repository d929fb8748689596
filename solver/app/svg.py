"""Draws a chain, or the automaton that refutes a level, in SVG. The page uses the same colours."""

from collections import defaultdict
from collections.abc import Iterable
from html import escape

from rich.cells import cell_len

from chainproof.puzzles.causes import counted
from chainproof.puzzles.level import Kind, Level, Move, Rule
from chainproof.solver.core.result import Result, Verdict
from chainproof.solver.provers.automata.machines import Machine, accepted_by, shortest_strings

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
_RADIUS, _RISE = 16, 24  # Of a state, and of an arrow for each state that it passes.
_MOST_STATES_IN_A_ROW, _MOST_LETTERS_ON_AN_ARROW = 16, 6
_EXAMPLES = 6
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
    title, parts, width = _heading(level, result)
    width = max(width, rules_left)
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
    return _document(title, parts, width, top)


def draw_automaton(level: Level, result: Result) -> str:
    """A picture of the result's evidence, which must be of the kind `automaton`."""
    assert result.evidence
    machine, looks = accepted_by(result.evidence), assign_looks(level.letters())
    title, parts, width = _heading(level, result)
    top: float = _HEADER

    def say(line: str) -> None:
        nonlocal top, width
        parts.append(_text(0, top + 8, line, f'font-size="14" fill="{_INK}"'))
        top, width = top + 26, max(width, 8 * len(line))

    if result.evidence["direction"] == "forward":
        say("This automaton holds every string that can be reached, and no goal.")
    else:
        say("This automaton holds every string that leads to a goal, and no start.")
    say("Read a string from state 0. It is held if it ends in a double ring.")
    say("It is excluded if it ends elsewhere, or has a letter that leads nowhere.")
    states = sorted(set(range(len(machine.next))) - {machine.dead_state()}) or [0]
    arrows = _arrows(machine, states)
    widest = max(map(len, arrows.values()), default=0)
    if len(states) <= _MOST_STATES_IN_A_ROW and widest <= _MOST_LETTERS_ON_AN_ARROW:
        picture, reach, height = _diagram(machine, states, arrows, looks)
    else:
        picture, reach, height = _table(machine, states, looks)
    parts.append(f'<g transform="translate(0 {top:g})">{picture}</g>')
    top, width = top + height + 10, max(width, reach)
    for label, verb in (1, "holds"), (0, "excludes"):
        if strings := shortest_strings(machine, label, _EXAMPLES):
            say(f"The shortest strings that it {verb}:")
        for string in strings:
            parts.append(_string(string, range(0), round(top), looks))
            top += _ROW * max(1, -(-len(string) // _LETTERS_PER_LINE))
            width = max(width, _NUMBERS + min(len(string), _LETTERS_PER_LINE) * _PITCH)
    return _document(title, parts, width, top)


_NUMBER_STYLE = f'font-size="13" text-anchor="end" fill="{_FAINT}"'
_STATE_STYLE = f'font-size="13" text-anchor="middle" fill="{_INK}"'
_ARROW_STYLE = f'fill="none" stroke="{_FAINT}" marker-end="url(#tip)"'
_TIP = (
    '<marker id="tip" markerWidth="8" markerHeight="8" refX="8" refY="4" orient="auto">'
    f'<path d="M0 0L8 4L0 8z" fill="{_FAINT}"/></marker>'
)
_SIGN_STYLE = f'font-size="20" text-anchor="middle" fill="{_FAINT}"'


def _heading(level: Level, result: Result) -> tuple[str, list[str], float]:
    """The title, the two lines at the top, and their width."""
    title, subtitle = _clipped(f"{level.name}: {_headline(result)}"), _clipped(result.reason)
    parts = [
        _text(0, 10, title, f'font-size="17" font-weight="700" fill="{_INK}"'),
        _text(0, 32, subtitle, f'font-size="13" fill="{_FAINT}"'),
    ]
    return title, parts, max(10.5 * cell_len(title), 7.5 * cell_len(subtitle))


def _arrows(machine: Machine, states: list[int]) -> dict[tuple[int, int], str]:
    """The letters that lead from one of `states` to another, by their places in that list."""
    places = {state: place for place, state in enumerate(states)}
    arrows: dict[tuple[int, int], str] = defaultdict(str)
    for state, place in places.items():
        for letter, target in zip(machine.letters, machine.next[state], strict=True):
            if target in places:
                arrows[place, places[target]] += letter
    return arrows


def _diagram(
    machine: Machine, states: list[int], arrows: dict[tuple[int, int], str], looks: dict[str, int]
) -> tuple[str, float, float]:
    """States in a row, with arrows to the right above it and to the left below; its size."""
    gap = 20 + 2 * max([2, *map(len, arrows.values())]) * _PITCH * _SMALL
    spans = [0, *(target - source for source, target in arrows)]
    middle = (max(spans) + 2.5) * _RISE
    lines, labels = [], []
    for (source, target), letters in arrows.items():
        span, side = abs(target - source), 1 if target < source else -1
        # A loop bulges outwards. Other arrows lean towards each other, from the sides of the rings.
        inset, lean = (-9 * side, -10 * side) if span else (-6, -24)
        tail, head = gap * (source + 0.5) + inset, gap * (target + 0.5) - inset
        foot, rise = middle + side * (_RADIUS - 2), side * _RISE * (max(span, 1) + 0.3)
        handle = foot + rise / 0.75  # A curve peaks at three quarters of its handles' height.
        bend = f"C{tail + lean:g} {handle:g} {head - lean:g} {handle:g} {head:g} {foot:g}"
        lines.append(f'<path d="M{tail:g} {foot:g}{bend}" {_ARROW_STYLE}/>')
        blocks = "".join(_block(i * _PITCH, 0, x, looks[x]) for i, x in enumerate(letters))
        x = (tail + head - len(letters) * _PITCH * _SMALL) / 2
        shift = f"translate({x:g} {foot + rise - _BLOCK * _SMALL / 2:g}) scale({_SMALL})"
        labels.append(f'<g transform="{shift}">{blocks}</g>')
    rings = [_ring(gap * (at + 0.5), middle, at, machine.labels[s]) for at, s in enumerate(states)]
    height = middle + (1.5 - min(spans)) * _RISE
    return "".join([_TIP, *lines, *rings, *labels]), gap * len(states), height


def _table(machine: Machine, states: list[int], looks: dict[str, int]) -> tuple[str, float, float]:
    """A row for each state, with where each letter leads, in a few columns; its size."""
    places = {state: str(place) for place, state in enumerate(states)}
    cell = _ROW + 2
    across = cell * (len(machine.letters) + 1.5)
    columns = max(1, min(int(1200 // across), len(states) // 8))
    rows, parts = -(-len(states) // columns), []
    for place, state in enumerate(states):
        column, row = divmod(place, rows)
        x, y = column * across + cell / 2, (row + 1.5) * _ROW
        parts.append(_ring(x, y, place, machine.labels[state]))
        for letter, target in zip(machine.letters, machine.next[state], strict=True):
            x += cell
            parts += [_block(round(x - _BLOCK / 2), 4, letter, looks[letter])] * (row == 0)
            parts.append(_text(x, y, places.get(target, "–"), _STATE_STYLE))
    return "".join(parts), columns * across, (rows + 1) * _ROW


def _ring(x: float, y: float, number: int, is_double: int) -> str:
    radii = (_RADIUS, _RADIUS - 3) if is_double else (_RADIUS,)
    rings = (
        f'<circle cx="{x:g}" cy="{y:g}" r="{r}" fill="#ffffff" stroke="{_INK}"/>' for r in radii
    )
    return "".join(rings) + _text(x, y, str(number), _STATE_STYLE)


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


def _document(title: str, parts: list[str], reach: float, bottom: float) -> str:
    width, height = round(reach) + 2 * _MARGIN, round(bottom) + 2 * _MARGIN - 8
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

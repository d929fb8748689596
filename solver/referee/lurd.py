"""Answers to a Sokoban corridor in LURD letters: left, up, right and down."""

import re

from chainproof.puzzles.formats.corridor import Corridor
from chainproof.puzzles.level import MAX_LETTERS
from chainproof.solver.referee.answers import Strings

_MOVES = re.compile(r"[\s\"']*+((?:[0-9]{0,5}[lurdLURD][ ,]*+)++)[\s\"'.。\ue000]*+")


def chain_of_lurd(corridor: Corridor, text: str) -> Strings | None:
    """The chain that `text` plays, if it is LURD moves alone. Case is not held against it."""
    written = _MOVES.fullmatch(text.rpartition(":")[2])
    if written is None:
        return None
    counted = re.findall("([0-9]*)([lurd])", written[1].lower())
    if sum(int(count or 1) for count, _ in counted) > MAX_LETTERS:
        return None
    letters = "".join(letter * int(count or 1) for count, letter in counted)
    player, box = corridor.player, corridor.box
    strings = [corridor.string(player, box)]
    for letter in letters:
        way = {corridor.directions[0]: -1, corridor.directions[1]: 1}.get(letter, 0)
        player += way
        box += way if player == box else 0
        if not way or not (0 <= player < corridor.length and 0 <= box < corridor.length):
            unplayed = len(letters) + 1 - len(strings)
            return Strings((*strings, *[strings[-1]] * unplayed), jump=len(strings))
        strings.append(corridor.string(player, box))
    return Strings(tuple(strings))

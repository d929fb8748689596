"""Rule-chaining tasks: a set number of rules, of which the chain uses `steps`, each once.

Each rule of the chain rewrites letters that the one before it wrote, so none can be skipped or
moved. The other rules branch off the chain, half forwards into dead ends and half backwards from
strings that nothing reaches, so that neither end shows the way.
"""

from dataclasses import replace

from chainproof.puzzles.level import Kind, Level, Move, Rule
from chainproof.puzzles.moves import solves
from .explore import Draft, is_proved
from .request import Dice, Recipe

_SIDES_PER_RULE = 60  # Possible sides for each rule, which keeps matches by chance rare.
_SLICES = 200

Spot = tuple[str, int]  # A string, and where the move next to it rewrites.


def draft_chaining(recipe: Recipe, dice: Dice) -> Draft | None:
    side = 3
    while len(recipe.letters) ** side < _SIDES_PER_RULE * recipe.rules:
        side += 1
    start = dice.word(recipe.letters, 3 * side)
    rules: list[Rule] = []
    spots = [(start, dice.between(0, 2 * side))]
    for _ in range(recipe.steps):
        left, right, spot = _step(spots[-1], side, recipe.letters, dice)
        rules.append(Rule(Kind.REWRITE, left, right))
        spots.append(spot)
    moves = tuple(Move(number, position) for number, (_, position) in enumerate(spots[1:]))
    ahead, behind = spots[:-1], spots[1:]
    if recipe.unsolvable:
        # A left side that nothing writes is what the backward branches have, so it takes the place
        # of one of them.
        middle = recipe.steps // 2
        rules[middle] = replace(rules[middle], left=dice.word(recipe.letters, side))
    for number in range(recipe.rules - recipe.steps):
        is_backward = number % 2 and not (recipe.unsolvable and number == 1)
        tree = behind if is_backward else ahead
        old, new, spot = _step(dice.pick(tree), side, recipe.letters, dice)
        rules.append(Rule(Kind.REWRITE, *((new, old) if is_backward else (old, new))))
        tree.append(spot)
    level = Level(tuple(rules), start, spots[-1][0], recipe.match)
    draft = Draft(level, None if recipe.unsolvable else moves)
    is_distinct = len(set(rules)) == len(rules) and all(rule.left != rule.right for rule in rules)
    is_playable = recipe.unsolvable or solves(level, moves)  # A move may not be the leftmost.
    return draft if is_distinct and is_playable and is_proved(draft, recipe, _SLICES) else None


def _step(spot: Spot, side: int, letters: str, dice: Dice) -> tuple[str, str, Spot]:
    """Rewrite `side` letters that overlap the spot's: the old ones, the new, and the result."""
    string, near = spot
    at = dice.between(max(0, near - side + 1), min(len(string) - side, near + side - 1))
    old, new = string[at : at + side], dice.word(letters, side)
    return old, new, (string[:at] + new + string[at + side :], at)

"""Rule-chaining tasks: a set number of rules, of which the chain uses `steps`, each once.

Each rule of the chain rewrites letters that the one before it wrote, so none can be skipped or
moved. The other rules branch off the chain, half forwards into dead ends and half backwards from
strings that nothing reaches, so that neither end shows the way.
"""

from dataclasses import replace

from chainproof.puzzles.level import Kind, Level, Move, Rule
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
    for number in range(recipe.rules - recipe.steps):
        tree = behind if number % 2 else ahead
        old, new, spot = _step(dice.pick(tree), side, recipe.letters, dice)
        rules.append(Rule(Kind.REWRITE, *((new, old) if number % 2 else (old, new))))
        tree.append(spot)
    draft = Draft(Level(tuple(rules), start, spots[-1][0]), moves)
    if recipe.twinned:
        # Both twins have one rule that just fails to match. In the unsolvable one it is needed.
        twin = Draft(_scrambled(draft.level, recipe.steps // 2, dice), None)
        if recipe.rules > recipe.steps:
            draft = replace(draft, level=_scrambled(draft.level, recipe.steps, dice))
        if not (_is_sound(twin, recipe) and _is_sound(draft, recipe)):
            return None
        return twin if recipe.unsolvable else draft
    return draft if _is_sound(draft, recipe) else None


def _step(spot: Spot, side: int, letters: str, dice: Dice) -> tuple[str, str, Spot]:
    """Rewrite `side` letters that overlap the spot's: the old ones, the new, and the result."""
    string, near = spot
    at = dice.between(max(0, near - side + 1), min(len(string) - side, near + side - 1))
    old, new = string[at : at + side], dice.word(letters, side)
    return old, new, (string[:at] + new + string[at + side :], at)


def _scrambled(level: Level, number: int, dice: Dice) -> Level:
    rules = list(level.rules)
    rules[number] = replace(rules[number], left="".join(dice.shuffled(rules[number].left)))
    return replace(level, rules=tuple(rules))


def _is_sound(draft: Draft, recipe: Recipe) -> bool:
    rules = draft.level.rules
    distinct = len(set(rules)) == len(rules) and all(rule.left != rule.right for rule in rules)
    return distinct and is_proved(draft, recipe, _SLICES)

"""Levels like BlockLL's: a few short rules over a few letters, and short strings.

Random rules are explored among short strings only. That is cheap, and suggests goals that look
far away. Search without any cap on length then proves the depth, or finds a shortcut. A sed
puzzle's goal is empty, so there it is the start that is sought, backwards.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from chainproof.puzzles.level import Kind, Level, Move, Rule
from chainproof.puzzles.moves import replay
from chainproof.solver.engines.search import moves_along
from chainproof.solver.kernel.side import Side
from .explore import Draft, is_proved, reaches
from .fairness import falls_to_luck
from .request import Dice, Family, Recipe

_LEAST_WORK = 200  # In states explored.
_WORK_PER_LEVEL = 40
_STATES_PER_MOVE = 100
_FINISHES_TRIED = 4
_GOALS_TRIED = 2
_DISTRACTORS_TRIED = 6
# The lengths of a rule's two sides. One that is listed twice is twice as likely.
_SHAPES = ((2, 1), (2, 1), (2, 2), (2, 2), (2, 2), (1, 2), (2, 3), (3, 2), (3, 1), (3, 3), (1, 1))
_SED_SHAPES = (*_SHAPES, (2, 0), (3, 0), (3, 0))


class Rulebook:
    """Deals the rules of one level.

    With a `sign` of 1 or -1, letters have weights that no unlimited rewrite raises, or lowers, so
    that search from one end runs out of strings.
    """

    def __init__(self, recipe: Recipe, dice: Dice, sign: int = 0) -> None:
        self._order, self._dice = recipe, dice
        self._swapped = sorted(dice.shuffled(recipe.letters)[:2])
        self._shapes = _SED_SHAPES if recipe.family is Family.SED else _SHAPES
        self._weights = {letter: sign * dice.between(2, 4) for letter in recipe.letters}
        if recipe.swaps:
            self._weights[self._swapped[0]] = self._weights[self._swapped[1]]

    def working_rules(self) -> tuple[Rule, ...]:
        """All but the distractors."""
        recipe, dice = self._order, self._dice
        count = recipe.rules - (recipe.distractors or 0)
        limits: list[int | None] = [None] * count
        if recipe.limits:
            for number in dice.shuffled(range(count))[: dice.between(1, 2)]:
                limits[number] = dice.between(1, 2 + recipe.steps // 10)
        rules = [Rule(Kind.REVERSE)] if recipe.reversal else []
        if recipe.swaps:
            rules.append(Rule(Kind.SWAP, self._swapped[0], self._swapped[1]))
        rules = [replace(rule, limit=limit) for rule, limit in zip(rules, limits, strict=False)]
        for limit in limits[len(rules) :]:
            rules.append(self.new_rewrite(rules, limit))
        return tuple(rules)

    def new_rewrite(self, rules: Sequence[Rule], limit: int | None) -> Rule:
        """A rewrite that is not among `rules`. Two letters already give more than a level holds."""
        taken = [(rule.left, rule.right) for rule in rules]
        while True:
            left, right = (
                self._dice.word(self._order.letters, n) for n in self._dice.pick(self._shapes)
            )
            gain = sum(map(self._weights.__getitem__, right))
            gain -= sum(map(self._weights.__getitem__, left))
            if left != right and (left, right) not in taken and (limit or gain <= 0):
                return Rule(Kind.REWRITE, left, right, limit)


def draft_blockll(recipe: Recipe, dice: Dice) -> Draft | None:
    """One attempt. Where climbs fail cheaply it makes several, so that attempts weigh alike."""
    work = 0
    while work < _LEAST_WORK * recipe.steps**2:
        draft, spent = _climb(with_fewer_letters(recipe, dice), dice)
        if draft:
            return draft
        work += spent
    return None


def with_fewer_letters(recipe: Recipe, dice: Dice) -> Recipe:
    """A few rules over many letters hardly ever follow on from each other."""
    most = max(4, recipe.rules)
    if len(recipe.letters) <= most:
        return recipe
    return replace(recipe, letters="".join(dice.shuffled(recipe.letters)[:most]))


def _climb(recipe: Recipe, dice: Dice) -> tuple[Draft | None, int]:
    """Vary random rules, keeping each change that leads no less deep. Also gives the work done."""
    book = Rulebook(recipe, dice)
    level = best = Level(book.working_rules(), _random_start(recipe, dice), "", recipe.match)
    forward = recipe.family is not Family.SED
    best_depth = finishes = work = 0
    for _ in range(recipe.steps**2 // 4 + 1):
        around = Side(level, forward, longest=_longest(recipe) + 2, every_way=True)
        depth = _deepest_goal(around, recipe)
        work += _WORK_PER_LEVEL + around.states
        if depth == recipe.steps:
            draft = _finish(level, around, book, recipe, dice)
            finishes += 1
            if draft or finishes == _FINISHES_TRIED:
                return draft, work
        elif depth >= best_depth:
            best, best_depth = level, depth
        level = _varied(best, book, recipe, dice)
    return None, work


def _deepest_goal(around: Side, recipe: Recipe) -> int:
    """Explore to the ordered depth if the budget allows. The last depth that offers a goal."""
    deepest = 0
    for depth in range(1, recipe.steps + 1):
        if not reaches(around, depth, _STATES_PER_MOVE * depth):
            break
        if next(_far_ends(around, recipe), None) is not None:
            deepest = depth
    return deepest


def _far_ends(around: Side, recipe: Recipe) -> Iterator[int]:
    """The states of the last layer that would do for a goal."""
    longest = _longest(recipe)
    for state in around.layer:
        if not recipe.unique or around.has_one_way(state):
            string = around.string(state)
            if len(string) <= longest and min(around.depths(string)) == around.depth:
                yield state


def _varied(level: Level, book: Rulebook, recipe: Recipe, dice: Dice) -> Level:
    """The level with another start, or another rule in the place of one rewrite."""
    rules = list(level.rules)
    number = dice.between(0, len(rules) - 1)
    if rules[number].kind is not Kind.REWRITE or dice.between(0, 5) == 0:
        return replace(level, start=_random_start(recipe, dice))
    rules[number] = book.new_rewrite(rules, rules[number].limit)
    return replace(level, rules=tuple(rules))


def _random_start(recipe: Recipe, dice: Dice) -> str:
    return dice.word(recipe.letters, dice.between(3 + recipe.steps // 10, _longest(recipe)))


def _finish(level: Level, around: Side, book: Rulebook, recipe: Recipe, dice: Dice) -> Draft | None:
    """A goal that resists luck and is proved as deep as ordered, with its distractors."""
    for draft in islice(_far_goals(level, around, recipe, dice), _GOALS_TRIED):
        if falls_to_luck(draft.level, recipe.steps, dice):
            continue
        if not is_proved(draft, recipe, _slices(recipe)):
            continue
        if recipe.distractors:
            distracted = _add_distractors(draft, book, recipe, dice)
            if distracted is None or falls_to_luck(distracted.level, recipe.steps, dice):
                continue
            draft = distracted
        return draft
    return None


def _longest(recipe: Recipe) -> int:
    """Backwards, an erasing rule applies everywhere, so longer strings would swamp the search."""
    return 6 + recipe.steps // (10 if recipe.family is Family.SED else 5)


def _slices(recipe: Recipe) -> int:
    return 2 + recipe.steps // 3


def _far_goals(level: Level, around: Side, recipe: Recipe, dice: Dice) -> Iterator[Draft]:
    for state in dice.shuffled(_far_ends(around, recipe)):
        way, end = around.way_home(state), around.string(state)
        moves = moves_along(level, around.uses, way[::-1] if around.forward else way)
        if recipe.distractors is None or _uses_every_rule(level, moves):
            yield Draft(
                replace(level, goal=end) if around.forward else replace(level, start=end), moves
            )


def _uses_every_rule(level: Level, moves: tuple[Move, ...]) -> bool:
    return len({move.rule for move in moves}) == len(level.rules)


def _add_distractors(draft: Draft, book: Rulebook, recipe: Recipe, dice: Dice) -> Draft | None:
    """Add rules that apply somewhere along the chain, yet shorten nothing."""
    chain = replay(draft.level, draft.moves or ())
    limits = [rule.limit for rule in draft.level.rules if rule.kind is Kind.REWRITE]
    for _ in range(_DISTRACTORS_TRIED * (recipe.distractors or 0)):
        # Limited as often as the others, so that a limit does not mark a rule as needed.
        rule = book.new_rewrite(draft.level.rules, dice.pick(limits))
        if not any(rule.left in string for string in chain[:-1]):
            continue
        rules = (*draft.level.rules, rule)
        wider = replace(draft, level=replace(draft.level, rules=rules))
        if is_proved(wider, recipe, 2 * _slices(recipe)):
            draft = wider
        if len(draft.level.rules) == recipe.rules:
            return draft
    return None

"""Levels like BlockLL's: a few short rules over a few letters, and short strings.

Random rules are explored among short strings only. That is cheap, and suggests goals that look
far away. Search without any cap on length then proves the depth, or finds a shortcut.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from chainproof.puzzles.level import Kind, Level, Move
from chainproof.puzzles.replay import replay
from chainproof.solver.generation.dice import Dice
from chainproof.solver.generation.explore import Exploration, Visit
from chainproof.solver.generation.players import falls_to_luck
from chainproof.solver.generation.proofs import Draft, is_proved
from chainproof.solver.generation.request import Order
from chainproof.solver.generation.rulebook import Rulebook
from chainproof.solver.generation.twins import likely_twin

_LEAST_WORK = 200  # In states explored.
_WORK_PER_LEVEL = 40
_STATES_PER_MOVE = 100
_FINISHES_TRIED = 4
_GOALS_TRIED = 2
_DISTRACTORS_TRIED = 6
_TWINS_SOUGHT = 30


def draft_blockll(order: Order, dice: Dice) -> Draft | None:
    """One attempt. Where climbs fail cheaply it makes several, so that attempts weigh alike."""
    work = 0
    while work < _LEAST_WORK * order.steps**2:
        draft, spent = _climb(_with_fewer_letters(order, dice), dice)
        if draft:
            return draft
        work += spent
    return None


def _with_fewer_letters(order: Order, dice: Dice) -> Order:
    """A few rules over many letters hardly ever follow on from each other."""
    most = max(4, order.rules)
    if len(order.letters) <= most:
        return order
    return replace(order, letters="".join(dice.shuffled(order.letters)[:most]))


def _climb(order: Order, dice: Dice) -> tuple[Draft | None, int]:
    """Vary random rules, keeping each change that leads no less deep. Also gives the work done."""
    book = Rulebook(order, dice)
    level = best = Level(book.working_rules(), _random_start(order, dice), "")
    best_depth = finishes = work = 0
    for _ in range(order.steps**2 // 4 + 1):
        around = Exploration(level, width=_longest(order) + 2)
        depth = _deepest_goal(around, order)
        work += _WORK_PER_LEVEL + around.states
        if depth == order.steps:
            draft = _finish(level, around, book, order, dice)
            finishes += 1
            if draft or finishes == _FINISHES_TRIED:
                return draft, work
        elif depth >= best_depth:
            best, best_depth = level, depth
        level = _varied(best, book, order, dice)
    return None, work


def _deepest_goal(around: Exploration, order: Order) -> int:
    """Explore to the ordered depth if the budget allows. The last depth that offers a goal."""
    deepest = 0
    for depth in range(1, order.steps + 1):
        if not around.reach(depth, _STATES_PER_MOVE * depth):
            break
        if any(_far_ends(around, order)):
            deepest = depth
    return deepest


def _far_ends(around: Exploration, order: Order) -> Iterator[tuple[str, Visit]]:
    longest = _longest(order)
    for (string, _), visit in around.layer.items():
        is_new = around.first_seen[string] == around.depth
        if is_new and len(string) <= longest and (visit.ways == 1 or not order.unique):
            yield string, visit


def _varied(level: Level, book: Rulebook, order: Order, dice: Dice) -> Level:
    """The level with another start, or another rule in the place of one rewrite."""
    rules = list(level.rules)
    number = dice.between(0, len(rules) - 1)
    if rules[number].kind is not Kind.REWRITE or dice.between(0, 5) == 0:
        return replace(level, start=_random_start(order, dice))
    rules[number] = book.new_rewrite(rules, rules[number].limit)
    return replace(level, rules=tuple(rules))


def _random_start(order: Order, dice: Dice) -> str:
    return dice.word(order.letters, dice.between(3 + order.steps // 10, _longest(order)))


def _finish(
    level: Level, around: Exploration, book: Rulebook, order: Order, dice: Dice
) -> Draft | None:
    """A goal that resists luck and is proved as deep as ordered, with distractors and twin."""
    drafts = _far_goals(level, around, order, dice)
    if order.twinned:
        # Few goals have a twin, and looking for one costs far less than a proof.
        drafts = (d for d in islice(drafts, _TWINS_SOUGHT) if likely_twin(d.level, around, dice))
    for draft in islice(drafts, _GOALS_TRIED):
        if falls_to_luck(draft.level, order.steps, dice):
            continue
        if not is_proved(draft, order, _turns(order)):
            continue
        if order.distractors:
            distracted = _add_distractors(draft, book, order, dice)
            if distracted is None or falls_to_luck(distracted.level, order.steps, dice):
                continue
            draft = distracted
        if not order.twinned:
            return draft
        twin = likely_twin(draft.level, around, dice)
        if twin and is_proved(Draft(twin, None), order, _turns(order)):
            return Draft(twin, None) if order.unsolvable else draft
    return None


def _longest(order: Order) -> int:
    return 6 + order.steps // 5


def _turns(order: Order) -> int:
    return 2 + order.steps // 3


def _far_goals(level: Level, around: Exploration, order: Order, dice: Dice) -> Iterator[Draft]:
    for goal, visit in dice.shuffled(_far_ends(around, order)):
        moves = visit.moves()
        if order.distractors is None or _uses_every_rule(level, moves):
            yield Draft(replace(level, goal=goal), moves)


def _uses_every_rule(level: Level, moves: tuple[Move, ...]) -> bool:
    return len({move.rule for move in moves}) == len(level.rules)


def _add_distractors(draft: Draft, book: Rulebook, order: Order, dice: Dice) -> Draft | None:
    """Add rules that apply somewhere along the chain, yet shorten nothing."""
    chain = replay(draft.level, draft.moves or ())
    limits = [rule.limit for rule in draft.level.rules if rule.kind is Kind.REWRITE]
    for _ in range(_DISTRACTORS_TRIED * (order.distractors or 0)):
        # Limited as often as the others, so that a limit does not mark a rule as needed.
        rule = book.new_rewrite(draft.level.rules, dice.pick(limits))
        if not any(rule.left in string for string in chain[:-1]):
            continue
        rules = (*draft.level.rules, rule)
        wider = replace(draft, level=replace(draft.level, rules=rules))
        if is_proved(wider, order, 2 * _turns(order)):
            draft = wider
        if len(draft.level.rules) == order.rules:
            return draft
    return None

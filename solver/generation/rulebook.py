"""Random rules for levels like BlockLL's."""

from collections.abc import Sequence
from dataclasses import replace

from chainproof.puzzles.level import Kind, Rule
from chainproof.solver.generation.dice import Dice
from chainproof.solver.generation.request import Order

# The lengths of a rule's two sides. One that is listed twice is twice as likely.
_SHAPES = ((2, 1), (2, 1), (2, 2), (2, 2), (2, 2), (1, 2), (2, 3), (3, 2), (3, 1), (3, 3), (1, 1))


class Rulebook:
    """Deals the rules of one level.

    For twins, letters have weights that no unlimited rewrite raises (or none lowers). Then search
    from one end runs out of strings, which is how the unsolvable twin is proved so.
    """

    def __init__(self, order: Order, dice: Dice) -> None:
        self._order, self._dice = order, dice
        self._swapped = sorted(dice.shuffled(order.letters)[:2])
        sign = dice.pick((1, -1)) if order.twinned else 0
        self._weights = {letter: sign * dice.between(2, 4) for letter in order.letters}
        if order.swaps:
            self._weights[self._swapped[0]] = self._weights[self._swapped[1]]

    def working_rules(self) -> tuple[Rule, ...]:
        """All but the distractors."""
        order, dice = self._order, self._dice
        count = order.rules - (order.distractors or 0)
        limits: list[int | None] = [None] * count
        if order.limits:
            for number in dice.shuffled(range(count))[: dice.between(1, 2)]:
                limits[number] = dice.between(1, 2 + order.steps // 10)
        rules = [Rule(Kind.REVERSE)] if order.reversal else []
        if order.swaps:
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
                self._dice.word(self._order.letters, n) for n in self._dice.pick(_SHAPES)
            )
            gain = sum(map(self._weights.__getitem__, right))
            gain -= sum(map(self._weights.__getitem__, left))
            if left != right and (left, right) not in taken and (limit or gain <= 0):
                return Rule(Kind.REWRITE, left, right, limit)

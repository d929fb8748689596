"""One-box Sokoban corridors, in which nothing varies but the length of the solution."""

from chainproof.puzzles.formats.corridor import Corridor
from .explore import Draft, investigate
from .request import Dice, Recipe

_MOST_SPARE_CELLS = 5
_SLICES = 1000


def draft_corridor(recipe: Recipe, dice: Dice) -> Draft | None:
    """Rotations 0 to 3 push right, down, left and up.

    In the plain board every move is a push. In others the player may walk to the box first, and
    there may be spare cells at both ends.
    """
    behind = walk = beyond = 0
    if not recipe.plain:
        behind, beyond = (dice.between(0, _MOST_SPARE_CELLS) for _ in range(2))
        walk = dice.between(0, recipe.steps // 2)
    target = behind + recipe.steps + 1
    length = target + beyond + 1
    cells = (behind, behind + walk + 1, target)
    player, box, target = (length - 1 - cell if recipe.rotation >= 2 else cell for cell in cells)
    level = Corridor(length, player, box, target, vertical=recipe.rotation % 2 == 1).to_level("")
    known = investigate(Draft(level, None), _SLICES)
    if known.chain and len(known.chain.moves) == known.lower_bound == recipe.steps:
        return Draft(level, known.chain.moves)
    return None

"""Fills the recipes of a request and writes the set, with the same bytes wherever the work runs."""

import math
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import InternalFault, LevelError, without_errors
from chainproof.puzzles.formats.objects import level_from_object, level_to_object
from chainproof.puzzles.formats.xsb import lurd
from chainproof.puzzles.level import Match
from chainproof.solver.core.budget import Budget
from chainproof.solver.core.findings import Chain
from chainproof.solver.core.technique import Engine
from chainproof.solver.runtime.batch import run_batch
from chainproof.solver.runtime.journal import Journal, stamp, to_line
from .blockll import draft_blockll
from .chaining import draft_chaining
from .corridors import draft_corridor
from .designed import draft_designed
from .explore import Draft, investigate
from .likeness import fingerprint
from .request import Dice, Family, Recipe, Request, plan
from .twins import draft_twin
from .windows import refutation

# Of the task and key files. It is part of every seed: raise it when a seed's levels change.
VERSION = 1

_DRAFTERS: dict[Family, Callable[[Recipe, Dice], Draft | None]] = {
    Family.BLOCKLL: draft_blockll,
    Family.CORRIDOR: draft_corridor,
    Family.CHAINING: draft_chaining,
    Family.SED: draft_blockll,
}


@dataclass(frozen=True, slots=True)
class Slot:
    """A place in the set. The name, which seeds the level, tells nothing about it."""

    name: str
    recipe: Recipe
    wants_key: bool
    first_attempt: int = 0


@dataclass(frozen=True, slots=True)
class Made:
    slot: Slot  # Set to go on with the attempt after this one.
    likeness: bytes
    task: dict[str, Any]
    key: dict[str, Any] | None


def make_slots(
    request: Request, excluded: Iterable[bytes], wants_key: bool, *salt: object
) -> list[Slot]:
    """Names begin with a digest of the request, by which a resumed run knows its own file."""
    run = stamp(VERSION, str(request), sorted(likeness.hex() for likeness in excluded), *salt)[:10]
    digits = len(str(request.count))
    return [
        Slot(f"{request.family}-{run}-{number:0{digits}}", recipe, wants_key)
        for number, recipe in enumerate(plan(request, Dice(run)), start=1)
    ]


def fill_slots(
    slots: Sequence[Slot], taken: set[bytes], budget: Budget, scheduler: str | None
) -> Iterator[Made]:
    """Each slot's first level that is like no earlier one, nor any in `taken`, which it joins."""
    for first in without_errors(
        run_batch(fill, slots, budget, processes=True, scheduler=scheduler)
    ):
        made = fill(first.slot, budget, taken) if first.likeness in taken else first
        if made is None:
            return
        taken.add(made.likeness)
        yield made


def fill(slot: Slot, budget: Budget, taken: Container[bytes] = ()) -> Made | None:
    """The slot's first good level; None if cancelled. Raises LevelError if it finds none."""
    recipe = slot.recipe
    drafter = draft_designed if recipe.wishes else _DRAFTERS[recipe.family]
    for attempt in range(slot.first_attempt, _most_attempts(recipe)):
        if budget.cancelled:
            return None
        dice = Dice(slot.name, attempt)
        # The plain corridor may be taken, and then another must do.
        draft = drafter(replace(recipe, plain=recipe.plain and not attempt), dice)
        if draft and draft.moves is not None and recipe.unsolvable:
            draft = draft_twin(draft.level, dice)
        if draft is None or (likeness := fingerprint(draft.level)) in taken:
            continue
        draft = replace(draft, level=replace(draft.level, name=slot.name))
        if recipe.family is not Family.CORRIDOR:
            draft = _with_shuffled_rules(draft, dice)
        task = level_to_object(draft.level) | {"version": VERSION}
        key = key_line(draft, recipe, budget.memory) if slot.wants_key else None
        return Made(replace(slot, first_attempt=attempt + 1), likeness, task, key)
    asked = {"family": recipe.family, "steps": recipe.steps}
    raise LevelError(Cause("nothing-generated", attempts=_most_attempts(recipe), **asked))


def _most_attempts(recipe: Recipe) -> int:
    """An attempt at a deep BlockLL-like level is long, and likely to succeed if any can."""
    if _DRAFTERS[recipe.family] is not draft_blockll:
        return 1000
    # Fewer attempts lead to a leftmost level, or to one that has a twin.
    rarity = (8 if recipe.match is Match.FIRST else 1) * (4 if recipe.unsolvable else 1)
    return rarity * (30 + 6000 // recipe.steps**2)


def _with_shuffled_rules(draft: Draft, dice: Dice) -> Draft:
    order = dice.shuffled(range(len(draft.level.rules)))
    level = replace(draft.level, rules=tuple(draft.level.rules[number] for number in order))
    if draft.moves is None:
        return Draft(level, None)
    places = {number: place for place, number in enumerate(order)}
    return Draft(level, tuple(replace(move, rule=places[move.rule]) for move in draft.moves))


def key_line(draft: Draft, recipe: Recipe, memory: int) -> dict[str, Any]:
    """The answer, with a certificate that the checker has accepted."""
    from chainproof.solver.portfolio.certify import certify
    from chainproof.solver.portfolio.solve import referee_for, solve_level

    level, chain = draft.level, None if draft.moves is None else Chain(draft.moves)
    budget = Budget(math.inf, 1, memory)
    is_twin = recipe.unsolvable and recipe.family is not Family.CHAINING
    if is_twin and not investigate(draft, 1).unsolvable and (proof := refutation(level)):
        referee = referee_for(level, budget)
        referee.admit(proof, "generate")
        referee.decide()
        result = referee.result("generate")
    else:
        result = solve_level(level, budget, Engine.SEARCH, chain=chain, confirm=True)
    certificate = certify(level, result, budget)
    if isinstance(certificate, Cause):
        raise InternalFault(f"{level.name} was proved, but {certificate}")
    answer = result.to_json()
    line = {key: answer[key] for key in ("name", "verdict", "steps", "chain", "moves")}
    if moves := lurd(level, result.chain or ()):
        line["lurd"] = moves
    return line | {"version": VERSION, "certificate": certificate.to_json()}


def generate_set(
    slots: Sequence[Slot],
    taken: set[bytes],
    budget: Budget,
    scheduler: str | None,
    output: Path | None,
    key: Path | None,
) -> Iterator[dict[str, Any]]:
    """Each task, once its key line is written. `taken` has the fingerprints of levels to avoid."""
    with ExitStack() as stack:
        if output is None:
            file = None  # An older key stays until there is a new one.
            for made in fill_slots(slots, taken, budget, scheduler):
                if key and made.key:
                    file = file or stack.enter_context(key.open("wb"))
                    file.write(to_line(made.key))
                    file.flush()
                yield made.task
            return
        # A level that either file lacks is made again.
        tasks = stack.enter_context(Journal(output, "name"))
        keys = stack.enter_context(Journal(key, "name")) if key else None
        keys_done = sum(1 for _ in _recalled(keys, slots)) if keys else len(slots)
        for task in _recalled(tasks, slots):
            if tasks.lines <= keys_done:
                taken.add(fingerprint(level_from_object(task)))
                yield task
        done = min(tasks.lines, keys_done)
        for number, made in enumerate(fill_slots(slots[done:], taken, budget, scheduler), done):
            if keys and made.key and number >= keys_done:
                keys.append(made.key, made.slot.name)
            if number >= tasks.lines:
                tasks.append(made.task, made.slot.name)
            yield made.task


def _recalled(journal: Journal, slots: Sequence[Slot]) -> Iterator[dict[str, Any]]:
    for slot in slots:
        if (record := journal.recall([slot.name])) is None:
            return
        yield record
    journal.recall([])
